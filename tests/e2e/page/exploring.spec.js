/** Forms, sliders and dragged probabilities, by mouse, keys and touch. */

import { expect, program, query, test } from "./page.js";

const LAWN = program("rain:0.3.\nhose:0.5.\nwet :- rain.\nwet :- hose.\ncoin(P):P.");
const FORM = query(
  `parameters([P: between(0.0, 1.0) + default(0.5) + label("Chance"), Who: oneof([ann, bob])]),
   prob(coin(P), Q), bar(Q, Chart).`,
);

/** Presses at a point, moves sideways, and gives the function that lets go. */
async function dragBy(page, device, { x, y }, distance) {
  if (device === "mouse") {
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x + distance, y, { steps: 5 });
    return () => page.mouse.up();
  }
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", { x, y });
  for (const share of [0.3, 0.6, 1]) await touch("touchMove", { x: x + share * distance, y });
  return () => touch("touchEnd");
}

test("an answer and its chart follow a slider, and the values travel in a link", async ({
  live,
}) => {
  await live.openAndRun(LAWN, FORM);
  const slider = live.page.getByRole("slider", { name: "Chance" });
  const follows = async () => {
    const value = Number(await slider.inputValue());
    await expect.poll(() => live.number("q1", "Q")).toBeCloseTo(value, 9);
    return value;
  };
  const { x, y, width, height } = await slider.boundingBox();
  for (const [device, share] of Object.entries({ mouse: 0.3, touch: -0.3 })) {
    const from = { x: x + width / 2, y: y + height / 2 };
    const release = await dragBy(live.page, device, from, share * width);
    await expect.poll(follows).toBeCloseTo(0.5 + share, 1);
    await release();
    await live.button("Reset").click();
    await expect(live.output("q1")).toContainText("Q = 0.5");
  }
  await slider.press("ArrowRight");
  await live.page.getByLabel("Who").selectOption("bob");
  await expect(live.output("q1")).toContainText(/Who = bob.*Q = 0\.51/s);
  await expect(live.output("q1").locator("svg")).toHaveCount(1);
  await expect(live.page.locator("[data-stale]")).toHaveCount(0);
  await live.expectAccessible();

  const link = await live.shareLink();
  await live.press("Escape");
  await live.visit(link);
  await expect(live.page.locator(".saved")).toContainText("From a link");
  await expect(slider).toHaveValue("0.51");
  await expect(live.output("q1")).toContainText(/Who = bob.*Q = 0\.51/s);
});

test("a second form joins the first, and its bounds follow that one's slider", async ({ live }) => {
  await live.openAndRun(query("parameters([N: between(1, 9)]), parameters([K: between(0, N)])."));
  const slider = (name) => live.page.getByRole("slider", { name, exact: true });
  await slider("N").press("ArrowRight");
  await expect(slider("K")).toHaveAttribute("max", "6");
  await live.press("ArrowRight");
  await expect(live.output("q1")).toContainText(/N = 7.*K = 3/s);
});

test("a chart is drawn again for a narrower window", async ({ app }) => {
  const chart = app.output("q3").locator(".chart > svg");
  const drawnWidth = () => chart.evaluate((svg) => svg.viewBox.baseVal.width);
  expect(await drawnWidth()).toBeGreaterThan(600);
  await app.page.setViewportSize({ width: 360, height: 700 });
  await expect.poll(drawnWidth).toBeLessThan(360);
});

test("a slow run for an old value gives way, and its reply is never shown", async ({ live }) => {
  const goal = "parameters([N: between(0, 9) + default(0)]), ( N =:= 1 -> repeat, fail ; M = N ).";
  await live.openAndRun(query(goal));
  await live.output("q1").evaluate((output) => {
    window.shown = new Set();
    const note = () => window.shown.add(output.textContent.replace(/\s+/g, " ").trim());
    new MutationObserver(note).observe(output, { childList: true });
  });
  await live.page.getByRole("slider").press("ArrowRight");
  await expect(live.cell("q1").locator(".cell-status")).toContainText("Running");
  await live.page.getByRole("slider").press("End");
  await live.idle();
  expect(await live.page.evaluate(() => [...window.shown])).toEqual(["N = 9 M = 9"]);
});

test("exact answers follow a dragged probability, which is then one edit", async ({ live }) => {
  await live.openAndRun(LAWN, query("prob(wet, P)."), query("mc_sample(wet, 100, P)."));
  const wet = () => live.number("q1", "P");
  for (const device of ["mouse", "touch"]) {
    const release = await dragBy(live.page, device, await live.middleOf("p1", "0.3"), 60);
    await expect.poll(wet).toBeCloseTo(0.75);
    await release();
    await expect(live.editor("p1")).toContainText("rain:0.5.");
    await expect(live.page.locator(".cell-status .caution")).toHaveCount(1);
    await expect(live.cell("q2").getByText("Stale")).toBeVisible();
    await live.editor("p1").press("Control+z");
    await expect(live.editor("p1")).toContainText("rain:0.3.");
    await live.runAll();
  }
  const { x, y } = await live.middleOf("p1", "0.3");
  await live.page.mouse.click(x, y);
  await live.press("Alt+Shift+ArrowDown", "Alt+ArrowUp");
  await expect.poll(wet).toBeCloseTo(1 - 0.79 * 0.5);
  const release = await dragBy(live.page, "mouse", { x, y }, 60);
  await live.press("Escape");
  await release();
  await expect(live.editor("p1")).toContainText("rain:0.21.");
});

test("a sweep that came with the gallery follows a probability before it was ever run", async ({
  live,
}) => {
  await live.visit("./#example=what_if");
  await expect(live.cell("q3").getByText("Earlier run")).toBeVisible();
  const { x, y } = await live.middleOf("p1", "0.9");
  await live.page.mouse.click(x, y);
  await live.press("Alt+Shift+ArrowDown");
  await expect(live.output("q3").getByRole("cell", { name: "0.139130434783" })).toHaveCount(1);
});

test("an answer stays, and its open panels follow, while a probability is dragged", async ({
  live,
}) => {
  await live.openAndRun(LAWN, query("prob(rain, wet, P)."));
  const button = (name) => live.output("q1").getByRole("button", { name });
  await button("Draw").click();
  await button("hose true").click();
  await expect(button("rain true: 0.3")).toBeVisible();
  await live.editor("p1").scrollIntoViewIfNeeded();
  const release = await dragBy(live.page, "mouse", await live.middleOf("p1", "0.3"), 60);
  await expect(button("rain true: 0.5")).toBeVisible();
  await release();
  await live.idle();
  await expect(button("hose true")).toHaveAttribute("aria-pressed", "true");
  expect(await live.number("q1", "P")).toBeCloseTo(0.5 / 0.75);
  await button("Draw").click();
  await expect(live.output("q1").locator("svg")).toHaveCount(0);
});

test("a network keeps the evidence that was tapped while a row of its table is dragged", async ({
  live,
}) => {
  const variable = (name) => `variable ${name} { type discrete [ 2 ] { yes, no }; }`;
  const tables = [
    "probability ( rain ) { table 0.2, 0.8; }",
    "probability ( wet | rain ) { (yes) 0.9, 0.1; (no) 0.3, 0.7; }",
  ];
  const lines = ["network lawn { }", variable("rain"), variable("wet"), ...tables];
  await live.openFile("lawn.bif", lines.join("\n"));
  await live.runAll();
  const state = (name) => live.output("q1").getByRole("button", { name });
  const { x, y } = await state("wet yes").boundingBox();
  const lift = await dragBy(live.page, "touch", { x: x + 20, y: y + 10 }, 0);
  await lift();
  await expect(state("rain yes: 0.4286")).toBeVisible();
  await live.button("Text, 5 lines").click();
  const drawing = await live.output("q1").locator("svg").elementHandle();
  const release = await dragBy(live.page, "mouse", await live.middleOf("p1", "0.2"), 90);
  await expect(state("rain yes: 0.75")).toBeVisible();
  await release();
  await expect(live.editor("p1")).toContainText("table 0.5, 0.5;");
  expect(await drawing.evaluate((element) => element.isConnected)).toBe(true);
});

test("on a phone the header's buttons are large enough, and the page does not scroll sideways", async ({
  freshApp,
}) => {
  const app = await freshApp({ viewport: { width: 360, height: 700 }, hasTouch: true });
  await app.visit();
  for (const button of await app.page
    .locator("header :is(.button:not(.skip), .icon-button):visible")
    .all()) {
    const { width, height } = await button.boundingBox();
    expect(Math.min(width, height)).toBeGreaterThanOrEqual(44);
  }
  await app.type("q1", " ");
  await expect(app.button("Export them")).toBeVisible();
  await app.button("Menu").tap();
  await app.page.getByRole("menuitem", { name: "Manual" }).tap();
  await app.page.getByRole("link", { name: "Exact inference", exact: true }).tap();
  await expect(app.page.getByRole("dialog").getByRole("heading", { level: 1 })).toContainText(
    "Exact",
  );
  expect(await app.page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("Draw shows a program's predicates, in one cell however often it is pressed", async ({
  live,
}) => {
  await live.open(LAWN);
  await live.button("Draw").click();
  await expect(live.output("q1").locator("svg")).toContainText(/rain.*wet/s);
  await live.button("Draw").click();
  expect(await live.names()).toEqual(["p1", "q1"]);
});
