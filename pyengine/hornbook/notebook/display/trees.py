"""Drawings of trees: parse trees, terms and proofs."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ...terms.term import Term, deref, is_compound
from .charts import proper_list
from .stream import Item
from .svg import CHARACTER_WIDTH, drawing, element, text

MOST_NODES = 300
_LONGEST_LABEL = 48
_ROW, _GAP = 52, 16

Branching = Callable[[Term], tuple[str, list[Term]]]


@dataclass
class _Node:
    label: str
    row: int
    children: list["_Node"] = field(default_factory=list)
    width: float = 0  # of all that hangs from it
    left: float = 0


def tree_picture(root: Term, branching: Branching) -> Item:
    """`branching` gives a node's label and children. Past MOST_NODES, the deepest are left out."""
    top = _Node("", 0)
    terms, nodes = [root], [top]
    for term, node in zip(terms, nodes, strict=False):  # both grow, breadth first
        label, children = branching(deref(term))
        node.label = label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"
        if len(nodes) + len(children) > MOST_NODES:
            node.label += " …" * bool(children)
        else:
            node.children = [_Node("", node.row + 1) for _ in children]
            terms += children
            nodes += node.children
    for node in reversed(nodes):
        below = sum(child.width for child in node.children)
        node.width = max(len(node.label) * CHARACTER_WIDTH + _GAP, below)
    lines, labels = [], []
    for node in nodes:
        x, y = node.left + node.width / 2, 16 + node.row * _ROW
        labels.append(text(x, y, node.label, **({} if node.children else {"fill": "#0f6e64"})))
        left = x - sum(child.width for child in node.children) / 2
        for child in node.children:
            child.left, left = left, left + child.width
            lines.append(f"M{x:.0f} {y + 7}L{left - child.width / 2:.0f} {y + _ROW - 15}")
    edges = element("path", d="".join(lines), stroke="#8a9199", fill="none")
    return drawing(top.width, nodes[-1].row * _ROW + 24, [edges, *labels])


def proof_picture(proof: Term, written: Callable[[Term], str]) -> Item | None:
    def subproofs(term: Term) -> list[Term] | None:
        return proper_list(term[2]) if is_compound(term, "proof", 2) else None

    def branching(term: Term) -> tuple[str, list[Term]]:
        children = subproofs(term)
        return (written(term), []) if children is None else (written(term[1]), children)

    below = subproofs(proof)
    if below is None or any(subproofs(child) is None for child in below):
        return None
    return tree_picture(proof, branching)
