"""A model as a graph of its predicates, with an arrow from each cause to its effect."""

from collections.abc import Iterator

from ...model.notation import denied_name
from ...model.rules import Kind
from ...prolog.bodies import called_goals, conjuncts_and_branches
from ...prolog.messages import show_indicator
from ...prolog.modes import Key
from ...prolog.registry import builtin
from ...terms.errors import explained
from ...terms.term import Term, indicator, is_compound, make_list
from ..display.graphs import graphviz
from ..machine import NotebookMachine

MOST_PREDICATES = 400
_NOT_OF_THE_MODEL = {("query", 1), ("evidence", 1), ("evidence", 2), ("values", 2)}


@builtin("draw_model is det, prints")
def draw_model(machine: NotebookMachine) -> bool:
    """Draw the program's predicates, with an arrow from each to those that rest on it. Ovals make
    random choices, diamonds are decisions, boxes are certain; a dashed arrow is a negation."""
    written = [key for key in machine.predicates if _is_shown(machine, key)]
    return _draw(machine, written)


@builtin("draw_model(:Goal:apart) is det, prints")
def draw_part(machine: NotebookMachine, goal: Term) -> bool:
    """As `draw_model/0`, for only the predicates that Goal rests on."""
    return _draw(machine, [key for key, _ in _calls(machine, goal, False)])


def _is_shown(machine: NotebookMachine, key: Key) -> bool:
    if key in _NOT_OF_THE_MODEL or key[0].startswith("$") or denied_name(key[0]):
        return False
    predicate = machine.predicates[key]
    return predicate.dynamic or any(clause.origin for clause in predicate.clauses[:1])


def _calls(machine: NotebookMachine, body: Term, negated: bool) -> Iterator[tuple[Key, bool]]:
    """The program's own predicates that a body calls, through whatever takes goals."""
    pending = [(body, negated)]
    while pending:
        body, negated = pending.pop()
        for goal in conjuncts_and_branches(body):
            if type(goal) not in (str, tuple):
                continue
            key = indicator(goal)
            if key in machine.predicates or key in machine.defined:
                yield key, negated
            elif is_compound(goal, ":", 2):
                pending.append((goal[2], negated))
            elif declaration := machine.declaration(key):
                inner = called_goals(goal, declaration)
                pending += [(each, negated or how.role == "negated") for each, how in inner]


def _causes(machine: NotebookMachine, key: Key) -> dict[tuple[Key, bool], None]:
    """What a predicate calls. The engine's helpers, and its negated heads, count as its own."""
    found: dict[tuple[Key, bool], None] = {}
    pending, seen = [(key, False)], {key}
    while pending:
        part, negated = pending.pop()
        predicate = machine.predicates.get(part)
        for clause in predicate.clauses if predicate and predicate.not_ground else ():
            for callee, is_negated in _calls(machine, clause.body, negated):
                if callee in machine.defined or _is_shown(machine, callee):
                    found[callee, is_negated] = None
                elif callee not in seen:
                    seen.add(callee)
                    pending.append((callee, is_negated))
    return found


def _draw(machine: NotebookMachine, start: list[Key]) -> bool:
    keys, edges = list(dict.fromkeys(start)), []
    known = set(keys)
    for key in keys:
        for cause, negated in _causes(machine, key):
            style = make_list([("=", "style", "dashed")] if negated else [])
            edges.append(("edge", ("->", _name(cause), _name(key)), style))
            if cause not in known:
                known.add(cause)
                keys.append(cause)
    if not keys:
        message = "There is nothing to draw: the program has no clauses, or none for this goal."
        raise explained(("existence_error", "drawing", "predicates"), message)
    if len(keys) > MOST_PREDICATES:
        message = (
            f"There are {len(keys):,} predicates to draw, and a drawing takes at most "
            f"{MOST_PREDICATES}. draw_model(Goal) draws those that a goal rests on."
        )
        raise explained(("resource_error", "drawing"), message)
    looks = _looks(machine)
    nodes = [("node", _name(key), _attributes(key, *looks.get(key, ("box", "")))) for key in keys]
    picture = graphviz(("digraph", make_list([*nodes, *edges])))
    assert picture is not None
    machine.report(picture)
    return True


def _name(key: Key) -> str:
    return show_indicator(*key) if key[1] else key[0]


def _looks(machine: NotebookMachine) -> dict[Key, tuple[str, str]]:
    """The shape of each predicate that makes a choice, and the distribution that it draws from."""
    looks = {}
    for rule in machine.model.rules:
        shape = "diamond" if rule.kind is Kind.DECISION else "ellipse"
        drawn = indicator(rule.annotations[0])[0] if rule.kind is Kind.DISTRIBUTION else ""
        drawn = "discrete" if drawn == "weighted" else drawn  # the loader's own name for it
        looks.update(dict.fromkeys(map(indicator, rule.heads), (shape, drawn)))
    for key, predicate in machine.predicates.items():
        goals = (g for c in predicate.clauses[:100] for g in conjuncts_and_branches(c.body))
        if any(is_compound(goal, "msw", 2) for goal in goals):
            looks[key] = ("ellipse", "")
    return looks


def _attributes(key: Key, shape: str, drawn: str) -> Term:
    label = f"{_name(key)} ~ {drawn}" if drawn else _name(key)
    return make_list([("=", "shape", shape), ("=", "label", label)])
