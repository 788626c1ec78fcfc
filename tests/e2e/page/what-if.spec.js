/** The engine's side of exploring and of Python cells, where the browser's Python runs it. */

import { data, expect, program, python, query, test } from "./page.js";

test("a tornado, a drawing, a loaded file and a table's message reach the page", async ({
  live: app,
}) => {
  await app.openAndRun(
    data("part", "name,p\npump,10%\nvalve,20%\nseal,5%\n,35%"),
    program("rain:0.2. sprinkler:0.5.\nwet:0.9 :- rain.\nwet:0.8 :- sprinkler."),
    query("tornado(wet, [rain = [0.1, 0.5], sprinkler = [0.1, 0.9]], _), draw_model"),
    query("aggregate_all(count, part(_, _), N)"),
    python(`open("town.csv", "w", encoding="cp1252").write("name,n\\nKöln,1\\n")
prolog.load("town.csv")
prolog.once("town(Name, 1)")`),
  );
  await expect(app.output("q1")).toContainText("0.7704");
  await expect(app.output("q1").locator("svg", { hasText: "sprinkler" })).toHaveCount(2);
  expect(await app.number("q2", "N")).toBe(3);
  await expect(app.output("q2")).toContainText("holds the sum of other rows");
  await expect(app.output("py1")).toContainText("Köln");
});
