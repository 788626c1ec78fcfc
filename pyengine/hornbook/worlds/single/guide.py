"""Steering a variable in a single world: drawing it from its law, or keeping it from a trace."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import exp, inf, isfinite, log, log1p
from typing import Any

from ...model.distributions import single
from ...model.distributions.finite import pick
from ...model.distributions.single import FLOATS
from ...model.distributions.user import UserDistribution
from ...prolog.linear.slopes import Slopes
from ...terms.term import CONS, Term, Var, is_compound, list_items, make_list
from ...terms.unify import unifiable
from ...terms.walk import copy, is_ground
from ..naming import Name
from ..steering import laws
from ..steering.addresses import FORCED, Frame, Kind, frame_of, kind_of, moved, moved_vector
from ..steering.flattening import Flattening, Law, flattened, surplus
from ..steering.laws import Steering
from .replay import Replay


class Guide:
    """It holds the running world's share of `traces.Weights`."""

    def __init__(
        self, steering: Steering, uniform: Callable[[], float], generator: Any, slopes: Slopes
    ) -> None:
        self.steering = steering
        self.uniform = uniform
        self.generator = generator
        self.slopes = slopes
        self.replay: Replay | None = None
        self.listener: Callable[[bool, float], None] | None = None  # told of (hit, prior mass)
        self._only_replays = steering == Steering(laws.no_pull)
        self.start()

    def start(self) -> None:
        self.log_weight = self.chill = self.ratio = 0.0
        self.order = self._size = 0
        self.by_spreads: dict[int, float] = {}

    def _spread(self, rule: int) -> float:
        self._size += 1
        if self._size > 200 and self.steering.is_runaway(self._size):
            return 0.0
        return self.steering.spreads.get(rule, 0.0)

    def head(self, name: Name, key: Term, shares: Sequence[float], wanted: int) -> int:
        if self._only_replays:
            position = self.replay.plain_choice(name, shares, self.uniform) if self.replay else None
            return self._position(name, key, shares, 0.0, ()) if position is None else position
        rule: Any = name[0]
        pull = self.steering.pull(rule, wanted, key)
        matches = [index == wanted for index in range(len(shares))] if pull else ()
        position = self._position(name, key, shares, pull, matches)
        if self.listener and 0 < shares[wanted] < 1:
            self.listener(position == wanted, shares[wanted])
        return position

    def _position(
        self, name: Name, key: Term, shares: Sequence[float], pull: float, matches: Sequence[bool]
    ) -> int:
        steering, replay = self.steering, self.replay
        rule: Any = name[0]
        spread = self._spread(rule)
        prior = shares if pull else flattened(shares, steering.power)
        law = laws.steered_shares(prior, spread, pull, matches) if spread or pull else prior
        if replay is None:
            position = pick(law, self.uniform())
        else:
            kind = Kind.OBSERVED if abs(pull) > laws.FIRM else Kind.LABEL
            row = replay.row((rule, kind, len(shares)), name, key, kind)
            if self._only_replays:
                replay.note_choice(name, row, len(shares))
            old = replay.kept.get(row)
            position = int(old[0]) if old else pick(law, self.uniform())
            if not law[position]:
                self.log_weight = -inf
                return pick(law, self.uniform())
            if old and replay.offer.power is not None and not pull:
                before = flattened(shares, replay.offer.power)
                self.ratio, old = self.ratio + log(before[position]) - old[1], None
                if self.uniform() * before[position] > law[position]:
                    position = pick(surplus(before, law), self.uniform())
            self._record(row, position, log(law[position]), old)
        if law is not prior:
            self.log_weight += log(prior[position] / law[position])
        if prior is not shares:
            cooler = flattened(shares, steering.cooler)
            self.chill += laws.CHILL * log(cooler[position] / prior[position])
        if spread and steering.surveys:
            plain = laws.steered_shares(prior, 0.0, pull, matches)
            self._add_spread(rule, log(plain[position] / law[position]))
        return position

    def pull(self, name: Name, key: Term, wanted: Term) -> float | None:
        """None if the call asks for nothing."""
        if type(wanted) is Var or (type(wanted) is tuple and not is_ground(wanted)):
            return None
        rule: Any = name[0]
        return max(self.steering.pull(rule, wanted, key), 0.0)

    def value(self, name: Name, key: Term, law: Law, wanted: Term) -> Term:
        """Of a distribution that is not a list."""
        distribution, pull = law[0], self.pull(name, key, wanted)
        drawn = single.draw(*law, self.generator)
        if pull is None or not (pull or self.listener):
            return self._free(name, key, law, drawn)
        width = len(list_items(drawn)) if distribution.is_vector else 1
        dimensions = distribution.dimensions(width) if distribution.continuous else 0
        return self._observed(
            name, key, drawn, wanted, pull, dimensions, lambda x: single.log_density(*law, x)
        )

    def user_value(self, name: Name, key: Term, user: UserDistribution, wanted: Term) -> Term:
        drawn, pull = user.draw(), self.pull(name, key, wanted)
        weighs = pull is not None and (pull > 0 or self.listener is not None)
        if weighs and (user.continuous or user.has_density):
            dimensions = len(_items(wanted)) * user.continuous
            return self._observed(name, key, drawn, wanted, pull or 0, dimensions, user.log_density)
        if replay := self.replay:  # under its full name, so that its law cannot have changed
            row = replay.addresses.row(name, Kind.LABEL)
            position = int(replay.kept[row][0]) if row in replay.kept else self._store(drawn)
            replay.write(row, position, 0.0)
            return copy(replay.addresses.terms[position])
        return drawn

    def listed(
        self, name: Name, key: Term, terms: list[Term], shares: list[float], wanted: Term
    ) -> int:
        """A position in a list of terms, whose shares add up to 1."""
        if self._only_replays:
            return self.head(name, key, shares, 0)
        pull = self.pull(name, key, wanted)
        is_asked = pull is not None and (pull or self.listener)
        matches = [unifiable(term, wanted) for term in terms] if is_asked else []
        position = self._position(name, key, shares, pull or 0.0, matches)
        if self.listener and any(matches):
            mass = sum(share for share, match in zip(shares, matches, strict=True) if match)
            self.listener(matches[position], min(mass, 1.0))
        return position

    def _free(self, name: Name, key: Term, law: Law, drawn: Term) -> Term:
        rule: Any = name[0]
        if law[0].shares:
            return self._position(name, key, law[0].shares(*law[1]), 0.0, ())
        power, replay, spread = self.steering.power, self.replay, self._spread(rule)
        if power == 1 and not (spread or replay):
            return drawn
        flat = Flattening(
            FLOATS,
            law,
            lambda wide: single.draw(*wide, self.generator),
            lambda wide, x: single.log_density(*wide, x),
        )
        spread *= flat.widens
        value = flat.value(laws.WIDE if spread and self.uniform() < spread else power, drawn)
        if replay:
            kind, width = kind_of(*law), len(_items(drawn))
            row = replay.row((rule, kind, law[0].name, width), name, key, kind, width)
            frame = frame_of(FLOATS, law, kind) if kind >= Kind.REAL else None
            if old := replay.kept.get(row):
                value = self._kept(replay, row, old, law, kind, width, frame)
                if replay.offer.power is not None and flat.stretches:
                    self.ratio += flat.log_density(replay.offer.power, value) - old[1]
                    value, old = flat.moved(value, replay.offer.power, power), None
        log_prior = log_law = flat.log_density(power, value) if flat.admits(value) else -inf
        if not isfinite(log_prior):
            # The world is lost, but must run on with a value that raises no error.
            self.log_weight = -inf
            return drawn
        if power < 1:
            self.chill += laws.CHILL * (flat.log_density(self.steering.cooler, value) - log_prior)
        if spread:
            gain = flat.log_density(laws.WIDE, value) + log(spread) - log_prior - log1p(-spread)
            log_law = log_prior + log1p(-spread) + FLOATS.softplus(max(gain, -1e3))
            self.log_weight += log_prior - log_law
            self._add_spread(rule, log_prior - log_law)
        if replay:
            first, *others = _items(value)
            self._record(row, first, log_law, old, frame)
            for item, other in enumerate(others, 1):
                replay.write(row + item, other, 0.0)
        return value

    def _kept(
        self,
        replay: Replay,
        row: int,
        old: list[float],
        law: Law,
        kind: Kind,
        width: int,
        frame: Frame | None,
    ) -> Term:
        if law[0].is_vector:
            rows = range(row, row + width)
            items, shifts = [replay.read(r)[0] for r in rows], [replay.shift(r) for r in rows]
            items, log_jacobian = moved_vector(FLOATS, kind, items, shifts)
            self.ratio += log_jacobian
            return make_list(items if frame else [int(item) for item in items])
        shift = replay.shift(row)
        if frame is None:
            return int(old[0] + shift)
        carried = replay.carries and not shift
        value, log_jacobian = moved(FLOATS, kind, old[0], shift, carried, Frame(*old[2:]), frame)
        self.ratio += log_jacobian
        return float(value)

    def _observed(
        self,
        name: Name,
        key: Term,
        drawn: Term,
        wanted: Term,
        pull: float,
        dimensions: int,
        log_density: Callable[[Term], float],
    ) -> Term:
        """A value that is mostly forced to the one asked for. A mass has no dimensions."""
        log_prior, replay, value = log_density(wanted), self.replay, drawn
        possible = log_prior > -inf
        hit = possible and self.uniform() < pull
        if replay:
            row = replay.row((name[0], Kind.OBSERVED), name, key, Kind.OBSERVED)
            if old := replay.kept.get(row):
                hit = old[0] == FORCED
                value = drawn if hit else copy(replay.addresses.terms[int(old[0])])
        hit = hit or (possible and not dimensions and unifiable(value, wanted))
        prior = 0.0 if dimensions else exp(log_prior)
        log_miss = log1p(-pull) * possible
        if not hit:
            log_law = log_miss + log_density(value) if replay else 0.0
            self.log_weight -= log_miss if log_law > -inf else inf
        else:
            log_law = FLOATS.log(laws.proposed_chance(prior, pull))
            self.log_weight += log_prior - log_law if possible else -inf
            if dimensions:
                self.log_weight -= sum(log(abs(self.slopes.of(x))) for x in _items(wanted))
                self.order += dimensions
        if self.log_weight == -inf:
            return drawn
        if replay:
            stored = FORCED if hit else old[0] if old else self._store(value)
            self._record(row, stored, log_law, old)
        if self.listener and possible:
            self.listener(hit, prior)
        return copy(wanted) if hit else value

    def _store(self, term: Term) -> int:
        assert self.replay is not None
        self.replay.addresses.terms.append(copy(term))
        return len(self.replay.addresses.terms) - 1

    def _record(
        self,
        row: int,
        value: float,
        log_law: float,
        old: list[float] | None,
        frame: Frame | None = None,
    ) -> None:
        assert self.replay is not None
        if old:
            self.ratio += log_law - old[1]
        self.replay.write(row, value, log_law, frame)

    def _add_spread(self, rule: int, log_weight: float) -> None:
        self.by_spreads[rule] = self.by_spreads.get(rule, 0.0) + log_weight


def _items(value: Term) -> list[Term]:
    return list_items(value) if is_compound(value, CONS, 2) else [value]
