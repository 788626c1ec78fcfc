"""Solving the equations of answers that depend on themselves.

Most recursion is linear: each proof uses at most one answer of its cycle, as in reachability. Such
equations are solved once, by Gaussian elimination on formulas, which leaves no cycle. The rest
need the alternating fixpoint on diagrams, which gives every world its well-founded model.
"""

import heapq
from collections.abc import Callable, Iterable

from ...model.graphs import components
from ...terms.errors import PrologError, explained
from ...terms.term import make_list
from ...terms.writer import format_term
from .diagram import FALSE, TRUE, Diagrams
from .formulas import AND, NOT, OR, UNKNOWN, Formulas

# A linear form: from an unknown to the formula that it is conjoined with. TRUE keys the rest.
Linear = dict[int, int]


def operands(formulas: Formulas, number: int) -> tuple[int, ...]:
    kind, a, b = formulas.gates[number]
    if kind == UNKNOWN:
        return (formulas.equations[number].proofs,)
    return (a, b) if kind < NOT else (a,) if kind == NOT else ()


def solve(
    formulas: Formulas, roots: Iterable[int], watch: Callable[[], None]
) -> tuple[dict[int, int], list[list[int]]]:
    """A formula for each unknown that has one, and the gates of each cycle that remains."""
    solved: dict[int, int] = {}
    loops = []
    for component in components(roots, lambda number: operands(formulas, number)):
        unknowns = [number for number in component if number in formulas.equations]
        if not unknowns:
            continue
        rows = _linear_forms(formulas, component)
        if rows is None:
            loops.append(component)
        else:
            solved.update(_eliminate(formulas, rows, unknowns, watch))
    return solved, loops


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


def _eliminate(
    formulas: Formulas, rows: dict[int, Linear], unknowns: list[int], watch: Callable[[], None]
) -> dict[int, int]:
    users: dict[int, dict[int, None]] = {unknown: {} for unknown in [*rows, TRUE]}
    for unknown, row in rows.items():
        row.pop(unknown, None)  # a proof that needs its own conclusion adds nothing
        for used in row:
            users[used][unknown] = None
    order = _elimination_order(rows, unknowns[0])
    for unknown in order:
        watch()
        row = rows[unknown]
        for used in row:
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


def _elimination_order(rows: dict[int, Linear], entry: int) -> list[int]:
    """Grow a region from the answer that is asked for, keeping its border short; eliminate from
    the far end. A diagram's width is exponential in that border."""
    around: dict[int, set[int]] = {unknown: set() for unknown in rows}
    for unknown, row in rows.items():
        for used in row.keys() - {TRUE}:
            around[unknown].add(used)
            around[used].add(unknown)
    outside = {unknown: len(neighbours) for unknown, neighbours in around.items()}
    region: dict[int, None] = {}

    def cost(candidate: int) -> tuple[int, int]:
        inner = [n for n in around[candidate] if n in region]
        closed = sum(outside[n] == 1 for n in inner)
        return (outside[candidate] > 0) - closed, outside[candidate] - len(inner)

    border = [(cost(entry), 0, entry)]
    while border:
        known_cost, _, unknown = heapq.heappop(border)
        if unknown in region or known_cost != cost(unknown):
            continue
        region[unknown] = None
        affected = set(around[unknown])
        for neighbour in around[unknown]:
            outside[neighbour] -= 1
            if neighbour in region and outside[neighbour] == 1:
                affected |= around[neighbour]
        for candidate in affected - region.keys():
            heapq.heappush(border, (cost(candidate), len(region), candidate))
    return list(reversed(region))


def well_founded(
    formulas: Formulas, loop: list[int], inputs: dict[int, int], diagrams: Diagrams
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
                line = f" (line {equation.place.line})" if equation.place else ""
                links.append(("\\+ " if negated else "") + shown + line)
                answers.append(equation.answer)
            last_shown, negated = shown, False
    message = (
        f"In some worlds {last_shown} is neither true nor false, because of a cycle through"
        f" negation: it needs {', which needs '.join(links)}."
    )
    return explained(("negation_cycle", make_list(answers)), message, first.place)
