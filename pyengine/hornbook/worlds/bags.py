"""findall/3 in a set of worlds: each list of answers, with the worlds that have it."""

from __future__ import annotations

from collections.abc import Container, Iterator

from ..terms.errors import PrologError, type_error
from ..terms.term import CONS, NIL, Term, Var, deref, indicator, split_list
from ..terms.walk import is_ground, variant_key
from .constructs import Goal
from .nature import ORDER
from .search import Branch, Frame, Point, Search, Step
from .sets import Outcomes, Sets, Worlds
from .templates import Template
from .terms import first_varying

WHOLE = "bag"  # the summary that needs the list itself
_SUMMARIES: dict[tuple[str, int], Term] = {
    ("length", 2): "count",
    ("sum_list", 2): "sum",
    ("sumlist", 2): "sum",
    ("max_list", 2): "max",
    ("min_list", 2): "min",
    ("sort", 2): "set",
}


def summary_taken(
    findall: Term, later: list[Term], clause: Term, own: Container[tuple[str, int]]
) -> Term:
    """All that a clause takes of a findall/3's list, in the `later` goals of its conjunction."""
    listed = deref(findall[3])
    for goal in later if type(listed) is Var else ():
        if type(goal) is tuple and len(goal) == 3 and deref(goal[1]) is listed:
            is_only_use = variant_key(clause, {listed: 0}).count((None, 0)) == 2
            if is_only_use and indicator(goal) not in own:
                return _SUMMARIES.get(indicator(goal), WHOLE)
    return WHOLE


class FindAll(Goal):
    """`kept` is what the list must keep of the answers. With ORDER, each may be listed once."""

    def __init__(self, terms: Template, body: Step, following: Step, kept: int) -> None:
        super().__init__(following)
        self.terms = terms  # of the template, the result, its tail and the summary taken of it
        self.body = body
        self.kept = kept

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        _, template, result, tail, summary = self.terms.build(frame.slots)
        end = split_list(result)[1]
        if tail is NIL and type(end) is not Var and (type(end) is not str or end != NIL):
            if first_varying(result):
                return None
            raise type_error("list", result)
        point = _Bag(solver, self, (template, result, tail, summary), frame, worlds)
        return self.body, point.inner_frame(frame.slots, frame, self.kept), point.worlds


class _Bag(Point):
    merges = True

    def __init__(
        self, solver: Search, step: FindAll, terms: tuple[Term, ...], frame: Frame, worlds: Worlds
    ) -> None:
        super().__init__(solver, solver.sets.scope(worlds))
        self.callers = worlds
        self.step = step
        self.template, self.result, self.tail, self.summary = terms
        self.frame = frame
        self.errors: Outcomes = []
        self.layers = solver.bag(step.kept == ORDER)

    def run(self, solver: Search, frame: Frame, worlds: Worlds) -> Branch:
        self.layers.add(self.template, worlds)
        return None

    def intercept(self, solver: Search, error: PrologError, worlds: Worlds) -> bool:
        self.errors.append((error, worlds))
        solver.cut(self.height + 1, worlds)
        return True

    def resume(self, solver: Search) -> Branch:
        solver.points.pop()
        sets = solver.sets
        worlds = self.worlds
        for _, part in self.errors:
            worlds = sets.without(worlds, part)
        totals = None if self.errors else self.layers.summarised(deref(self.summary))
        lists = totals or self.errors + _lists(solver, self.layers.merged(), worlds, self.tail)
        live = [(items, part) for items, of in lists if (part := sets.both(self.callers, of))]
        return self.step.unify_each(solver, self.frame, self.result, live)


def _lists(solver: Search, answers: Outcomes, worlds: Worlds, tail: Term) -> Outcomes:
    """Each list of these answers that some world has.

    Equal lists are one object, whose sets are united: n answers that are all alike make n + 1
    lists, and not 2^n.
    """
    sets = solver.sets
    cells: dict[tuple[int, int], Term] = {}
    names: dict[object, int] = {}
    lists = {id(tail): (tail, worlds)}
    tried = 0
    for run, some in _exclusive_runs(sets, answers[::-1]):
        options = [
            (answer, holds, names.setdefault(_identity(answer), len(names)))
            for answer, holds in run
        ]
        none = sets.without(sets.everything, some)
        shorter, lists = list(lists.values()), {}
        for items, part in shorter if sets.is_possible(none) else ():
            if sets.is_possible(rest := sets.both(part, none)):
                lists[id(items)] = items, rest
        for answer, holds, name in options:
            for items, part in shorter:
                tried += 1
                if not tried % sets.review_period:
                    sets.check_size()
                if sets.is_possible(part := sets.both(part, holds)):
                    cell = cells.setdefault((name, id(items)), (CONS, answer, items))
                    lists[id(cell)] = cell, sets.either(lists.get(id(cell), (cell, 0))[1], part)
    return list(lists.values())


def _identity(answer: Term) -> object:
    """Two items of a list share no variable, so only ground ones may stand for each other."""
    return variant_key(answer) if is_ground(answer) else object()


def _exclusive_runs(sets: Sets, answers: Outcomes) -> Iterator[tuple[Outcomes, Worlds]]:
    """Neighbouring answers of which no world has two, with the worlds that have one."""
    run: Outcomes = []
    some = 0
    for answer, holds in answers:
        if sets.is_possible(sets.both(some, holds)):
            yield run, some
            run, some = [], 0
        run.append((answer, holds))
        some = sets.either(some, holds)
    if run:
        yield run, some
