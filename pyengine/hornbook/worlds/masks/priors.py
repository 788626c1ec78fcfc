"""Drawing a random variable in many worlds, and reading what its call asks for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...model.distributions import Distribution, batch
from ...model.rules import Rule, remainder
from ...terms.term import CONS, NIL, Term, is_compound, split_list
from ...terms.unify import mark, undo
from ..arrays import picked
from ..sets import LARGEST_VARYING
from ..steering.laws import proposed_chance
from ..terms import unify_in
from .column import Column
from .space import Array, Members, Space

NO_VALUE = -1  # of a count whose probability strayed above 1
_FEW_HEADS = 8


def checked_shares(rule: Rule, shares: list[Any]) -> list[Any]:
    """The probabilities of a rule's heads, some of them arrays; refuses the worst world's."""
    if not any(type(share) is np.ndarray for share in shares):
        return list(rule.check(shares))
    total: Any = sum(shares)
    lowest = min(np.min(share) for share in shares)
    if lowest >= 0 and total.max() <= 1 + 1e-12:
        return shares
    table = np.array(np.broadcast_arrays(*shares), float)
    for world in (table.min(axis=0).argmin(), total.argmax()):
        rule.check(table[:, world].tolist())
    return list(table.clip(0) / np.maximum(total, 1))


def with_remainder(shares: list[Any]) -> list[Any]:
    """A clause's shares, and the one that selects no head."""
    if not any(type(share) is np.ndarray for share in shares):
        return [*shares, remainder(shares)]
    left = 1 - sum(shares)
    return [*shares, left * (left > 1e-15 * len(shares))]


def at_positions(outcomes: Sequence[Any], positions: Array) -> Array:
    """Each world's own of some numbers or arrays."""
    if not any(type(outcome) is np.ndarray for outcome in outcomes):
        return picked(np.array(outcomes), positions.astype(np.intp, copy=False))  # type: ignore[no-any-return]
    chosen = outcomes[0]
    for position, outcome in enumerate(outcomes[1:], 1):
        chosen = np.where(positions == position, outcome, chosen)
    return chosen  # type: ignore[no-any-return]


def pick(shares: Sequence[Any], points: Array) -> Array:
    """The share into which each point falls, or their number for a point beyond them all."""
    if not 0 < len(shares) <= _FEW_HEADS and not any(type(share) is np.ndarray for share in shares):
        return np.cumsum(shares).searchsorted(points, side="right")
    edge = shares[0]
    picked = (points >= edge).view(np.int8) if len(shares) < 128 else (points >= edge) + 0
    for share in shares[1:]:
        edge = edge + share
        picked += points >= edge
    return picked  # type: ignore[no-any-return]


def pulled_head(shares: list[Any], wanted: int, pull: float, points: Array) -> tuple[Array, Array]:
    """Heads under a pull, and their log weights."""
    prior = shares[wanted]
    chance = np.where((prior > 0) & (prior < 1), proposed_chance(prior, pull), prior)
    hit = points < chance
    gain = np.divide(1 - prior, 1 - chance)
    others = pick([*shares[:wanted], 0.0, *shares[wanted + 1 :]], (points - chance) * gain)
    return np.where(hit, wanted, others), np.log(np.where(hit, prior / chance, gain))


class Observation(NamedTuple):
    """What a call asks a distribution for, in each of some worlds."""

    values: Any  # as they are stored
    log_prior: Any  # their mass or density; minus infinity where they cannot be drawn


def observation(
    members: Members, distribution: Distribution, parameters: list[Any], wanted: Term
) -> Observation | None:
    """None if the distribution draws nothing of that kind."""
    is_vector = distribution.is_vector
    if is_vector != is_compound(wanted, CONS, 2):
        return None
    parts, tail = split_list(wanted) if is_vector else ([wanted], NIL)
    kinds = (int, float) if distribution.continuous else (int,)
    if tail != NIL or not all(_is_number(part, kinds) for part in parts):
        return None
    numbers = [part.at(members) if type(part) is Column else part for part in parts]
    values = np.stack(np.broadcast_arrays(*numbers), axis=-1) if is_vector else numbers[0]
    return Observation(values, batch.log_density(distribution, parameters, values))


def _is_number(term: Term, kinds: tuple[type, ...]) -> bool:
    if type(term) is int:
        return abs(term) <= LARGEST_VARYING
    return (term.kind if type(term) is Column else type(term)) in kinds


def matches(space: Space, members: Members, terms: list[Term], wanted: Term) -> list[Any]:
    """Whether each term of a list would give the call what it asks for, or in which worlds."""
    found: list[Any] = []
    for term in terms:
        start = mark()
        part = unify_in(term, wanted, members.worlds)
        undo(start)
        is_uniform = part in (0, members.worlds)
        found.append(part != 0 if is_uniform else space.mask(part).take(members.rows))
    return found
