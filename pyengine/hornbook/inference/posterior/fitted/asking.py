"""Running a query in fitted worlds. What the evidence did not bear on is drawn as usual."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ....circuits.tape.operations import Array
from ....model.distributions import Support
from ....terms.term import Term, list_items, make_list, new_var
from ....terms.unify import mark, undo
from ....terms.walk import copy, variant_key
from ....worlds.masks.column import Column
from ....worlds.masks.sets import Masks
from ....worlds.masks.space import Space
from ....worlds.masks.variables import Found, column_of
from ....worlds.sets import Position, Unbatchable, Varying, Worlds
from ....worlds.solver import Solver
from ....worlds.tracing.variables import Choice, Draw, Name, Untraceable
from ...populations.one_by_one import SingleWorlds
from ..answers import Answers, Layer, layers_of
from .completion import Completion
from .names import Names

if TYPE_CHECKING:
    from ...machine import InferenceMachine


class _Fitted(Masks):
    """A batch that looks for each variable in the fit before it draws one."""

    def __init__(self, machine: InferenceMachine, names: Names, worlds: Completion) -> None:
        super().__init__(machine, Space(worlds.size), worlds.rng)
        self.fitted_names = names
        self.sources = [_Source(self.space, names, worlds)]

    def known_keys(self, rule: Term, key: Term) -> list[Term] | None:
        return self.fitted_names.keys_like(rule, key)

    def review(self, steps: int, worlds: Worlds) -> Worlds:
        return 0  # no world is given up on


class _Source:
    def __init__(self, space: Space, names: Names, worlds: Completion) -> None:
        self.space, self.names, self.worlds = space, names, worlds
        self._columns: dict[int, tuple[Column, Worlds]] = {}

    def find(self, name: Name, worlds: Worlds) -> tuple[Found, Worlds]:
        found: Found = []
        space = self.space
        for constant, part in _discrete_cases(name, worlds) if self.names.has_rule(name[0]) else ():
            members = space.members(part)
            read = partial(Column.at, members=members)
            for variable, is_same in self.names.matches(constant, self.worlds, members.rows, read):
                column, decided = self._column(variable)
                if own := space.subset(members, is_same) & decided & worlds:
                    found.append((column, own))
                    worlds ^= own
        return found, worlds

    def _column(self, variable: Choice | Draw) -> tuple[Column, Worlds]:
        if variable.number not in self._columns:
            values, decided = self.worlds.drawn(variable)
            column = column_of(self.space, self.space.whole, values)
            self._columns[variable.number] = column, self.space.of_mask(decided)
        return self._columns[variable.number]


def _discrete_cases(flat: tuple[Any, ...], worlds: Worlds, kinds: Any = (int, str)) -> Any:
    """A flat term with a constant for each varying part of these kinds, and where it has them."""
    cases = [(flat, worlds)]
    for position, part in enumerate(flat):
        if isinstance(part, Varying) and part.kind in kinds:
            cases = [
                ((*own[:position], value, *own[position + 1 :]), where)
                for own, of in cases
                for value, where in part.split(of)
            ]
    return cases


class _OneWorld(dict[Name, Term]):
    """The values of a single world, which looks in the fit for those that it lacks."""

    def __init__(self, names: Names, worlds: Completion, row: int) -> None:
        super().__init__()
        self.names, self.worlds, self.row = names, worlds, row

    def get(self, name: Name, default: Any = None) -> Any:
        if name not in self and self.names.has_rule(name[0]):
            rows = np.array([self.row])
            for variable, _ in self.names.matches(name, self.worlds, rows, np.asarray):
                values, decided = self.worlds.drawn(variable)
                if decided[self.row]:
                    self[name] = _as_term(variable, values[self.row].tolist())
        return super().get(name, default)


def _as_term(variable: Choice | Draw, value: Any) -> Term:
    if isinstance(variable, Choice):
        return value if variable.terms is None else Position(value)
    is_vector = variable.distribution.support in (Support.REAL_VECTOR, Support.INTEGER_VECTOR)
    return make_list(value) if is_vector else value


def layers_in(
    machine: InferenceMachine,
    names: Names,
    worlds: Completion,
    query: Term,
    template: Term,
    every_answer: bool,
) -> list[Layer]:
    try:
        return _in_batch(_Fitted(machine, names, worlds), query, template, every_answer)
    except Untraceable:
        raise
    except Unbatchable:
        pass
    single, found = SingleWorlds(machine), new_var()
    run = machine.prepare(("findall", template, query if every_answer else ("once", query), found))
    machine.world.generator = worlds.rng
    answers: Answers = []
    for row in range(worlds.size):
        single.enter(_OneWorld(names, worlds, row))
        start = mark()
        run()
        answers.append(list_items(copy(found)))
        undo(start)
    return layers_of(answers)


def _in_batch(sets: _Fitted, query: Term, template: Term, every_answer: bool) -> list[Layer]:
    solver, space = Solver(sets.machine, sets), sets.space
    try:
        answers = (solver.answers if every_answer else solver.first)(
            query, template, space.everything
        )
    finally:
        solver.close()
    layers = []
    for term, worlds in answers:
        for flat, part in _discrete_cases(variant_key(term), worlds, (str,)):
            members = space.members(part)
            items: list[Array] = [x.at(members) if type(x) is Column else x for x in flat]
            layers.append(Layer(members.rows, items))
    return layers
