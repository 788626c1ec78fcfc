"""Giving a random variable its value in a single world."""

from __future__ import annotations

from math import exp, inf, log, log1p
from typing import TYPE_CHECKING, Any

from ...model.distributions import read, single
from ...model.distributions.counts import ABOVE
from ...model.distributions.user import UserDistribution
from ...model.rules import remainder
from ...prolog.arithmetic import evaluate
from ...terms.errors import PrologError
from ...terms.term import CONS, Term, Var, deref, is_compound, list_items
from ...terms.unify import unifiable
from ...terms.walk import copy, is_ground
from ..proposal import proposed_chance
from ..sets import Position
from .names import Name, parts_of
from .world import Meaning, World

if TYPE_CHECKING:
    from ..machine import WorldsMachine

UNDRAWN = object()


def new_head(
    machine: WorldsMachine, world: World, name: Name, key: Term, probabilities: Term, index: int
) -> int:
    """The head that a choice selects, in a world that has not made it yet."""
    rule: Any = name[0]
    pull = world.pull(rule, index, key) if world.pull else 0.0
    if world.inherited and not pull and (chosen := world.inherited.get(name)) is not None:
        return int(chosen)
    if world.rules is None:
        world.rules = machine.model.rules
        world.uniform = machine.randomness.generator.random
    shares = world.rules[rule].probabilities or world.rules[rule].check(
        [p if type(p) is float else evaluate(p) for p in list_items(probabilities)]
    )
    if pull or world.listener:
        return _pulled_head(world, name, shares, index, pull)
    return 0 if (point := world.uniform()) < shares[0] else _head(shares, point)


def _head(shares: tuple[float, ...], point: float) -> int:
    index = 0
    for share in shares:
        point -= share
        if point < 0:
            return index
        index += 1
    return index if sum(shares) < 0.999 or remainder(shares) else shares.index(max(shares))


def _pulled_head(
    world: World, name: Name, shares: tuple[float, ...], wanted: int, pull: float
) -> int:
    if pull:
        world.pulled.append(name)
    prior = shares[wanted]
    if not 0 < prior < 1:
        return _head(shares, world.uniform())
    proposed = proposed_chance(prior, pull)
    hit = world.uniform() < proposed
    if world.listener:
        world.listener(hit, prior)
    if hit:
        world.log_weight += log(prior / proposed)
        return wanted
    world.log_weight += log1p(-prior) - log1p(-proposed)
    others = (*shares[:wanted], 0.0, *shares[wanted + 1 :], remainder(shares))
    return min(_head(others, world.uniform() * sum(others)), len(shares))


def new_value(
    machine: WorldsMachine, world: World, name: Name, key: Term, distribution: Term, value: Term
) -> Term | None:
    """The value of a variable, in a world that has not drawn it yet."""
    rule: Any = name[0]
    pull = None
    if world.pull and type(value) is not Var and (type(value) is not tuple or is_ground(value)):
        pull = max(world.pull(rule, value, key), 0.0)
    if pull:
        world.pulled.append(name)
    elif world.inherited and (drawn := world.inherited.get(name, UNDRAWN)) is not UNDRAWN:
        return drawn
    try:
        return _new_value(machine, world, rule, distribution, value, pull)
    except PrologError as error:
        error.place = error.place or machine.model.rules[rule].place
        raise


def term_at(world: World, rule: int, distribution: Term, position: Position) -> Term:
    """The term that a batch drew by its place in a list."""
    return copy(_read(world, rule, distribution)[1][0][position])


def _new_value(
    machine: WorldsMachine, world: World, rule: int, term: Term, wanted: Term, pull: float | None
) -> Term | None:
    weighs = pull is not None and (pull > 0 or world.listener is not None)
    if term[0] == "user":
        user = UserDistribution(machine, term[1])
        drawn = user.draw()
        if not weighs or not ((continuous := user.continuous) or user.has_density):
            return drawn
        log_prior = user.log_density(wanted)
    else:
        distribution, parameters, stray = _read(world, rule, term)
        if stray:
            world.strays[rule, stray] += 1
            if stray == ABOVE:
                return None
        drawn = single.draw(distribution, parameters, world.generator or numpy_generator(machine))
        if type(drawn) is tuple or type(drawn) is Var:
            drawn = copy(drawn)
        if not weighs:
            return drawn
        continuous = distribution.continuous
        log_prior = single.log_density(distribution, parameters, wanted)
    if log_prior == -inf:
        return drawn
    assert pull is not None
    forced = machine.randomness.generator.random() < pull
    hit = forced or (not continuous and unifiable(drawn, wanted))
    prior = 0.0 if continuous else exp(log_prior)
    if not hit:
        world.log_weight -= log1p(-pull)
    elif continuous:
        world.log_weight += log_prior - log(pull * abs(_slope(machine, wanted)))
        world.order += _dimensions(term, wanted)
    elif pull:
        world.log_weight += log_prior - log(proposed_chance(prior, pull))
    if world.listener:
        world.listener(hit, prior)
    return copy(wanted) if hit else drawn


def _slope(machine: WorldsMachine, value: Term) -> float:
    slopes = machine.slopes
    slope = 1.0
    for part in list_items(value) if type(value) is tuple and value[0] == CONS else [value]:
        slope *= slopes.of(part)
    return slope


def _dimensions(distribution: Term, value: Term) -> int:
    if type(value) is not tuple or value[0] != CONS:
        return 1
    return len(list_items(value)) - int(distribution[0] == "dirichlet")


def _read(world: World, rule: int, term: Term) -> Meaning:
    last, meaning = world.constants.get(rule, (None, None))
    if term is last and meaning:
        return meaning
    listed = deref(term[1]) if type(term) is tuple and len(term) == 2 else None
    if is_compound(listed, CONS, 2) and (parts := parts_of(listed)):
        # A clause may build its list of outcomes anew for each draw.
        last_parts, meaning = world.listed.get(rule, (None, None))
        if meaning is None or (parts, term[0]) != last_parts:
            meaning = _checked(copy(term))
            world.listed[rule] = (parts, term[0]), meaning
        return meaning
    meaning = _checked(term)
    world.constants[rule] = term, meaning if term is last and copy(term) is term else None
    return meaning


def _checked(term: Term) -> Meaning:
    distribution, parameters = read(deref(term), evaluate)
    return distribution, parameters, single.check(distribution, parameters)


def numpy_generator(machine: WorldsMachine) -> Any:
    """A new NumPy generator, seeded from the machine's own."""
    import numpy as np

    return np.random.default_rng(machine.randomness.generator.getrandbits(128))
