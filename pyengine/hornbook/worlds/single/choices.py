"""The builtins through which compiled code asks for a random variable."""

from ...prolog.registry import builtin
from ...terms.term import Term
from ...terms.unify import unify
from ..machine import WorldsMachine
from ..sets import Position
from .drawing import UNDRAWN, new_head, new_value, term_at


@builtin("'$choose'(+Rule, +Key, +Probabilities, +Index) is semidet, chooses")
def choose(machine: WorldsMachine, rule: int, key: Term, probabilities: Term, index: int) -> bool:
    """True if the current world selects this head of this rule."""
    world = machine.world
    name = (rule, key) if type(key) is str else machine.namer.name(machine, rule, key)
    chosen = world.values.get(name)
    if chosen is None:
        shares = machine.model.rules[rule].probabilities
        if world.is_plain and shares and len(shares) == 1:
            chosen = 0 if machine.randomness.generator.random() < shares[0] else 1
        else:
            chosen = new_head(machine, world, name, key, probabilities, index)
        world.values[name] = chosen
    return chosen == index


@builtin("'$draw'(+Rule, +Key, +Distribution, ?Value) is semidet, chooses")
def draw(machine: WorldsMachine, rule: int, key: Term, distribution: Term, value: Term) -> bool:
    """Unify Value with what this rule draws in the current world."""
    world = machine.world
    name = machine.namer.name(machine, rule, key)
    drawn = world.values.get(name, UNDRAWN)
    if drawn is UNDRAWN:
        drawn = world.values[name] = new_value(machine, world, name, key, distribution, value)
    elif type(drawn) is Position:  # the world was begun in a batch
        drawn = world.values[name] = term_at(world, rule, distribution, drawn)
    return drawn is not None and unify(value, drawn)
