import { expect, html, markdown, program, query, test } from "./page.js";

test("Markdown is PlDoc's dialect and the ordinary one", async ({ app }) => {
  await app.open(
    markdown(
      "Use =foo/2= or =|a, b|= on *one* _long_ snake_case_name, if X = 1, Y = 2*N*P for $5 or $10 in <examples> of a.pl.",
    ),
    markdown("Code:\n==\na :- b.\n==\n\n| x | y |\n|---|---|\n| 1 | 2 |\n\n- **item**"),
  );
  const inline = app.output("md1");
  await expect(inline.locator("code")).toHaveText(["foo/2", "a, b"]);
  await expect(inline.locator("strong")).toHaveText("one");
  await expect(inline.locator("em")).toHaveText("long");
  await expect(inline).toContainText(
    "snake_case_name, if X = 1, Y = 2*N*P for $5 or $10 in <examples> of a.pl.",
  );
  await expect(inline.locator("a")).toHaveCount(0);
  await expect(app.output("md2").locator("pre")).toHaveText("a :- b.");
  await expect(app.output("md2").locator("td, li")).toHaveText(["1", "2", "item"]);
});

test("a link to a file beside a SWISH notebook is plain text that says why", async ({ app }) => {
  await app.open(
    markdown(
      "[*a*](example/a.pl) [b](b.swinb) [c](#top) [tour](tour.swinb) [d](https://example.org)",
    ),
  );
  await expect(app.output("md1").locator("a")).toHaveText(["tour", "d"]);
  await expect(app.output("md1")).toHaveText("a b c tour d");
  await expect(app.output("md1").getByTitle(/example\/a\.pl.*Download that file/)).toHaveText("a");
  await app.output("md1").getByRole("link", { name: "tour" }).click();
  await expect(app.page).toHaveURL(/#example=tour$/);
});

test("a picture or a frame on another host becomes a link", async ({ app, host }) => {
  await app.open(
    html(
      `<img alt="Map" src="http://${host.name}/a"><iframe src="http://${host.name}/b"></iframe>`,
    ),
  );
  await expect(app.output("htm1").getByRole("link")).toHaveText([
    `Map (open it at ${host.name})`,
    `Embedded page (open it at ${host.name})`,
  ]);
  expect(host.visits).toEqual([]);
});

test("TeX is typeset in Markdown and HTML, and its renderer loads only then", async ({
  freshApp,
}) => {
  const app = await freshApp();
  const loaded = [];
  app.page.on("request", (request) =>
    loaded.push(...(request.url().match(/(?<=assets\/)(tex|chart|graphviz)/g) ?? [])),
  );
  await app.visit();
  expect(loaded).toEqual([]);
  await app.open(
    markdown("$a_1 * b_2$ and $$\\frac{1}{2}$$ but `$c$`"),
    html("<p>\\(O(N\\log N)\\)</p>"),
  );
  await expect(app.page.locator(".katex annotation")).toHaveText([
    "a_1 * b_2",
    "\\frac{1}{2}",
    "O(N\\log N)",
  ]);
  expect(new Set(loaded)).toEqual(new Set(["tex"]));
});

test("c3 dicts are drawn, and download as SVG", async ({ live }) => {
  await live.openAndRun(
    program(":- use_rendering(c3)."),
    query(
      "C = c3{data:_{x:x, rows:[x-n, cats-1, dogs-3], type:bar}, axis:_{x:_{type:category}, rotated:true}}.",
    ),
    query(
      "C = c3{data:_{xs:_{a:ax, b:bx}, columns:[[ax,1,2,3], [a,1,4,9], [bx,1,3], [b,100,900]], types:_{a:spline, b:scatter}, axes:_{b:y2}}, axis:_{y2:_{show:true}}}.",
    ),
  );
  const widths = await live
    .output("q1")
    .locator("svg rect")
    .evaluateAll((bars) => bars.map((bar) => bar.width.baseVal.value));
  expect(widths[1] / widths[0]).toBeCloseTo(3);
  await expect(live.output("q2").locator("svg circle")).toHaveCount(5);
  await expect(live.output("q2").locator("svg")).toContainText("800");
  expect(await live.output("q1").textContent()).not.toContain("display:");
  const svg = await live.downloadText(() => live.output("q1").getByText("Download SVG").click());
  expect(svg).toMatch(/^<svg[^>]* xmlns="http:\/\/www.w3.org\/2000\/svg".*dogs/s);
});

test("Graphviz strings and terms, and tables, are drawn; a broken graph says why", async ({
  live,
}) => {
  await live.openAndRun(
    program(":- use_rendering(graphviz).\n:- use_rendering(table)."),
    query('G = dot("digraph { a -> }").'),
    query('G = dot("digraph { a -> b }").'),
    query("G = digraph([edge(c -> d, [label=likes])])."),
    query("T = [[1, a], [2, b]]."),
  );
  await expect(live.output("q1")).toContainText("syntax error");
  await expect(live.cell("q1")).toHaveAttribute("data-state", "error");
  await expect(live.cell("q2")).toHaveAttribute("data-state", "done");
  await expect(live.output("q2").locator("svg text")).toHaveText(["a", "b"]);
  await expect(live.output("q3").locator("svg")).toContainText("likes");
  await expect(live.output("q4").locator("td")).toHaveText(["1", "a", "2", "b"]);
});

test("a sampled list offers its histogram", async ({ live }) => {
  await live.openAndRun(
    program("x(X):gaussian(X, 0, 1)."),
    query("mc_sample_arg_raw(x(X), 500, X, L)."),
  );
  await expect(live.output("q1").locator("svg")).toHaveCount(0);
  await live.button("Show histogram").click();
  await expect(live.output("q1").locator("svg rect").nth(5)).toBeAttached();
});
