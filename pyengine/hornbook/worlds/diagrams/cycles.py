"""Solving the equations of answers that depend on themselves.

Most recursion is linear: each proof uses at most one answer of its cycle, as in reachability. Such
equations are solved once, by Gaussian elimination on formulas, which leaves no cycle. The rest
need the alternating fixpoint on diagrams, which gives every world its well-founded model.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from ...circuits.orders import Problem, best_order
from ...model.graphs import components
from ...prolog.messages import show_place
from ...terms.errors import PrologError, explained
from ...terms.term import make_list
from ...terms.writer import format_term
from .diagram import FALSE, TRUE, Outgrown
from .formulas import AND, NAME, NOT, OR, STATE, UNKNOWN, Formulas
from .narrowing import narrow_order

# A linear form: from an unknown to the formula that it is conjoined with. TRUE keys the rest.
Linear = dict[int, int]

_MOST_CARRIED = 8
_WIDEST = 22  # unknowns that must be remembered at once, past which no diagram will fit


class Algebra(Protocol):
    """Sets of worlds that are equal only if their numbers are, with 0 for the empty one."""

    both: Callable[[int, int], int]
    either: Callable[[int, int], int]
    negate: Callable[[int], int]


def operands(formulas: Formulas, number: int) -> tuple[int, ...]:
    kind, a, b = formulas.gates[number]
    if kind == UNKNOWN:
        return (formulas.equations[number].proofs,)
    if kind in (NAME, STATE):
        return (formulas.plain(number),)
    return (a, b) if kind < NOT else (a,) if kind == NOT else ()


@dataclass
class Solution:
    solved: dict[int, int] = field(default_factory=dict)  # a formula for an unknown
    loops: list[list[int]] = field(default_factory=list)  # the gates of each cycle that remains
    coefficients: list[int] = field(default_factory=list)  # as elimination came to them


def solve(formulas: Formulas, roots: list[int], watch: Callable[[], None]) -> Solution:
    solution = Solution()
    found = list(components(roots, lambda number: operands(formulas, number)))
    needed = set(roots)
    for component in found:
        used = {operand for number in component for operand in operands(formulas, number)}
        needed |= used.difference(component)
    for component in found:
        unknowns = [number for number in component if number in formulas.equations]
        if not unknowns:
            continue
        rows = _linear_forms(formulas, component)
        if rows is None:
            solution.loops.append(component)
        else:
            _refuse_if_hopeless(rows)
            carried = needed.intersection(rows)
            if len(carried) > _MOST_CARRIED:
                carried.clear()
            order = narrow_order({u: row.keys() - {TRUE} for u, row in rows.items()}, carried)
            solution.coefficients += _coefficients(rows, order)
            solution.solved.update(_eliminate(formulas, rows, order, carried, watch))
    return solution


def _refuse_if_hopeless(rows: dict[int, Linear]) -> None:
    """Only links that are uncertain make a diagram wide."""
    links = [(u, v) for u, row in rows.items() for v, link in row.items() if TRUE not in (v, link)]
    links = [link for link in links if link[0] != link[1]]
    if len({link[0] for link in links}) > _WIDEST:
        problem = Problem(links, dict.fromkeys(rows, 2), (), {})
        if (width := best_order(problem, 1 << _WIDEST).width) > _WIDEST:
            raise Outgrown(width)


def _linear_forms(formulas: Formulas, component: list[int]) -> dict[int, Linear] | None:
    forms: dict[int, Linear] = {}
    for number in sorted(component):
        kind, a, b = formulas.gates[number]
        if kind == UNKNOWN:
            forms[number] = {number: TRUE}
        elif kind == NOT or (kind == AND and a in forms and b in forms):
            return None
        elif kind == AND:
            inside, factor = (a, b) if a in forms else (b, a)
            forms[number] = {u: formulas.both(c, factor) for u, c in forms[inside].items()}
        else:
            forms[number] = total = dict(forms.get(a) or {TRUE: a})
            for unknown, coefficient in (forms.get(b) or {TRUE: b}).items():
                total[unknown] = formulas.either(total.get(unknown, FALSE), coefficient)
    proofs = {u: formulas.equations[u].proofs for u in component if u in formulas.equations}
    return {u: dict(forms.get(formula) or {TRUE: formula}) for u, formula in proofs.items()}


def _coefficients(rows: dict[int, Linear], order: list[int]) -> list[int]:
    turn = {unknown: i for i, unknown in enumerate([*order, TRUE])}
    entries = [
        (sorted((turn[unknown], turn[used])), coefficient)
        for unknown, row in rows.items()
        for used, coefficient in row.items()
    ]
    return [coefficient for _, coefficient in sorted(entries)]


def _eliminate(
    formulas: Formulas,
    rows: dict[int, Linear],
    order: list[int],
    carried: set[int],
    watch: Callable[[], None],
) -> dict[int, int]:
    """The `carried` rows are kept up to date to the end, which keeps fewer gates
    alive than substituting back into them does."""
    users: dict[int, dict[int, None]] = {unknown: {} for unknown in [*rows, TRUE]}
    for unknown, row in rows.items():
        row.pop(unknown, None)  # a proof that needs its own conclusion adds nothing
        for used in row:
            users[used][unknown] = None
    for unknown in order:
        watch()
        row = rows[unknown]
        for used in row if unknown not in carried else ():
            del users[used][unknown]
        for user in users[unknown]:
            target = rows[user]
            factor = target.pop(unknown)
            for used, coefficient in row.items():
                if used != user:
                    proof = formulas.both(coefficient, factor)
                    target[used] = formulas.either(target.get(used, FALSE), proof)
                    users[used][user] = None
    solved = {TRUE: TRUE}
    for unknown in reversed(order):
        solved[unknown] = FALSE
        for used, coefficient in rows[unknown].items():
            proof = formulas.both(solved[used], coefficient)
            solved[unknown] = formulas.either(solved[unknown], proof)
    del solved[TRUE]
    return solved


def well_founded(
    formulas: Formulas, loop: list[int], inputs: dict[int, int], diagrams: Algebra
) -> dict[int, int]:
    """The diagram of each gate of a cycle, given those of the gates that it uses."""
    gates = sorted(loop)

    def least(opposite: dict[int, int]) -> dict[int, int]:
        values = inputs | dict.fromkeys(gates, FALSE)
        changed = True
        while changed:
            changed = False
            for number in gates:
                kind, a, b = formulas.gates[number]
                if kind == AND:
                    value = diagrams.both(values[a], values[b])
                elif kind == OR:
                    value = diagrams.either(values[a], values[b])
                elif kind == NOT:
                    value = diagrams.negate(opposite[a])
                else:
                    value = values[formulas.equations[number].proofs]
                if value != values[number]:
                    values[number], changed = value, True
        return values

    surely = dict.fromkeys(gates, FALSE)
    possibly = least(surely)
    if any(formulas.gates[number][0] == NOT for number in gates):
        while (improved := least(possibly)) != surely:
            surely, possibly = improved, least(improved)
        if undefined := [number for number in gates if surely[number] != possibly[number]]:
            raise _negation_cycle_error(formulas, undefined)
    return possibly


def _negation_cycle_error(formulas: Formulas, undefined: list[int]) -> PrologError:
    members = set(undefined)

    def successors(number: int) -> list[int]:
        return [operand for operand in operands(formulas, number) if operand in members]

    start = next(
        number
        for component in components(undefined, successors)
        for number in component
        if len(component) > 1 and formulas.gates[number][0] == NOT
    )
    came_from: dict[int, int] = {}
    reached = [start]
    for number in reached:
        for successor in successors(number):
            if successor not in came_from:
                came_from[successor] = number
                reached.append(successor)
    cycle = [came_from[start]]
    while cycle[-1] != start:
        cycle.append(came_from[cycle[-1]])
    cycle.reverse()
    while cycle[-1] not in formulas.equations:
        cycle.insert(0, cycle.pop())

    first = formulas.equations[cycle[-1]]
    answers, links, negated = [first.answer], [], False
    last_shown = format_term(first.answer, quoted=True)
    for number in cycle:
        negated |= formulas.gates[number][0] == NOT
        if equation := formulas.equations.get(number):
            shown = format_term(equation.answer, quoted=True)
            if negated or shown != last_shown:
                line = f" ({show_place(equation.place, first.place)})" if equation.place else ""
                links.append(("\\+ " if negated else "") + shown + line)
                answers.append(equation.answer)
            last_shown, negated = shown, False
    message = (
        f"In some worlds {last_shown} is neither true nor false, because of a cycle through"
        f" negation: it needs {', which needs '.join(links)}."
    )
    return explained(("negation_cycle", make_list(answers)), message, first.place)
