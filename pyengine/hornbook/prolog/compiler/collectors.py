"""An all-solutions goal that may range over many facts is first offered to `relations`."""

from collections.abc import Callable, Container

from ...terms.term import Term, Var, deref, indicator, make_list, new_var
from ...terms.walk import copy, variables
from ..bodies import map_goals
from ..clauses import Predicate
from ..registry import Builtin

Lookup = Callable[[str, int, str | None], Predicate | Builtin | None]

COLLECTORS = {("findall", 3), ("aggregate_all", 3), ("bagof", 3), ("setof", 3)}
MANY_FACTS = 200
_MOST_CLAUSES = 20


def facts_behind(goal: Term, lookup: Lookup) -> list[Predicate] | None:
    """The predicates of facts that a goal may call, directly or through a few rules.
    None if it calls one that does not exist yet."""
    called = [goal]
    seen: dict[tuple[str, int], Predicate | Builtin | None] = {}

    def note(part: Term) -> Term:
        key = indicator(part)
        if key not in seen:
            found = seen[key] = lookup(*key, None)
            is_users = isinstance(found, Predicate) and found.module is None
            if isinstance(found, Predicate) and is_users and 0 < found.not_ground <= _MOST_CLAUSES:
                clauses = found.clauses if found.count <= _MOST_CLAUSES else []
                called.extend(clause.body for clause in clauses)
        return part

    for body in called:
        map_goals(body, note)
    if None in seen.values():
        return None
    return [p for p in seen.values() if isinstance(p, Predicate) and not (p.not_ground or p.module)]


def offered(goal: Term, lookup: Lookup, module: str | None, known: Container[Var]) -> Term | None:
    """`( '$rows'(...) -> take its answers ; Goal )`, or None where that cannot help.

    `known` holds the variables that the clause has used so far.
    """
    name, template, inner, result = goal
    collector = lookup(name, 3, module)
    if isinstance(collector, Predicate) and collector.module is None:
        return None
    if type(deref(inner)) is not Var:
        facts = None if module else facts_behind(inner, lookup)
        if module or (facts is not None and not any(map(_may_be_many, facts))):
            return None
    elif module not in (None, "aggregate"):
        return None
    witness, answers = new_var(), new_var()
    if name in ("bagof", "setof"):
        taking: Term = (":", "lists", ("member", ("-", witness, result), answers))
        return (";", ("->", ("$rows", goal, witness, answers), taking), goal)
    # New variables stay the plain goal's own, so that it is compiled as it always was.
    renamed: dict[Var, Term] = {v: v for v in variables(goal) if v in known}
    asked = copy((name, template, inner, new_var()), renamed)
    taking = ("=", answers, make_list([result]))
    return (";", ("->", ("$rows", asked, witness, answers), taking), goal)


def _may_be_many(facts: Predicate) -> bool:
    return facts.dynamic or facts.count >= MANY_FACTS
