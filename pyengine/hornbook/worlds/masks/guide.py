"""Steering a variable in many worlds: drawing it from its law, or keeping it from a trace."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...model.distributions import batch
from ...model.distributions.batch import ARRAYS
from ...terms.term import Term
from ..sets import Unbatchable
from ..steering import laws
from ..steering.addresses import FORCED, Frame, Kind, frame_of, kind_of, moved, moved_vector
from ..steering.flattening import Flattening, Law, flattened, surplus
from ..steering.laws import Steering
from ..steering.traces import LOCATION, LOG_LAW, SCALE, VALUE, Offer, Weights
from .priors import Observation, at_positions, pick, pulled_head
from .replay import Place, Replay
from .space import Array, Members


class Guide:
    def __init__(
        self,
        steering: Steering,
        weights: Weights,
        generator: np.random.Generator,
        offer: Offer | None = None,
    ) -> None:
        self.steering = steering
        self.weights = weights
        self.generator = generator
        self.replay = Replay(offer) if offer else None
        self._spreads = steering.spreads
        self._sizes = np.zeros(len(weights.logs), np.intp)
        self._calls = 0
        self._steers_all = offer is not None or steering.power < 1

    def steers(self, rule: int, pull: float) -> bool:
        return bool(pull or self._steers_all or rule in self._spreads)

    def draws_ahead(self, pull: float) -> bool:
        return self.steering.draws_ahead and not pull

    def only_pulls(self, rule: int) -> bool:
        return not self.steers(rule, 0.0)

    def _worlds(self, members: Members) -> Any:
        return slice(None) if len(members.rows) == len(self.weights.logs) else members.rows

    def _spread(self, rule: int, worlds: Any) -> float:
        if not self._spreads:
            return 0.0
        self._sizes[worlds] += 1
        self._calls += 1
        if self._calls % 64 == 0 and self.steering.is_runaway(int(self._sizes.max())):
            self._spreads = {}
        return self._spreads.get(rule, 0.0)

    def pulled_head(self, members: Members, shares: list[Any], wanted: int, pull: float) -> Array:
        """What `position` would give, sooner, where a pull is all the steering there is."""
        points = self.generator.random(len(members.rows))
        positions, log_weights = pulled_head(shares, wanted, pull, points)
        self.weights.logs[self._worlds(members)] += log_weights
        return positions

    def position(
        self,
        rule: int,
        key: Term,
        members: Members,
        shares: Sequence[Any],
        pull: float,
        matches: Sequence[Any],
    ) -> Array:
        """The outcome of a choice, whose shares add up to 1."""
        steering, weights, worlds = self.steering, self.weights, self._worlds(members)
        spread = self._spread(rule, worlds)
        prior = shares if pull else flattened(shares, steering.power)
        law = laws.steered_shares(prior, spread, pull, matches)
        positions = _drawn(law, self.generator.random(len(members.rows)))
        if self.replay:
            kind = Kind.OBSERVED if abs(pull) > laws.FIRM else Kind.LABEL
            place = self.replay.place((rule, kind, len(shares)), key, members, kind)
            if place.keeps:
                positions = np.where(place.kept, place.read(VALUE), positions).astype(np.intp)
            log_law = log_kept = _log_at(law, positions)
            if place.keeps and place.offer.power is not None and not pull:
                old = flattened(shares, place.offer.power)
                log_kept = _log_at(old, positions)
                positions = self._taken_along(positions, place.kept, old, law, log_law - log_kept)
                log_law = _log_at(law, positions)
            self._record(place, [positions], log_law, log_kept)
        if law is not prior:
            weights.logs[worlds] += _log_ratio_at(prior, law, positions)
        if prior is not shares:
            weights.chills[worlds] += laws.CHILL * _log_ratio_at(
                flattened(shares, steering.cooler), prior, positions
            )
        if spread and steering.surveys:
            plain = laws.steered_shares(prior, 0.0, pull, matches)
            weights.add_spread(rule, worlds, _log_ratio_at(plain, law, positions))
        return positions

    def _taken_along(
        self, positions: Array, kept: Array, old: Any, new: Any, log_ratios: Array
    ) -> Array:
        """Outcomes under the new law, of which as few as possible differ from the old ones."""
        stays = ~kept | (np.log(self.generator.random(len(positions))) < log_ratios)
        if stays.all():
            return positions
        others = surplus(old, new)
        drawn = _drawn(others, self.generator.random(len(positions)))
        return np.where(stays, positions, drawn)

    def free(self, rule: int, key: Term, members: Members, law: Law, drawn: Array) -> Array:
        """A number or vector that nothing asks for. `drawn` comes from its prior, `law`."""
        if law[0].shares:
            shares = law[0].shares(*law[1])
            return self.position(rule, key, members, shares, 0.0, ()).astype(drawn.dtype)
        power, weights, worlds = self.steering.power, self.weights, self._worlds(members)
        count, generator = len(drawn), self.generator
        flat = Flattening(
            ARRAYS,
            law,
            lambda wide: wide[0].draw(generator, count, *wide[1]),
            lambda wide, x: _log_density(wide, x, count),
        )
        spread = self._spread(rule, worlds) * flat.widens
        kind = kind_of(*law)
        place = self._place(rule, key, members, law, kind, drawn) if self.replay else None
        log_kept = None
        if place and place.keeps and power < 1 and flat.stretches and _is_constant(law):
            values, fresh = drawn.copy(), (~place.kept).nonzero()[0]
            values[fresh] = flat.value(power, drawn[fresh])
        else:
            values = flat.value(power, drawn)
        if spread:
            values = _where(generator.random(count) < spread, flat.value(laws.WIDE, drawn), values)
        if place:
            frame = frame_of(ARRAYS, law, kind) if kind >= Kind.REAL else None
            if place.keeps:
                kept = self._kept(place, law, kind, frame)
                if place.offer.power is not None and flat.stretches:
                    log_kept = flat.log_density(place.offer.power, kept)
                    kept = flat.moved(kept, place.offer.power, power)
                values = _where(place.kept, kept, values)
        log_density = flat.log_densities(values)
        log_prior = log_law = log_density(power)
        if power < 1:
            log_cooler = log_density(self.steering.cooler)
            weights.chills[worlds] += laws.CHILL * (log_cooler - log_prior)
        if spread:
            log_wide = np.log(spread) + log_density(laws.WIDE)
            log_law = np.logaddexp(np.log1p(-spread) + log_prior, log_wide)
            weights.logs[worlds] += log_prior - log_law
            if self.steering.surveys:
                weights.add_spread(rule, worlds, log_prior - log_law)
        if place:
            items = list(values.T) if values.ndim > 1 else [values]
            self._record(place, items, log_law, log_law if log_kept is None else log_kept, frame)
        if not (possible := np.isfinite(log_prior) & flat.admits(values)).all():
            # The world is lost, but must run on with a value that raises no error.
            weights.logs[worlds] += np.where(possible, 0.0, -np.inf)
            values = _where(possible, values, drawn)
        return np.asarray(values, drawn.dtype)

    def _kept(self, place: Place, law: Law, kind: Kind, frame: Frame | None) -> Array:
        if law[0].is_vector:
            items = [place.read(VALUE, item) for item in range(place.width)]
            shifts = [place.shifts(item) for item in range(place.width)]
            items, log_jacobian = moved_vector(ARRAYS, kind, items, shifts)
            values = np.stack(items, axis=-1)
        elif frame is None or place.stands_still:
            return np.asarray(place.read(VALUE) + place.shifts())
        else:
            shifts, old = place.shifts(), Frame(place.read(LOCATION), place.read(SCALE))
            has_moved = (old.location != frame.location) | (old.scale != frame.scale)
            carried = has_moved & place.carries() & (shifts == 0)
            if (carried & place.kept).any():
                values, log_jacobian = moved(
                    ARRAYS, kind, place.read(VALUE), shifts, carried, old, frame
                )
            elif kind is Kind.REAL:
                return np.asarray(place.read(VALUE) + shifts)
            else:
                values, log_jacobian = place.read(VALUE) * np.exp(shifts), shifts
        self.weights.ratios[place.worlds] += np.where(place.kept, log_jacobian, 0.0)
        return np.asarray(values)

    def observed(
        self,
        rule: int,
        key: Term,
        members: Members,
        law: Law,
        drawn: Array,
        asked: Observation,
        pull: float,
    ) -> Array:
        """A number or vector that is mostly forced to the value that its call asks for."""
        distribution, count, worlds = law[0], len(drawn), self._worlds(members)
        possible = asked.log_prior > -np.inf
        hit = (self.generator.random(count) < pull) & possible
        values, chance = drawn, pull
        if self.replay:
            place = self._place(rule, key, members, law, Kind.OBSERVED, drawn)
            if place.keeps:
                old = np.stack([place.read(VALUE, item) for item in range(place.width)], -1)
                hit = np.where(place.kept, old[:, 0] == FORCED, hit)
                values = _where(place.kept & ~hit, old.reshape(drawn.shape), drawn)
        if not distribution.continuous:
            chance = laws.proposed_chance(np.exp(asked.log_prior), pull)
            hit |= (values == asked.values).reshape(count, -1).all(axis=1) & possible
        log_miss = np.log1p(-pull) * possible
        log_weights = np.where(hit, asked.log_prior - np.log(chance), -log_miss)
        if self.replay:
            log_law = np.log(chance) + np.zeros(count)
            if not hit.all():
                log_law = np.where(hit, log_law, log_miss + _log_density(law, values, count))
            stored = _where(hit, FORCED, values)
            self._record(place, list(stored.T) if stored.ndim > 1 else [stored], log_law, log_law)
            values = _where(np.isfinite(log_law), values, drawn)
        self.weights.logs[worlds] += log_weights
        if distribution.continuous:
            self.weights.orders[worlds] += hit * distribution.dimensions(drawn[0].size)
        return _where(hit & possible, asked.values, values).astype(drawn.dtype, copy=False)

    def _place(
        self, rule: int, key: Term, members: Members, law: Law, kind: Kind, drawn: Array
    ) -> Place:
        assert self.replay is not None
        if drawn.dtype.kind == "i" and abs(drawn).max() > 2**53:
            raise Unbatchable("a count is too large for a trace")
        width = drawn[0].size
        return self.replay.place((rule, kind, law[0].name, width), key, members, kind, width)

    def _record(
        self,
        place: Place,
        items: list[Array],
        log_law: Array,
        log_kept: Array,
        frame: Frame | None = None,
    ) -> None:
        """`log_kept` is the law of the values as they were kept, before any change of power."""
        if place.keeps:
            stored = place.read(LOG_LAW)
            if ((np.asarray(log_kept, stored.dtype) != stored) & place.kept).any():
                self.weights.ratios[place.worlds] += np.where(place.kept, log_kept - stored, 0.0)
        place.write(items, log_law, frame)


def _is_constant(law: Law) -> bool:
    return all(type(parameter) in (int, float) for parameter in law[1])


def _where(chosen: Array, these: Any, others: Array) -> Array:
    return np.where(chosen if others.ndim == 1 else chosen[:, None], these, others)


def _log_density(law: Law, values: Array, count: int) -> Array:
    logs = batch.log_density(*law, values)
    return logs if logs.ndim else np.full(count, logs)


def _log_at(shares: Sequence[Any], positions: Array) -> Array:
    return at_positions([np.log(share) for share in shares], positions)


def _log_ratio_at(above: Sequence[Any], below: Sequence[Any], positions: Array) -> Array:
    logs = [np.log(np.divide(a, b)) for a, b in zip(above, below, strict=True)]
    return at_positions(logs, positions)


def _drawn(law: Sequence[Any], points: Array) -> Array:
    """Rounding must not give the last outcome to a world in which it has no share."""
    while len(law) > 2 and type(law[-1]) is not np.ndarray and not law[-1]:
        law = law[:-1]
    positions = pick(law[:-1], points)
    if law[-1].all() if type(law[-1]) is np.ndarray else law[-1]:
        return positions
    return np.where(
        at_positions(law, positions) > 0, positions, np.argmax([np.max(p) for p in law])
    )
