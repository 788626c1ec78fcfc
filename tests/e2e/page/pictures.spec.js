import AxeBuilder from "@axe-core/playwright";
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
  await app.visit("./#new");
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

test("a downloaded chart has no tooltip in it", async ({ live }) => {
  await live.openAndRun(query("C = c3{data:_{columns:[[sales, 3, 7]], type:bar}}."));
  const bar = live.output("q1").locator("svg rect").last();
  await bar.click({ position: { x: (await bar.boundingBox()).width / 2, y: 2 } });
  await expect(live.output("q1").locator("svg")).toContainText("sales: 7");
  const svg = await live.downloadText(() => live.output("q1").getByText("Download SVG").click());
  expect(svg).not.toContain("sales: 7");
});

test("no two labels of a chart touch, and none is cut off, at any width", async ({ live }) => {
  const charts = [
    "data:_{x:x, columns:[[x,2017,2018,2019], [y,1250000,2750000,1900000]]}, axis:_{y:_{label:people}}",
    "data:_{x:x, columns:[[x,100000001,100000020], [y,123456.7,123456.9]]}",
    "data:_{columns:[[a,-250000,400000], [b,1,2]], type:bar, axes:_{b:y2}}, axis:_{rotated:true}",
    "data:_{columns:[[a,30], [a_very_long_name_of_a_slice_of_the_pie,70]], type:pie}",
  ];
  const size = live.page.viewportSize();
  for (const width of [360, size.width]) {
    await live.page.setViewportSize({ ...size, width });
    await live.openAndRun(...charts.map((chart) => query(`C = c3{${chart}}.`)));
    await expect(live.page.locator(".chart svg")).toHaveCount(charts.length);
    const faults = await live.page.locator(".chart svg").evaluateAll((figures) =>
      figures.flatMap((figure) => {
        const frame = figure.getBoundingClientRect();
        const labels = [...figure.querySelectorAll("text")];
        const boxes = labels.map((label) => label.getBoundingClientRect());
        const touch = (a, b) =>
          a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        const isFaulty = (box) =>
          box.left < frame.left || box.right > frame.right || boxes.some((b) => touch(box, b));
        return labels.filter((_, i) => isFaulty(boxes[i])).map((label) => label.textContent);
      }),
    );
    expect(faults).toEqual([]);
  }
});

test("on a phone, a wide drawing and a wide table scroll", async ({ live }) => {
  const size = live.page.viewportSize();
  await live.page.setViewportSize({ ...size, width: 360 });
  const row = (cell) => `|${Array(12).fill(cell).join("|")}|\n`;
  await live.openAndRun(
    query("numlist(1, 20, _L), findall(a->N, member(N, _L), _E), G = digraph(_E)."),
    markdown(row("heading") + row("--") + row("1")),
  );
  for (const wide of [".drawing", ".prose table"]) {
    const scroll = (element) => ((element.scrollLeft = 100), element.scrollLeft);
    expect(await live.page.locator(wide).evaluate(scroll)).toBe(100);
  }
  await live.page.setViewportSize(size);
});

test("an author's colours can be read in the dark theme, and stay in the light one", async ({
  app,
}) => {
  await app.open(
    html(`<p style="color: black">a</p><font color="navy">b</font><p style="color: #c00">c</p>
      <p style="background: #ffffcc">d</p><p style="background: navy; color: white">e</p>
      <table bgcolor="white"><tr><td><span style="color: blue">f</span></td></tr></table>`),
  );
  await expect(app.output("htm1").locator("font")).toHaveCSS("color", "rgb(0, 0, 128)");
  await app.page.emulateMedia({ colorScheme: "dark" });
  const check = new AxeBuilder({ page: app.page }).include(".prose").withRules("color-contrast");
  const { violations, passes } = await check.analyze();
  expect(violations).toEqual([]);
  expect(passes[0].nodes.length).toBeGreaterThan(0);
});
