"""A program that predicts cplint's examples: which goals it derives, and which it looks up."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from ..model.completion import complete
from ..model.notation import read
from ..model.translation import translate
from ..prolog.bodies import has_cut, map_goals
from ..prolog.database import Key
from ..terms.errors import PrologError
from ..terms.place import Origin
from ..terms.term import Term, conjunction, extended, indicator, most_general, new_var
from . import tunables
from .annotated import Annotated
from .cases import declared_predicates
from .keyed import takes_key, with_key, without_key
from .modes import body_modes
from .settings import Settings

if TYPE_CHECKING:
    from .machine import LearningMachine

_SUFFIX = " as derived"


class Program:
    """An output predicate that is also an input, or that a body's mode names, is read from the
    example when a body calls it, as every closed-world input is."""

    def __init__(self, machine: "LearningMachine", clauses: Sequence[Annotated]) -> None:
        self.machine = machine
        self.clauses = clauses
        self.tunables: dict[int, Annotated] = {}  # by their rules' numbers, while it is loaded
        self.sources: dict[int, Annotated] = {}  # the clauses that they come from
        self._outputs = set(declared_predicates(machine, "output"))
        self._inputs = set(declared_predicates(machine, "input"))
        self._defined = {indicator(head) for clause in clauses for head in clause.heads}
        seen = self._outputs & (self._inputs | {mode.key for mode in body_modes(machine)})
        self._derived = self._defined - seen - set(declared_predicates(machine, "input_cw"))
        called: set[Key] = set()

        def note(goal: Term) -> Term:
            called.add(indicator(goal))
            return goal

        for clause in clauses:
            map_goals(clause.body, note, self._defined)
        self._derives = bool(called & self._derived)
        looked_up = {key for key in called - self._derived if takes_key(machine, key)}
        self._needs_self = bool(looked_up & self._outputs)
        self._needs_key = bool(looked_up) or any(map(self._has_facts_too, self._defined))

    @property
    def is_liftable(self) -> bool:
        return not self._derives and all(
            len(clause.heads) == 1
            and not has_cut(clause.body)
            and all(type(chance.value) in (float, type(None)) for chance in clause.chances)
            for clause in self.clauses
        )

    def _has_facts_too(self, key: Key) -> bool:
        predicate = self.machine.predicates.get((key[0], key[1] + 1))
        if predicate is None or key in self._outputs or key not in self._derived:
            return False
        return key in self._inputs or bool(predicate.not_ground)

    def goal(self, example: Term) -> Term:
        """What to ask for a keyed atom. Examples that it cannot tell apart get one goal."""
        atom = without_key(example)
        if indicator(atom) not in self._defined:
            return "fail"
        key, own = example[1] if self._needs_key else "any", example if self._needs_self else "any"
        return _renamed(atom, key, own)

    @contextmanager
    def loaded(self) -> Iterator[None]:
        """Add the clauses to the machine for a while, each atom with its model and its example."""
        machine, settings = self.machine, Settings(self.machine)
        savepoint, model = machine.savepoint(), machine.model
        machine.model = replace(model.copy(), members=set(), is_problog=False)
        machine.model.settings.update(single_var="false", depth=settings["depth"])
        machine.model.settings["depth_bound"] = settings["depth_bound"]
        try:
            for clause in self.clauses:
                self._add(clause, settings.is_set("single_var"))
            for name, arity in filter(self._has_facts_too, self._defined):
                atom, key = most_general(name, arity), new_var()
                machine.add_clause((":-", _renamed(atom, key, new_var()), with_key(atom, key)))
            machine.model.members = {(name + _SUFFIX, arity + 2) for name, arity in self._defined}
            tunables.put_values(machine, tunables.trial_values(self.tunables))
            complete(machine)
            yield
        finally:
            machine.model = model
            machine.restore(savepoint, release=True)
            machine.tables.abolish()

    def _add(self, source: Annotated, single_var: bool) -> None:
        key, own = new_var(), new_var()

        def change(goal: Term) -> Term:
            if indicator(goal) in self._derived:
                return _renamed(goal, key, own)
            if not takes_key(self.machine, indicator(goal)):
                return goal
            keyed = with_key(goal, key)
            return (",", keyed, ("\\==", keyed, own)) if indicator(goal) in self._outputs else keyed

        heads = tuple(_renamed(head, key, own) for head in source.heads)
        clause = replace(source, heads=heads, body=map_goals(source.body, change, self._defined))
        is_constant = all(type(chance.value) in (float, type(None)) for chance in clause.chances)
        if single_var and clause.chances and is_constant:
            name = f"choice {len(self.machine.model.rules)}{_SUFFIX}"
            choices = tuple((name, i, *clause.arguments) for i in range(len(heads)))
            for head, choice in zip(heads, choices, strict=True):
                self._translate((":-", head, conjunction([clause.body, choice])), source)
            clause = replace(clause, heads=choices, body="true")
        if clause.is_tunable:
            number = len(self.machine.model.rules)
            self.tunables[number], self.sources[number] = clause, source
            self._translate(clause.looking_up(number), source)
        else:
            self._translate(clause.term([chance.value for chance in clause.chances]), source)

    def _translate(self, clause: Term, source: Annotated) -> None:
        def refuse(error: PrologError) -> None:
            raise error

        origin, reading = Origin(source.place) if source.place else None, read(clause)
        for plain in (
            translate(reading, self.machine.model, origin, refuse) if reading else [clause]
        ):
            self.machine.add_clause(plain, origin)


def _renamed(atom: Term, key: Term, own: Term) -> Term:
    name = indicator(atom)[0] + _SUFFIX
    return extended((name, key, own), atom[1:] if type(atom) is tuple else ())
