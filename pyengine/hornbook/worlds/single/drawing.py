"""Giving a random variable its value in a single world."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ...model.distributions import Support, read, single
from ...model.distributions.counts import ABOVE
from ...model.distributions.finite import pick
from ...model.distributions.user import UserDistribution
from ...model.rules import remainder
from ...prolog.arithmetic import evaluate
from ...terms.errors import PrologError
from ...terms.term import CONS, Term, Var, deref, list_items
from ...terms.walk import copy, variant_key
from ..naming import Name
from ..sets import Position
from .world import Meaning, World

if TYPE_CHECKING:
    import numpy as np

    from ..machine import WorldsMachine

UNDRAWN = object()


def new_head(
    machine: WorldsMachine, world: World, name: Name, key: Term, probabilities: Term, index: int
) -> int:
    """The head that a choice selects, in a world that has not made it yet."""
    rule = machine.model.rules[name[0]]  # type: ignore[call-overload]
    if rule.probabilities:
        shares = rule.shares
    else:
        given = [p if type(p) is float else evaluate(p) for p in list_items(probabilities)]
        heads = rule.check(given)
        shares = (*heads, remainder(heads))
    if world.guide:
        return world.guide.head(name, key, shares, index)
    chosen = pick(shares, machine.randomness.generator.random())
    if world.census:
        world.census.offer(rule.id, shares)
        world.census.note(rule.id, [chosen])
    return chosen


def new_value(
    machine: WorldsMachine, world: World, name: Name, key: Term, distribution: Term, value: Term
) -> Term | None:
    """The value of a variable, in a world that has not drawn it yet."""
    rule: Any = name[0]
    try:
        if distribution[0] == "user":
            user = UserDistribution(machine, distribution[1])
            return world.guide.user_value(name, key, user, value) if world.guide else user.draw()
        declared, parameters, stray = _read(world, rule, distribution)
        if stray:
            world.strays[rule, stray] += 1
            if stray == ABOVE:
                return None
        if declared.support is Support.FINITE:
            terms, shares = parameters
            if world.guide:
                position = world.guide.listed(name, key, terms, shares, value)
            else:
                position = pick(shares, machine.randomness.generator.random())
                if world.census:
                    world.census.offer(rule, shares, terms)
                    world.census.note(rule, [position])
            drawn = terms[position]
            return copy(drawn) if type(drawn) is tuple or type(drawn) is Var else drawn
        if world.guide:
            return world.guide.value(name, key, (declared, parameters), value)
        return single.draw(declared, parameters, world.generator or numpy_generator(machine))
    except PrologError as error:
        error.place = error.place or machine.model.rules[rule].place
        raise


def term_at(world: World, rule: int, distribution: Term, position: Position) -> Term:
    """The term that a batch drew by its place in a list."""
    return copy(_read(world, rule, distribution)[1][0][position])


def _read(world: World, rule: int, term: Term) -> Meaning:
    last, meaning = world.constants.get(rule, (None, None))
    if term is last and meaning:
        return meaning
    listed = deref(term[1]) if type(term) is tuple and len(term) == 2 else None
    if type(listed) is tuple and listed[0] == CONS and (parts := _items(listed)):
        # A clause may build its list of outcomes anew for each draw.
        last_parts, meaning = world.listed.get(rule, (None, None))
        if meaning is None or (parts, term[0]) != last_parts:
            meaning = _checked(copy(term))
            world.listed[rule] = (parts, term[0]), meaning
    else:
        meaning = _checked(term)
    world.constants[rule] = term, meaning if term is last and copy(term) is term else None
    return meaning


def _items(listed: Term) -> object:
    """What tells a ground list from every other; None if it is not ground."""
    items = []
    while type(listed) is tuple and listed[0] == CONS:
        _, item, rest = listed
        if type(item) is not int and type(item) is not str:
            break
        items.append(item)
        listed = rest
    if type(listed) is str:
        return (*items, listed)
    unbound: dict[Var, int] = {}
    key = variant_key(listed, unbound)
    return None if unbound else (items, key)


def _checked(term: Term) -> Meaning:
    distribution, parameters = read(deref(term), evaluate)
    stray = single.check(distribution, parameters)
    if distribution.support is Support.FINITE:
        total = sum(parameters[1])
        parameters[1] = [max(share, 0.0) / total for share in parameters[1]]
    return distribution, parameters, stray


def numpy_generator(machine: WorldsMachine) -> Any:
    """A new NumPy generator, seeded from the machine's own."""
    return seeded_generator(machine.randomness.generator.getrandbits(128))


def seeded_generator(seed: int) -> np.random.Generator:
    """NumPy's default needs 128-bit products, which make it half as slow again in WebAssembly."""
    import numpy as np

    return np.random.Generator(np.random.SFC64(seed))
