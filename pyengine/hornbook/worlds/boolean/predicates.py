"""The predicates of library(clpb)."""

import random

from ...prolog.registry import KINDS, builtin
from ...terms.term import Term, Var, list_items, make_list
from ..diagrams.diagram import FALSE, TRUE, reachable
from .store import Member, Problem, member_of, satisfy


@builtin("sat(+Expression) is semidet, constrains")
def sat(expression: Term) -> bool:
    """The Boolean Expression holds. It is made of 0, 1, variables, `~`, `+` (or), `*` (and), `#`
    (exclusive or), `=:=`, `=\\=`, `=<`, `>=`, `<`, `>`, `Variable^Expression`, `+(List)`,
    `*(List)` and `card(Counts, List)`, where a count is an integer or `Low-High`."""
    return satisfy(expression)


@builtin("taut(+Expression, -Truth)", pure=True)
def taut(expression: Term) -> int | None:
    """Given the constraints, Expression always holds (Truth is 1) or never does (Truth is 0)."""
    problem = Problem(expression)
    holding = problem.space.both(problem.root, problem.diagram(expression))
    return 0 if holding == FALSE else 1 if holding == problem.root else None


def _counts(problem: Problem, root: int) -> dict[int, int]:
    """For each node, in how many of all the assignments to the asked variables it holds."""
    counts = {FALSE: 0, TRUE: 1 << len(problem.asked)}
    for node in reachable(problem.space.nodes, [root]):
        _, low, high = problem.space.nodes[node]
        counts[node] = (counts[low] + counts[high]) // 2
    return counts


@builtin("sat_count(+Expression, -Count)", pure=True)
def sat_count(expression: Term) -> int:
    """Count assignments to the variables of Expression satisfy it and the constraints."""
    problem = Problem(expression)
    root = problem.about_asked(problem.space.both(problem.root, problem.diagram(expression)))
    return _counts(problem, root)[root]


def _problem_of(items: Term) -> Problem:
    problem = Problem(items)
    problem.diagram(("+", items))  # which checks them
    return problem


@builtin("random_labeling(+Seed:int, +Xs) is semidet, constrains")
def random_labeling(seed: int, items: Term) -> bool:
    """Bind Xs to one of their solutions, each as likely as any other."""
    problem, generator = _problem_of(items), random.Random(seed)
    space, node = problem.space, problem.about_asked(problem.root)
    counts, chosen = _counts(problem, node), problem.root
    for level in sorted(problem.asked):
        low, high = space.nodes[node][1:] if space.nodes[node][0] == level else (node, node)
        value = int(generator.randrange(counts[low] + counts[high]) >= counts[low])
        node = high if value else low
        chosen = space.both(chosen, space.outcome(level, value, 2))
    return problem.keep(chosen)


@builtin("$boolean_best(+Weights, +Xs, -Most)", pure=True)
def best(weights: Term, items: Term) -> int | None:
    problem, known = _problem_of(items), 0
    gains = dict.fromkeys(problem.asked, 0)
    factors, terms = list_items(weights), list_items(items)
    for weight, item in zip(map(KINDS["int"], factors), terms, strict=False):
        if type(item) is Var:
            gains[problem.levels[item]] += weight
        else:
            known += weight * item
    # What is lost against giving each variable its better value; a skipped one loses nothing.
    losses = {FALSE: sum(map(abs, gains.values())) + 1, TRUE: 0}
    for node in reachable(problem.space.nodes, [problem.root]):
        level, low, high = problem.space.nodes[node]
        gain = gains.get(level, 0)
        losses[node] = min(losses[low] + max(gain, 0), losses[high] + max(-gain, 0))
    most = known + sum(max(gain, 0) for gain in gains.values()) - losses[problem.root]
    return most if len(factors) == len(terms) else None


@builtin("$boolean_order(+Xs, -Open)", pure=True)
def in_order(items: Term) -> Term:
    """From the top of the diagram down, where binding a variable costs least."""
    problem = _problem_of(items)
    asked = [var for var, level in problem.levels.items() if level in problem.asked]
    return make_list(sorted(asked, key=lambda var: (not member_of(var), problem.levels[var])))


@builtin("$boolean_unified(+Member) is semidet, constrains")
def unified(member: Member) -> bool:
    problem = Problem("true", member.group)
    return problem.keep(problem.root)
