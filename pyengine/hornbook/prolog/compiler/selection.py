"""Which clauses can match: what is known when compiling, and cheap tests for the rest."""

from ...terms.term import Term, Var
from ..arithmetic import COMPARISONS
from ..clauses import principal_key
from .expressions import ORDERINGS, TYPE_TESTS
from .goals import Goal, Primitive, Procedure, Rule, Test, Unify
from .matching import Matcher, is_small

_OPPOSITES = [
    *[("<", ">="), (">", "=<"), ("=:=", "=\\="), ("<", ">"), ("<", "=:="), (">", "=:=")],
    *[("@<", "@>="), ("@>", "@=<"), ("==", "\\=="), ("@<", "@>"), ("var", "nonvar")],
]
_EXCLUSIVE = {*_OPPOSITES, *(pair[::-1] for pair in _OPPOSITES)}
_MIRRORED = {"<": ">", "=<": ">=", "@<": "@>", "@=<": "@>=", "=:=": "=:=", "=\\=": "=\\="}
_MIRRORED |= {"==": "==", "\\==": "\\=="} | {b: a for a, b in _MIRRORED.items()}


def _opening(rule: Rule) -> list[Goal]:
    goals = rule.body if rule.guard is None else rule.guard
    return [g for g in goals[:8] if not (isinstance(g, Primitive) and g.builtin.name == "$wake")]


def patterns(rule: Rule) -> list[Term]:
    """The head's arguments, each variable replaced by what the rule at once unifies it with."""
    found = list(rule.args)
    for goal in _opening(rule):
        if isinstance(goal, Test) and goal.name == "nonvar":
            continue
        if not isinstance(goal, Unify):
            break
        for var, value in (goal.args, goal.args[::-1]):
            if type(var) is Var and type(value) is not Var:
                found = [value if arg is var else arg for arg in found]
    return found


def leading_tests(rule: Rule) -> list[Test]:
    """Up to the first that may raise an error, which a later test must not hide."""
    tests: list[Test] = []
    for goal in _opening(rule):
        if not isinstance(goal, Test):
            break
        tests.append(goal)
        if goal.name in COMPARISONS:
            break
    return tests


def fits(rule: Rule, position: int, compound: bool | None) -> bool:
    """Whether a rule can take a bound argument that is a compound, is atomic, or (None) either."""
    pattern = patterns(rule)[position]
    if type(pattern) is not Var:
        return compound in (None, type(pattern) is tuple)
    tests = leading_tests(rule)[:1]
    name = tests[0].name if tests and tests[0].args[0] is pattern else None
    if name in ("atom", "atomic", "number", "integer", "float", "string", "compound"):
        return compound in (None, name == "compound")
    return name != "var"


def may_unify(a: Term, b: Term) -> bool:
    return type(a) is Var or type(b) is Var or principal_key(a) == principal_key(b)


def choose_switch(rules: list[Rule], positions: list[int]) -> int | None:
    """Of these argument positions, the first that tells the most clauses apart."""
    heads = [patterns(rule) for rule in rules]
    best, most = None, 0
    for position in positions:
        keys = {principal_key(head[position]) for head in heads}
        if keys != {None} and len(keys) > most:
            best, most = position, len(keys)
    return best


def looks_deterministic(procedure: Procedure, modes: str) -> bool:
    """A guess, for speed only: whether a call with its inputs bound has one clause to take."""
    heads = [patterns(rule) for rule in procedure.rules]
    tested = [bool(leading_tests(rule)) for rule in procedure.rules]
    inputs = [position for position, mode in enumerate(modes) if mode == "i"]
    return all(
        rule.guard is not None
        or tested[i]
        or tested[j]
        or not all(may_unify(heads[i][p], heads[j][p]) for p in inputs)
        for i, rule in enumerate(procedure.rules)
        for j in range(i + 1, len(heads))
    )


def _spelled(term: Term, places: dict[Var, str]) -> object:
    if type(term) is Var:
        return places.get(term, term)
    if type(term) is tuple:
        return (term[0], *[_spelled(arg, places) for arg in term[1:]])
    return (type(term), term)


def contradict(a: Test, a_places: dict[Var, str], b: Test, b_places: dict[Var, str]) -> bool:
    """Whether two tests on the same locals cannot both hold."""
    if not is_small(("", *a.args, *b.args)):
        return False
    left = [_spelled(arg, a_places) for arg in a.args]
    right = [_spelled(arg, b_places) for arg in b.args]
    return (left == right and (a.name, b.name) in _EXCLUSIVE) or (
        left == right[::-1] and (a.name, _MIRRORED.get(b.name)) in _EXCLUSIVE
    )


def places_of(pairs: list[tuple[str, Term]]) -> dict[Var, str]:
    return {pattern: local for local, pattern in reversed(pairs) if type(pattern) is Var}


def necessary_tests(
    rule: Rule, pairs: list[tuple[str, Term]], matcher: Matcher
) -> tuple[list[str], list[str]]:
    """Tests that hold if a rule can match these locals, and the locals that they read.

    They dereference nothing and take any variable for unbound, so they stay true to the moment of
    the call after an earlier clause has made its bindings.
    """
    tests, read = [], []
    for local, pattern in pairs:
        if type(pattern) is not Var:
            tests.append(f"({matcher.has_key(local, pattern)} or type({local}) is Var)")
            read.append(local)
    places = places_of(pairs)
    for test in leading_tests(rule):
        if any(type(a) is tuple or (type(a) is Var and a not in places) for a in test.args):
            continue
        held = [places[arg] for arg in test.args if type(arg) is Var]
        operands = [places[a] if type(a) is Var else matcher.literal(a) for a in test.args]
        constants = {type(arg) for arg in test.args} - {Var}
        if not held:
            continue
        if test.name in TYPE_TESTS:
            unknown, known = [f"type({held[0]}) is Var"], TYPE_TESTS[test.name].format(held[0])
        elif test.name in COMPARISONS and constants <= {int, float}:
            unknown = [f"type({local}) not in NUMBERS" for local in held]
            known = f" {COMPARISONS[test.name]} ".join(operands)
        elif test.name in ("==", "\\==", "\\=") and constants <= {int, str}:
            unknown = [f"type({local}) not in SIMPLE" for local in held]
            known = f" {ORDERINGS.get(test.name, '!=')} ".join(operands)
        else:
            continue
        tests.append(f"({' or '.join([*unknown, known])})")
        read += held
    return tests, read
