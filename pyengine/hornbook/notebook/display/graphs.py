"""Graphviz strings and SWISH's graph terms, as DOT text."""

from ...terms.term import String, Term, deref, is_compound, operands
from .charts import label, proper_list
from .stream import Item

ENGINES = ("dot", "neato", "fdp", "sfdp", "twopi", "circo")
_MAX_NESTING = 50


class _NotAGraph(Exception):
    pass


def graphviz(term: Term) -> Item | None:
    """The drawing for `dot(Text)`, `digraph(Statements)`, `neato(graph(...))` and their kin."""
    engine = "dot"
    if term[0] in ENGINES and len(term) == 2:
        engine, term = term[0], deref(term[1])
    try:
        source = label(term) if type(term) in (str, String) else _graph(term)
    except _NotAGraph:
        return None
    return {"type": "graphviz", "source": source, "engine": engine} if "{" in source else None


def _graph(term: Term) -> str:
    if type(term) is not tuple or term[0] not in ("graph", "digraph") or len(term) > 4:
        raise _NotAGraph
    # The longer forms are digraph(Name, Statements) and digraph(strict, Name, Statements).
    strict = "strict " if len(term) == 4 and label(term[1]) == "strict" else ""
    arrow = " -> " if term[0] == "digraph" else " -- "
    return f"{strict}{term[0]} {_block(term[-1], arrow, 0)}"


def _block(statements: Term, arrow: str, depth: int) -> str:
    items = proper_list(statements)
    if items is None or depth > _MAX_NESTING:
        raise _NotAGraph
    return "{\n" + "".join([f"  {_statement(item, arrow, depth)};\n" for item in items]) + "}"


def _statement(term: Term, arrow: str, depth: int) -> str:
    if type(term) is not tuple:
        return _quoted(term)
    name, arity = term[0], len(term) - 1
    if name == "=" and arity == 2:
        return _attribute(term)
    if name in ("graph", "node", "edge") and arity == 1 and proper_list(term[1]) is not None:
        return f"{name} {_attributes(term[1])}"
    if name == "node" and arity == 2:
        return f"{_quoted(term[1])} {_attributes(term[2])}"
    if name == "edge" and arity == 2:
        return f"{_edge(deref(term[1]), arrow)} {_attributes(term[2])}"
    if name == "subgraph" and arity in (1, 2):
        title = _quoted(term[1]) if arity == 2 else ""
        return f"subgraph {title} {_block(term[-1], arrow, depth + 1)}"
    if name == "group" and arity == 1:
        return _block(term[1], arrow, depth + 1)
    return _edge(term, arrow)


def _edge(term: Term, arrow: str) -> str:
    for operator in ("->", "-", "--"):
        if is_compound(term, operator, 2):
            return arrow.join([_quoted(end) for end in operands(term, operator)])
    return _quoted(term)


def _attributes(term: Term) -> str:
    items = proper_list(term)
    if items is None:
        raise _NotAGraph
    return "[" + ", ".join([_attribute(item) for item in items]) + "]"


def _attribute(term: Term) -> str:
    if is_compound(term, "=", 2):
        return f"{_quoted(term[1])}={_quoted(term[2])}"
    if type(term) is tuple and len(term) == 2:
        return f"{_quoted(term[0])}={_quoted(term[1])}"
    raise _NotAGraph


def _quoted(term: Term) -> str:
    return '"' + label(term).replace("\\", "\\\\").replace('"', '\\"') + '"'
