"""A Boolean expression, drawn as its decision diagram."""

from ...terms.errors import PrologError
from ...terms.term import Term, Var
from ...terms.walk import variables
from ...terms.writer import variable_name
from ...worlds.boolean.formulas import Space, diagram_of
from ...worlds.diagrams.diagram import reachable
from .stream import Item
from .trees import MOST_NODES


def diagram_picture(expression: Term, names: dict[Var, str] | None = None) -> Item | None:
    """A dashed edge is followed when its variable is 0."""
    space, order = Space(), variables(expression)
    try:
        root = diagram_of(space, expression, {var: level for level, var in enumerate(order)})
    except PrologError:
        return None
    inner = reachable(space.nodes, [root])
    if len(inner) > MOST_NODES:
        return None
    lines = [f"{leaf} [shape=box]" for leaf in (0, 1) if inner or leaf == root]
    for node in inner:
        level, low, high = space.nodes[node]
        name = (names or {}).get(order[level]) or variable_name(level)
        lines += [
            f'{node} [label="{name}"]',
            f"{node} -> {low} [style=dashed]",
            f"{node} -> {high}",
        ]
    source = "digraph { node [shape=circle]; " + "; ".join(lines) + " }"
    return {"type": "graphviz", "source": source, "engine": "dot"}
