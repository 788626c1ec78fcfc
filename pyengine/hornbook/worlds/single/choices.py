"""The builtins through which compiled code asks for a random variable."""

from ...model.rules import FRESH
from ...prolog.machine import Machine
from ...prolog.registry import builtin
from ...terms.term import Term
from ...terms.unify import unify
from ..sets import Position
from .drawing import UNDRAWN, new_head, new_value, term_at
from .names import name_of
from .world import World


@builtin("'$choose'(+Rule, +Key, +Probabilities, +Index)")
def choose(machine: Machine, rule: int, key: Term, probabilities: Term, index: int) -> bool:
    """True if the current world selects this head of this rule."""
    world = machine.state(World)
    name = (rule, key) if type(key) is str else name_of(machine, rule, key)
    chosen = world.values.get(name)
    if chosen is None:
        chosen = world.values[name] = new_head(machine, world, name, key, probabilities, index)
    return bool(chosen == index)


@builtin("'$draw'(+Rule, +Key, +Distribution, ?Value)")
def draw(machine: Machine, rule: int, key: Term, distribution: Term, value: Term) -> bool:
    """Unify Value with what this rule draws in the current world."""
    world = machine.state(World)
    is_fresh = type(key) is str and key == FRESH
    name = (rule,) if is_fresh else name_of(machine, rule, key)
    drawn = world.values.get(name, UNDRAWN)
    if drawn is UNDRAWN:
        drawn = new_value(machine, world, name, key, distribution, value)
        if not is_fresh:
            world.values[name] = drawn
    elif type(drawn) is Position:  # the world was begun in a batch
        drawn = world.values[name] = term_at(world, rule, distribution, drawn)
    return drawn is not None and unify(value, drawn)
