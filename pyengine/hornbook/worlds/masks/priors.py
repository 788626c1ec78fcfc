"""Drawing a random variable in many worlds, from its prior or pulled toward a wanted value."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ...model.distributions import Distribution, Support, batch
from ...model.rules import Rule
from ...terms.term import CONS, NIL, Term, is_compound, split_list
from ...terms.unify import mark, undo
from ..proposal import proposed_chance
from ..sets import LARGEST_VARYING
from ..terms import unify_in
from .column import Column
from .space import Array, Members, Space

NO_VALUE = -1  # of a count whose probability strayed above 1
_FEW_HEADS = 8


class Pulled(NamedTuple):
    values: Array
    log_weights: Array
    densities: Any = 0  # how many of them each weight has as factors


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


def pick(shares: list[Any], points: Array) -> Array:
    """The share into which each point falls, or their number for a point beyond them all."""
    if len(shares) > _FEW_HEADS and not any(type(share) is np.ndarray for share in shares):
        return np.cumsum(shares).searchsorted(points, side="right")
    edge = shares[0]
    picked = (points >= edge).view(np.int8) if len(shares) < 128 else (points >= edge) + 0
    for share in shares[1:]:
        edge = edge + share
        picked += points >= edge
    return picked  # type: ignore[no-any-return]


def pulled_head(shares: list[Any], wanted: int, pull: float, points: Array) -> Pulled:
    prior = shares[wanted]
    chance = np.where((prior > 0) & (prior < 1), proposed_chance(prior, pull), prior)
    hit = points < chance
    gain = np.divide(1 - prior, 1 - chance)
    others = pick([*shares[:wanted], 0.0, *shares[wanted + 1 :]], (points - chance) * gain)
    return Pulled(np.where(hit, wanted, others), np.log(np.where(hit, prior / chance, gain)))


class Observation(NamedTuple):
    """What a call asks a distribution for, in each of some worlds."""

    values: Any  # as they are stored
    log_prior: Any  # their mass or density; minus infinity where they cannot be drawn
    matches: list[Any] | None = None  # for a list of terms: where each one would do


def observation(
    space: Space,
    members: Members,
    distribution: Distribution,
    parameters: list[Any],
    wanted: Term,
    generator: np.random.Generator,
) -> Observation | None:
    """None if the distribution draws nothing of that kind."""
    support = distribution.support
    if support is Support.FINITE:
        return _among_terms(space, members, parameters, wanted, generator)
    is_vector = support in (Support.REAL_VECTOR, Support.INTEGER_VECTOR)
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


def _among_terms(
    space: Space, members: Members, parameters: list[Any], wanted: Term, rng: np.random.Generator
) -> Observation | None:
    terms, shares = parameters
    matches: list[Any] = []
    for term in terms:
        start = mark()
        part = unify_in(term, wanted, members.worlds)
        undo(start)
        is_uniform = part in (0, members.worlds)
        matches.append(part != 0 if is_uniform else space.mask(part).take(members.rows))
    positions = np.array([i for i, match in enumerate(matches) if match is not False])
    if not len(positions):
        return None
    fitting = [matches[position] * np.maximum(shares[position], 0) for position in positions]
    mass: Any = sum(fitting)
    values = positions[0]
    if len(positions) > 1:
        values = positions[pick(fitting[:-1], rng.random(len(members.rows)) * mass)]
    return Observation(values, np.log(mass / sum(shares)), matches)


def pulled_value(
    distribution: Distribution, drawn: Array, asked: Observation, pull: float, points: Array
) -> Pulled:
    """Force some worlds of a draw from the prior."""
    possible = asked.log_prior > -np.inf
    if not np.any(possible):
        return Pulled(drawn, np.zeros(len(points)))
    hit = forced = (points < pull) & possible
    values = np.where(forced if drawn.ndim == 1 else forced[:, None], asked.values, drawn)
    chance = pull
    if not distribution.continuous:
        chance = proposed_chance(np.exp(asked.log_prior), pull)
        if asked.matches is None:
            hit = (values == asked.values).reshape(len(points), -1).all(axis=1) & possible
        else:
            for position, match in enumerate(asked.matches):
                if match is not False:
                    hit = hit | ((drawn == position) & match & possible)
    log_weights = np.where(hit, asked.log_prior - np.log(chance), -np.log1p(-pull) * possible)
    if not distribution.continuous:
        return Pulled(values, log_weights)
    dimensions = 1 if drawn.ndim == 1 else drawn.shape[1] - (distribution.name == "dirichlet")
    return Pulled(values, log_weights, hit * dimensions)
