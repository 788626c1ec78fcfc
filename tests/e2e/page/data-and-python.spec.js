import { strToU8, zipSync } from "fflate";
import { data, expect, python, query, test } from "./page.js";

test("a dropped CSV file, as a spreadsheet saves it, gives a preview and facts", async ({
  live,
}) => {
  await live.open(query("findall(_C-_H, town_heights(_C, _H), L)."));
  const dataTransfer = await live.page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    const text = "\uFEFFHeights in 2020;\r\n\r\ntown;height\r\nayr;1,5\r\n\r\nely;2,25\r\n";
    transfer.items.add(new File([text], "Town heights.csv"));
    return transfer;
  });
  await live.page.dispatchEvent("main", "drop", { dataTransfer });
  await expect(live.output("data1").locator("th, td")).toHaveText([
    "town",
    "height",
    "ayr",
    "1.5",
    "ely",
    "2.25",
  ]);
  await live.run("q1");
  await expect(live.output("q1")).toHaveText(/L = \[ayr-1.5, ?ely-2.25\]/);

  await live.page.getByLabel("Name of the facts").fill("town");
  await live.press("Enter");
  await expect(live.output("data1")).toContainText("town/2");
  await expect(live.cell("q1").getByText("Stale")).toBeVisible();
});

// One red pixel.
const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC";
const shownBy = (method, value) => `type("Shown", (), {"${method}": lambda self: ${value}})()`;

test("Python shows text, values, tables, pictures and tracebacks, and feeds Prolog", async ({
  live,
}) => {
  await live.openAndRun(
    data("point", "x,y\n1,10\n2,20"),
    python('print("hello")\nthree = 3\nsum(row["y"] for row in data["point"])'),
    python('data["point"]'),
    python('Chart().scatter([1, 2, 3], [1, 4, 9], "squares")'),
    python("def f():\n    return 1 / 0\nf()"),
    python('prolog.facts("size", [(three,)])\n@prolog.predicate\ndef double(n):\n    return 2 * n'),
    query("size(_N), double(_N, M)."),
    python(
      shownBy("_repr_svg_", `'<?xml version="1.0"?><svg><circle r="4" onclick="a()"/></svg>'`),
    ),
    python(shownBy("_repr_png_", `__import__("base64").b64decode("${PNG}")`)),
    python(shownBy("_repr_png_", 'b"no picture"')),
  );
  expect(await live.output("py6").locator("svg").innerHTML()).toBe('<circle r="4"></circle>');
  await expect(live.output("py7").locator("img")).toHaveJSProperty("naturalWidth", 1);
  await expect(live.output("py8")).toContainText("not PNG");
  await expect(live.cell("py8")).toHaveAttribute("data-state", "error");
  await expect(live.output("py1")).toHaveText("hello 30");
  await expect(live.output("py2").locator("td")).toHaveText(["1", "10", "2", "20"]);
  await expect(live.output("py3").locator("svg circle")).toHaveCount(3);
  await expect(live.output("py4")).toContainText(/py4, line 2.*ZeroDivisionError/);
  await expect(live.cell("py4")).toHaveAttribute("data-state", "error");
  await expect(live.output("q1")).toHaveText("M = 6");
  await live.run("py5");
  await expect(live.cell("q1").getByText("Stale")).toBeVisible();

  await live.runAll();
  await live.type("py1", " + 1");
  await expect(live.page.locator("[data-stale]")).toHaveCount(3);
  for (const name of ["py1", "py5", "q1"])
    await expect(live.cell(name).getByText("Stale")).toBeVisible();
});

test("the next notebook has none of Python's variables, facts or predicates", async ({ live }) => {
  const queries = [query("fact(X)."), query("function(X).")];
  const give = 'prolog.facts("fact", [1])\n@prolog.predicate\ndef function():\n    return 2';
  await live.openAndRun(python(give), ...queries);
  await expect(live.page.locator(".answer")).toHaveText(["X = 1", "X = 2"]);
  await live.openAndRun(python("function"), ...queries);
  await expect(live.page.locator(".output")).toHaveText([
    /NameError/,
    /Unknown predicate fact/,
    /Unknown predicate function/,
  ]);
});

test("a package is fetched only once the user allows its host", async ({ live, host }) => {
  const path = "/tiny-1.0-py3-none-any.whl";
  const address = `http://${host.name}${path}`;
  host.files[path] = zipSync({
    "tiny.py": strToU8("answer = 42\n"),
    "tiny-1.0.dist-info/METADATA": strToU8("Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n"),
    "tiny-1.0.dist-info/WHEEL": strToU8(
      "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    ),
    "tiny-1.0.dist-info/RECORD": strToU8(""),
  });
  await live.open(
    python(`import micropip\nawait micropip.install("${address}")\nimport tiny\ntiny.answer`),
  );
  await live.run("py1");
  await expect(live.page.getByRole("dialog")).toContainText(host.name);
  await live.press("Enter");
  await expect(live.output("py1")).toContainText("not allowed");
  expect(host.visits).toEqual([]);
  await expect(live.cell("py1")).toHaveAttribute("data-state", "error");
  await live.run("py1");
  await live.button("Allow").click();
  await expect(live.output("py1")).toContainText("42");
});

test("a ProbLog program dropped with its examples learns from them", async ({ live }) => {
  await live.openFile("coin.pl", "t(_)::heads.\n/** <examples>\n?- learn.\n*/");
  const tosses = ["true", "true", "true", "false"].map((side) => `evidence(heads, ${side}).`);
  await live.choose("tosses.ev", tosses.join("\r\n---\r\n"));
  await expect(live.cell("tosses.ev")).toContainText("7 lines");
  await live.runAll();
  await expect(live.output("q1")).toContainText(/0\.75\d* ?:: ?heads/);
});
