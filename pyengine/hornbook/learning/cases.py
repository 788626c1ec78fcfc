"""cplint's examples: the atoms of the output predicates in the models of some folds."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import TYPE_CHECKING

import numpy as np

from ..prolog.database import Key
from ..prolog.declarations import indicators_in
from ..relations.codes import Floats, Mask, Positions
from ..terms.errors import PrologError, explained
from ..terms.term import Term, indicator, list_items, make_list, most_general, new_var
from ..terms.walk import is_ground, variant_key
from ..terms.writer import format_term
from .keyed import all_solutions, declarations, solutions, takes_key, with_key, without_key
from .modes import CONSTANT, Mode, body_modes, head_modes
from .settings import Settings

if TYPE_CHECKING:
    from .machine import LearningMachine

_MOST_NEGATIVES = 2_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Cases:
    """Each atom has its model's name as its first argument."""

    atoms: list[Term]
    positive: Mask
    weights: Floats

    def __len__(self) -> int:
        return len(self.atoms)

    def take(self, rows: Positions) -> "Cases":
        return Cases(
            [self.atoms[i] for i in rows.tolist()], self.positive[rows], self.weights[rows]
        )

    def contradiction(self) -> str | None:
        """A sentence on the first atom that is both a positive and a negative example."""
        pairs = list(zip(map(variant_key, self.atoms), self.positive.tolist(), strict=True))
        negatives = {key for key, positive in pairs if not positive}
        for atom, (key, positive) in zip(self.atoms, pairs, strict=True):
            if positive and key in negatives:
                shown = [format_term(term, quoted=True) for term in (atom[1], without_key(atom))]
                return "In the model {}, {} is both a positive and a negative example.".format(
                    *shown
                )
        return None


def declared_predicates(machine: "LearningMachine", kind: str) -> list[Key]:
    """Those of `output/1`, `input/1` or `input_cw/1`."""
    keys = [key for fact in declarations(machine, kind, 1) for key in indicators_in(fact[1])]
    return list(dict.fromkeys(keys))


def models_in(machine: "LearningMachine", folds: Sequence[Term]) -> list[Term]:
    models = []
    for fold in folds:
        found = solutions(machine, ("fold", fold, new_var())) if is_ground(fold) else []
        if not found:
            known = [format_term(fact[1]) for fact in declarations(machine, "fold", 2)]
            others = f"The folds are {', '.join(known)}." if known else "Declare one with fold/2."
            message = f"There is no fold {format_term(fold)}. {others}"
            raise explained(("existence_error", "fold", fold), message)
        models += [model for fact in found for model in list_items(fact[2])]
    return models


def gather(machine: "LearningMachine", models: Sequence[Term]) -> Cases:
    outputs = declared_predicates(machine, "output")
    if not outputs:
        raise _lacking("Say which predicate to predict, as in output(active/0).")
    positives: list[Term] = []
    negatives: list[Term] = []
    for name, arity in outputs:
        atom = most_general(name, arity + 1)
        positives += _in_each(machine, models, atom[1], atom, atom)
        negatives += _in_each(machine, models, atom[1], atom, ("neg", atom))
    for atom in positives + negatives:
        if not is_ground(atom):
            raise _lacking(f"The example {format_term(atom, quoted=True)} holds a variable.")
    if Settings(machine)["neg_ex"] == "cw":
        known = set(map(variant_key, positives + negatives))
        for atom in _every_atom(machine, models, outputs):
            if (key := variant_key(atom)) not in known:
                known.add(key)
                negatives.append(atom)
    atoms = positives + negatives
    if not atoms:
        names = " or ".join(f"{name}/{arity}" for name, arity in outputs)
        raise _lacking(f"The {len(models):,} models of these folds hold no example of {names}.")
    positive = np.arange(len(atoms)) < len(positives)
    return Cases(atoms, positive, _weights(machine, models, atoms))


def _in_each(
    machine: "LearningMachine", models: Sequence[Term], key: Term, template: Term, goal: Term
) -> list[Term]:
    if indicator(goal) not in machine.predicates:
        return []
    each = (":", "lists", ("member", key, make_list(models)))
    return all_solutions(machine, template, (",", each, goal))


def _weights(machine: "LearningMachine", models: Sequence[Term], atoms: list[Term]) -> Floats:
    """A model's `prob/1` is its share of all the models or, if any is above 1, its multiplicity."""
    fact = most_general("prob", 2)
    given = {}
    for _, model, weight in _in_each(machine, models, fact[1], fact, fact):
        if type(weight) not in (int, float) or not 0 <= weight < np.inf:
            shown = f"prob({format_term(weight)}) in the model {format_term(model)}"
            raise _lacking(f"A weight is a number that is not negative, unlike {shown}.")
        given[variant_key(model)] = weight
    if not given:
        return np.ones(len(atoms))
    scale = len(models) if max(given.values()) <= 1 else 1
    return np.array([given.get(variant_key(atom[1]), 1 / scale) * scale for atom in atoms], float)


def _every_atom(
    machine: "LearningMachine", models: Sequence[Term], outputs: list[Key]
) -> Iterator[Term]:
    """All that the heads' modes allow. Objects are a model's own; other constants are shared."""
    heads = [mode for mode in head_modes(machine) if mode.key in outputs]
    yield from ((name, model) for name, arity in outputs if not arity for model in models)
    needed = {slot.type for mode in heads for slot in mode.slots}
    bodies = [mode for mode in body_modes(machine) if needed & {slot.type for slot in mode.slots}]
    own: dict[Hashable, dict[Hashable, Term]] = {}
    shared: dict[Hashable, dict[Hashable, Term]] = {}
    for mode in heads + bodies:
        for _, model, *values in _instances(machine, models, mode):
            for slot, value in zip(mode.slots, values, strict=True):
                if slot.type in needed and is_ground(value):
                    key = variant_key(value)
                    own.setdefault((slot.type, variant_key(model)), {})[key] = value
                    shared.setdefault(slot.type, {})[key] = value
    objects = {slot.type for mode in bodies for slot in mode.slots if slot.kind != CONSTANT}
    total = 0
    for mode, model in product(heads, models):
        domains = [
            own.get((slot.type, variant_key(model)), {})
            if slot.kind != CONSTANT and slot.type in objects
            else shared.get(slot.type, {})
            for slot in mode.slots
        ]
        total += prod(map(len, domains))
        if total > _MOST_NEGATIVES:
            raise _lacking(
                f"The closed world has over {_MOST_NEGATIVES:,} negative examples of"
                f" {mode.key[0]}/{mode.key[1]}. Give some with neg/1, and set neg_ex to given."
            )
        for values in product(*[domain.values() for domain in domains]):
            yield with_key(mode.atom(values), model)


def _instances(machine: "LearningMachine", models: Sequence[Term], mode: Mode) -> list[Term]:
    if not mode.slots or not takes_key(machine, mode.key):
        return []
    key = new_var()
    template, atom = ("", key, *mode.places), with_key(mode.schema, key)
    found = []
    for goal in (atom, ("neg", atom)):
        try:
            found += _in_each(machine, models, key, template, goal)
        except PrologError as error:
            if not is_about_unbound_argument(error):
                raise
    return found


def is_about_unbound_argument(error: PrologError) -> bool:
    ball = error.term
    return indicator(ball) == ("error", 2) and indicator(ball[1]) == ("instantiation_error", 0)


def _lacking(message: str) -> PrologError:
    return explained(("existence_error", "examples", new_var()), message)
