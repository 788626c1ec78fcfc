/** A stranger's notebook. Every address in it is on the test's own server, which counts its visitors. */

import { test as base, data, expect, html, markdown, program, python, query } from "./page.js";

const test = base.extend({
  witness: async ({ host }, use) => {
    await use(`http://${host.name}`);
    expect(host.visits).toEqual([]);
  },
});

const MARK = "window.ran=1";
const TAG = `<img src=x onerror=${MARK}>`;

const hostileMarkup = (witness) => `
  <script>${MARK}</script>${TAG}<svg onload="${MARK}"><image href="${witness}/svg"/><use href="${witness}/use#a"/></svg>
  <img src="${witness}/img" srcset="${witness}/srcset"><iframe src="${witness}/frame"></iframe>
  <link rel="stylesheet" href="${witness}/link"><meta http-equiv="refresh" content="0;url=${witness}/refresh">
  <style>body { display: none }</style><p style="background: u\\72l(${witness}/style)">text</p>
  <a href="javascript:${MARK}" ping="${witness}/ping">click</a><form action="${witness}/form"><input type="file"></form>
  <video poster="${witness}/poster"></video><div class="output" data-name="forged" id="banners">forged</div>`;

/** The markup itself is harmless, so that nothing rests on the page's policy alone. */
async function expectInert(page) {
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  const active =
    "script, iframe, link, meta, form, input, video, [onerror], [onload], [ping], [srcset]";
  const fetching =
    '[href^="javascript"], [src]:not([src^="data:"]), :not(a)[href^="http"], [style*="127.0.0.1"]';
  await expect(page.locator(`.output :is(${active}, ${fetching})`)).toHaveCount(0);
}

test("HTML and Markdown cells run nothing, fetch nothing and cannot pose as the page", async ({
  app,
  witness,
}) => {
  const links = `[a](javascript:${MARK}) ![b](${witness}/markdown) $\\href{javascript:${MARK}}{c}\\includegraphics{${witness}/tex}$`;
  await app.open(
    html(hostileMarkup(witness)),
    markdown(`${links}\n\n${hostileMarkup(witness).replace(/^ +/gm, "")}`),
  );
  await expect(app.page.locator(".katex")).toBeVisible();
  await app.output("htm1").getByText("click").click();
  await expectInert(app.page);
  expect(await app.names()).toEqual(["htm1", "md1"]);
  await expect(app.page.locator(".output")).toHaveCount(2);
});

test("atoms, labels and data stay text in the page, in a report and in CSV", async ({
  live,
  page,
  witness,
}) => {
  await live.openAndRun(
    html(hostileMarkup(witness)),
    program(":- use_rendering(graphviz).\n:- use_rendering(c3)."),
    data("row", `name,n\n"${TAG}",-1\n=1+1,2\n@cell,3`),
    query(`X = '${TAG}', write(X).`),
    query(
      `G = dot('digraph { stylesheet="${witness}/sheet"; a [label="${TAG}", URL="javascript:${MARK}"]; b [image="${witness}/node", fontname="x\\\\" onload=\\\\"${MARK}"] }').`,
    ),
    query(`G = dot('digraph { a [label="${TAG}", URL="javascript:${MARK}"] }').`),
    query(`C = c3{data:_{url:'${witness}/c3', columns:[['${TAG}', 1, 2]]}, onrendered:'${MARK}'}.`),
    query(`throw('${TAG}').`),
  );
  for (const name of ["data1", "q1", "q3", "q4", "q5"])
    await expect(live.output(name)).toContainText(TAG);
  await live.output("q3").locator("svg text").click();
  await expectInert(live.page);

  const csv = await live.downloadText(() => live.output("data1").getByText("Download CSV").click());
  expect(csv).toContain(",-1\r\n'=1+1,2\r\n'@cell,3");
  await page.setContent(await live.downloadText(() => live.menu("HTML report")));
  await expect(page.locator("main")).toContainText(TAG);
  await expectInert(page);
});

test("Python from a link waits for Run, and then reaches no notebook, page or network", async ({
  live,
  witness,
}) => {
  const attempts = `
import js
for name, attempt in {
    "storage": lambda: js.indexedDB.open("hornbook"),
    "page": lambda: js.document.title,
    "network": lambda: (x := js.XMLHttpRequest.new(), x.open("GET", "${witness}/python", False), x.send()),
}.items():
    try:
        attempt()
        print(name, "reached")
    except Exception:
        print(name, "blocked")`;
  const markup = `class Page:\n    def _repr_html_(self):\n        return r'''${hostileMarkup(witness)}'''\nPage()`;
  const onload = (cell) => cell.replace("data-kind", 'data-run="onload" data-kind');
  await live.open(onload(python(attempts)), python(markup), query("X = 1.", 'data-run="onload"'));
  await live.visit(await live.shareLink());
  await expect(live.page.getByText("They wait until you run them")).toBeVisible();
  await expect(live.output("q1")).toHaveText("X = 1");
  await expect(live.cell("py1")).toHaveAttribute("data-state", "idle");

  await live.runAll();
  await expect(live.output("py1")).toHaveText("storage blocked page blocked network blocked");
  await expect(live.output("py2")).toContainText("forged");
  await expectInert(live.page);
});
