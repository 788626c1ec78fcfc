/** SWISH's notebooks as they are, and the DOM that outside scripts read. */

import { existsSync, readFileSync } from "node:fs";
import { expect, html, markdown, program, python, query, test } from "./page.js";

const FOLDER = new URL("../../../../shared/notebooks/", import.meta.url);

// Cell, variable, exact mean, and the standard error at the notebook's own sample count. The coin
// bag's 1,000 weighted samples are worth at least 250.
const DOCUMENTS = {
  product: {
    drawing: "q6",
    means: [
      ["q2", "E", 29.599, 12.15 / 10],
      ["q3", "E", 3.347, 6.07 / 10],
      ["q4", "E", 3.343, 2.18 / 10],
      ["q5", "E", 1.433, 1.96 / 10],
    ],
  },
  coin_bag: {
    drawing: "q1",
    means: [
      ["q2", "FP", 0.70981, 0.232 / Math.sqrt(250)],
      ["q3", "B", 0.48547, 0.065 / Math.sqrt(250)],
    ],
  },
};

for (const [stem, { drawing, means }] of Object.entries(DOCUMENTS)) {
  for (const file of [`${stem}.swinb`, `${stem}_one_line.swinb`]) {
    test(`${file} shows its prose, its drawing and right answers`, async ({ live }) => {
      test.skip(!existsSync(FOLDER), "../shared/notebooks is absent");
      await live.openFile(file, readFileSync(new URL(file, FOLDER)));
      await live.page.getByLabel("Seed", { exact: true }).fill("1");
      await live.runAll();

      await expect(live.page.locator('[data-state="error"]')).toHaveCount(0);
      await expect(live.page.locator(".output h1")).toHaveCount(1);
      await expect(live.page.locator(".output code").first()).toBeVisible();
      await expect(live.output(drawing).locator("svg ellipse").first()).toBeVisible();
      for (const [name, variable, mean, error] of means) {
        expect(Math.abs((await live.number(name, variable)) - mean)).toBeLessThan(5 * error);
      }
    });
  }
}

test("a notebook shows and can be edited before the engine has loaded", async ({ app }) => {
  await app.open(markdown("# Early"), program("a."), query("a."), html("<p>b</p>"), python("1"));
  await app.type("p1", " b.");
  await expect(app.editor("p1")).toHaveText("a. b.");
  await expect(app.page.locator("html")).toHaveAttribute("data-kernel", "loading");
  for (const name of ["md1", "p1", "q1", "htm1", "py1"]) {
    await expect(app.cell(name)).toHaveAttribute("data-state", "idle");
    await expect(app.output(name)).toHaveCount(1);
  }
  for (const name of ["Run all", "Stop", "Share"]) {
    await expect(app.page.getByRole("button", { name })).toHaveCount(1);
  }
});

test("a query sees background cells and the nearest program above it", async ({ live }) => {
  await live.openAndRun(
    program("v(first).", ""),
    program("v(nearest).", ""),
    query("findall(_V, v(_V), Vs), write(hello), nl."),
    program("v(background)."),
    program("v(only_below).", 'data-background="true" data-below="true"'),
    query("findall(_V, v(_V), Vs)."),
    query("v(first)."),
  );
  await expect(live.output("q1")).toHaveText(/^hello\s+Vs = \[nearest, ?background\]\s*$/);
  await expect(live.output("q2")).toHaveText(/Vs = \[background, ?only_below\]/);
  await expect(live.output("q3")).toHaveText("false");
  await expect(live.cell("q3")).toHaveAttribute("data-state", "done");
});

test("an error names its cell and line, links to them, and the next query works", async ({
  live,
}) => {
  await live.openAndRun(program("ok.\nbroken( :- .\n"), query("okay."), query("X is 6 * 7.", ""));
  await expect(live.cell("p1")).toHaveAttribute("data-state", "error");
  await expect(live.output("q1")).toContainText("okay/0");
  await expect(live.output("q2")).toContainText("X = 42");
  await live.output("p1").getByRole("button", { name: "p1, line 2" }).click();
  await expect(live.editor("p1")).toBeFocused();
});

test("Stop ends the running query and leaves those that wait unrun", async ({ live }) => {
  await live.open(query("write(started), nl, repeat, fail."), query("X = 1."));
  await live.button("Run all").click();
  await expect(live.output("q1")).toContainText("started");
  await expect(live.cell("q2")).toHaveAttribute("data-state", "running");
  await live.button("Stop").click();
  await expect(live.output("q1")).toContainText("Stopped");
  await expect(live.cell("q2")).toHaveAttribute("data-state", "idle");
  await live.run("q2");
  await expect(live.output("q2")).toHaveText("X = 1");
});
