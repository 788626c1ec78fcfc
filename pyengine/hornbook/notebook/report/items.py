"""A run's display items as HTML."""

import shutil
import subprocess
from collections.abc import Sequence
from itertools import groupby

from ...terms.place import Place
from ..cells import where
from ..display.explanation import explanation_text
from ..display.graphs import ENGINES
from ..display.stream import SHOWN_BINDING, SHOWN_ROWS, Item, table_item
from .charts import chart
from .findings import PARTS
from .markup import Markup, joined, svg_image, tag
from .prose import mathematics

_LAYOUT_SECONDS = 30
_LONGEST_CELL = 80
_DRAWN = {"picture", "histogram"}
STYLE = """
.hornbook { line-height: 1.5; overflow-x: auto }
.hornbook pre { margin: .3em 0; white-space: pre-wrap; overflow-wrap: anywhere }
.hornbook.hornbook pre { font-family: ui-monospace, Menlo, Consolas, monospace }
.hornbook .answer + .answer { border-top: 1px solid #8884 }
.hornbook table { border-collapse: collapse; margin: .5em 0; font-variant-numeric: tabular-nums }
.hornbook th, .hornbook td { padding: .15em .8em; border-bottom: 1px solid #8884; text-align: left }
.hornbook caption { caption-side: bottom; text-align: left; opacity: .75; white-space: nowrap }
.hornbook figure { margin: .5em 0; max-width: 640px }
.hornbook figure.small { display: inline-block; width: 300px; margin-right: 1em }
.hornbook img { max-width: 100% }
.hornbook iframe { width: 100%; height: 22em; border: 0; resize: vertical }
.hornbook .paper, .hornbook iframe { background: white }
.hornbook .note { margin: .3em 0; opacity: .75; font-size: .9em }
.hornbook .error, .hornbook .warning { margin: .3em 0; padding-left: .6em; border-left: 3px solid }
.hornbook .error { border-color: #d33 }
.hornbook .warning { border-color: #d90 }
"""


def output(items: Sequence[Item], status: str = "true", more: bool = False) -> Markup:
    parts: list[Markup] = []
    for kind, group in groupby(items, lambda item: item["type"]):
        run = list(group)
        if kind == "text":
            parts.append(tag("pre", [item["text"] for item in run]))
        elif kind == "answer" and _are_rows(run):
            parts.append(_answer_table(run))
        else:
            parts += map(_item, run)
    ending = {"false": tag("pre", "false"), "stopped": _note("Stopped.")}.get(status)
    return tag(
        "div", parts, _note("There may be more answers.") if more else ending, class_="hornbook"
    )


def _are_rows(answers: list[Item]) -> bool:
    """Whether there are several, each with only short values of the same variables."""
    names = {tuple(each["name"] for each in answer["bindings"]) for answer in answers}
    bindings = [each for answer in answers for each in answer["bindings"]]
    reports = [each for answer in answers for each in answer["reports"]]
    return (
        1 < len(answers) <= SHOWN_ROWS
        and len(names) == 1
        and bool(bindings)
        and all(len(b["text"]) <= _LONGEST_CELL and not b.keys() & _DRAWN for b in bindings)
        and all(report["type"] == "probability" for report in reports)
        and not any(answer["residuals"] for answer in answers)
    )


def _answer_table(answers: list[Item]) -> Markup:
    rows = [[each["text"] for each in answer["bindings"]] for answer in answers]
    return _table(table_item([each["name"] for each in answers[0]["bindings"]], rows))


def _item(item: Item) -> Markup:
    match item["type"]:
        case "answer":
            lines = [*map(_binding, item["bindings"]), *(tag("pre", r) for r in item["residuals"])]
            reports = list(map(_item, item["reports"]))
            return tag("div", lines or tag("pre", "true"), reports, class_="answer")
        case "text":
            return tag("pre", item["text"])
        case "diagnostic" | "warning":
            place = f"{where(Place(**item['place']))}: " if item.get("place") else ""
            kind = item.get("severity", "warning").replace("info", "note")
            return tag("p", place, item["message"], class_=kind)
        case "traceback":
            return tag("pre", item["text"], class_="error")
        case "table":
            return _table(item)
        case "chart":
            return chart(item)
        case "graphviz":
            return _graph(item)
        case "tex":
            return mathematics(item["source"])
        case "svg":
            return svg_image(item["source"], "Drawing")
        case "html":
            return tag("iframe", srcdoc=item["source"], sandbox="", title="Output")
        case "image":
            return tag("img", src=f"data:{item['mime']};base64,{item['base64']}", alt="Figure")
        case "explanation":
            return tag("pre", explanation_text(item))
        case "parameters":
            return _note(", ".join(f"{f['label']} = {f['value']}" for f in item["fields"]))
        case "probability" | "progress":
            return joined()
    if parts := PARTS.get(item["type"]):
        return joined(list(map(_item, parts(item))), _remarks(item) if "summary" in item else None)
    if "summary" not in item:
        return _note(f"The page shows a {item['type']} here.")
    return joined([tag("pre", item[k]) for k in ("text", "details") if item.get(k)], _remarks(item))


def _note(text: str) -> Markup:
    return tag("p", text, class_="note")


def _remarks(item: Item) -> Markup:
    return joined(
        [_note(sentence) for sentence in (item["summary"], *(item.get("notes") or ()))],
        [tag("p", sentence, class_="warning") for sentence in item.get("warnings") or ()],
    )


def _binding(binding: Item) -> Markup:
    if "picture" in binding:
        return joined(tag("pre", binding["name"], " ="), _item(binding["picture"]))
    text = binding["text"]
    shown = tag(
        "pre", binding["name"], " = ", text[:SHOWN_BINDING], "…" * (len(text) > SHOWN_BINDING)
    )
    return joined(shown, chart(binding["histogram"]) if "histogram" in binding else None)


def _table(item: Item) -> Markup:
    captions = [item["caption"]] if item.get("caption") else []
    if item["total"] > SHOWN_ROWS:
        captions.append(f"The first {SHOWN_ROWS} of {item['total']:,} rows")
    rows = [tag("tr", [tag("td", cell) for cell in row]) for row in item["rows"][:SHOWN_ROWS]]
    head = tag("tr", [tag("th", name) for name in item["columns"]])
    return tag(
        "table", tag("caption", " · ".join(captions)), tag("thead", head), tag("tbody", rows)
    )


def _graph(item: Item) -> Markup:
    """Laid out by Graphviz where it is installed, and otherwise left as its source."""
    advice = "Install Graphviz to have this graph drawn."
    if item["engine"] in ENGINES and (program := shutil.which(item["engine"])):
        try:
            source = item["source"].encode(errors="replace")
            drawn = subprocess.run(
                [program, "-Tsvg"],
                input=source,
                capture_output=True,
                timeout=_LAYOUT_SECONDS,
                check=True,
            )
            return svg_image(drawn.stdout.decode(errors="replace"), "Graph")
        except (OSError, subprocess.SubprocessError):
            advice = "Graphviz could not draw this graph."
    return tag("details", tag("summary", advice), tag("pre", item["source"]))
