"""The simplex method, on sparse rows of floats, with Bland's rule so that it cannot cycle."""

from collections.abc import Hashable

from .form import TOLERANCE

# A coefficient for each unknown, and the constant under the key None.
Row = dict[Hashable, float]
# Rows by the number of the slack that each defines. Slacks are never negative.
Tableau = dict[int, Row]
_EXCESS = -1


def maximum(objective: Row, limits: list[Row]) -> float | None:
    """The largest value of `objective` where no limit is above 0: inf if unbounded, None if none.

    Unknowns may have either sign, and must not be integers.
    """
    tableau = {slack: {key: -a for key, a in row.items()} for slack, row in enumerate(limits)}
    objective = dict(objective)
    for slack in list(tableau):
        free = [key for key in tableau[slack] if key is not None and type(key) is not int]
        if free:
            # An unknown of either sign can take whatever value its row gives it.
            row = tableau[slack]
            _pivot(tableau, slack, max(free, key=lambda key: abs(row[key])), [objective])
    if not _make_feasible(tableau, objective):
        return None
    if any(key is not None and type(key) is not int for key in objective):
        return float("inf")
    return _climb(tableau, objective, [])


def _pivot(tableau: Tableau, leaving: int, entering: Hashable, others: list[Row]) -> None:
    row = tableau.pop(leaving)
    pivot = row.pop(entering)
    solved = {key: -a / pivot for key, a in row.items()}
    solved[leaving] = 1 / pivot
    for other in (*tableau.values(), *others):
        factor = other.pop(entering, None)
        if factor is not None:
            for key, a in solved.items():
                total = other.get(key, 0.0) + factor * a
                if abs(total) <= TOLERANCE * abs(factor * a):
                    other.pop(key, None)
                else:
                    other[key] = total
    if isinstance(entering, int):
        tableau[entering] = solved


def _climb(tableau: Tableau, objective: Row, others: list[Row]) -> float:
    while rising := [key for key, a in objective.items() if isinstance(key, int) and a > 0]:
        entering = min(rising)
        room = [
            (row.get(None, 0.0) / -row[entering], slack)
            for slack, row in tableau.items()
            if row.get(entering, 0.0) < 0
        ]
        if not room:
            return float("inf")
        _pivot(tableau, min(room)[1], entering, [objective, *others])
    return objective.get(None, 0.0)


def _make_feasible(tableau: Tableau, objective: Row) -> bool:
    """Let every slack borrow an excess, and then drive the excess down to 0."""
    worst = min(tableau, key=lambda slack: tableau[slack].get(None, 0.0), default=None)
    if worst is None or tableau[worst].get(None, 0.0) >= 0:
        return True
    for row in tableau.values():
        row[_EXCESS] = 1.0
    shortfall: Row = {_EXCESS: -1.0}
    _pivot(tableau, worst, _EXCESS, [shortfall])
    if _climb(tableau, shortfall, [objective]) < -TOLERANCE:
        return False
    entering = next((key for key in tableau.get(_EXCESS, ()) if key is not None), None)
    if entering is not None:
        _pivot(tableau, _EXCESS, entering, [objective])
    tableau.pop(_EXCESS, None)
    for row in (*tableau.values(), objective):
        row.pop(_EXCESS, None)
    return True
