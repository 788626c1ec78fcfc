"""What the page gives a view of its own, as the plain items that a report can show."""

from collections.abc import Callable

from ...terms.term import make_list
from ..display.charts import series
from ..display.graphs import graphviz
from ..display.stream import Item, table_item

_MOST_DENSITIES = 9
_MOST_SIMULATIONS = 20
_DEEPEST_INDENT = 16


def _posterior(item: Item) -> list[Item]:
    rows = item.get("rows") or []
    dense = [row for row in rows if row.get("density")][:_MOST_DENSITIES]
    table = [_summary(rows, item["headings"])] if rows else []
    return [*table, *map(_density, dense), *map(_check, item.get("checks") or ())]


def _summary(rows: list[Item], headings: list[str]) -> Item:
    used = [i for i in range(len(headings)) if any(row["cells"][i] for row in rows)]
    cells = [[row["label"], *(row["cells"][i] for i in used)] for row in rows]
    return table_item(["quantity", *(headings[i] for i in used)], cells)


def _middles(ends: list[float], count: int) -> list[float]:
    return [ends[0] + (index + 0.5) * (ends[1] - ends[0]) / count for index in range(count)]


def _chart(title: str, lines: list[Item], category: bool = False) -> Item:
    axes = {"x": {"category": category}, "y": {}}
    return {
        "type": "chart",
        "title": title,
        "series": lines,
        **axes,
        "rotated": False,
        "legend": False,
    }


def _density(row: Item) -> Item:
    x = _middles(row["range"], len(row["density"]))
    line = series(row["label"], "bar" if row.get("isWhole") else "area", x, row["density"])
    return _chart(row["label"], [line]) | {"small": True}


def _check(check: Item) -> Item:
    x = check.get("categories") or _middles(check["range"], len(check["seen"]))
    simulated = [series("", "line", x, counts) for counts in check["simulated"][:_MOST_SIMULATIONS]]
    lines = [series("seen", "line", x, check["seen"]), *(s | {"faint": True} for s in simulated)]
    title = f"{check['label']}: the data seen, over simulations"
    return _chart(title, lines, bool(check.get("categories")))


def _network(item: Item) -> list[Item]:
    nodes = item["nodes"]
    rows = [[node["name"], state, f"{p:.4g}"] for node in nodes for state, _, p in node["states"]]
    boxes = [
        ("node", index, make_list([("shape", "box"), ("label", _box(node))]))
        for index, node in enumerate(nodes)
    ]
    arrows = [("->", cause, index) for index, node in enumerate(nodes) for cause in node["parents"]]
    picture = graphviz(("digraph", make_list([*boxes, *arrows])))
    assert picture is not None
    return [table_item(["Variable", "State", "Probability"], rows), picture]


def _box(node: Item) -> str:
    return "\n".join([node["name"], *(f"{state} {p:.1%}" for state, _, p in node["states"])])


def _trace(item: Item) -> list[Item]:
    lines = [
        f"{' ' * min(depth - 1, _DEEPEST_INDENT)}{port}: ({depth}) {goal}"
        for port, depth, _, goal, *_ in item["steps"]
    ]
    text = {"type": "text", "text": "\n".join(lines + ["…"] * (item["ending"] == "more"))}
    return [text, *([item["proof"]] if item.get("proof") else [])]


PARTS: dict[str, Callable[[Item], list[Item]]] = {
    "posterior": _posterior,
    "network": _network,
    "trace": _trace,
}
