"""The builtins through which compiled code asks for a random variable.

Where a key holds only integers and atoms, the code writes the variable's name out in place.
"""

from functools import partial

from ...model.rules import CHOOSE, DRAW
from ...prolog.compiler.goals import Compute, Goals, Primitive, Site
from ...prolog.compiler.shortcuts import SHORTCUTS
from ...prolog.registry import BUILTINS, builtin
from ...terms.term import NIL, Term, new_var, split_list
from ...terms.unify import unify
from ..machine import WorldsMachine
from ..naming import CELL, Name
from ..sets import Position
from .drawing import UNDRAWN, new_head, new_value, term_at

_MOST_PARTS_IN_PLACE = 12


@builtin("'$choose'(+Rule, +Key, +Probabilities, +Index) is semidet, chooses")
def choose(machine: WorldsMachine, rule: int, key: Term, probabilities: Term, index: int) -> bool:
    """True if the current world selects this head of this rule."""
    return choose_named(machine, (), rule, key, probabilities, index)


@builtin("'$draw'(+Rule, +Key, +Distribution, ?Value) is semidet, chooses")
def draw(machine: WorldsMachine, rule: int, key: Term, distribution: Term, value: Term) -> bool:
    """Unify Value with what this rule draws in the current world."""
    return draw_named(machine, (), rule, key, distribution, value)


@builtin("'$choose'(+Name, +Rule, +Key, +Probabilities, +Index) is semidet, chooses")
def choose_named(
    machine: WorldsMachine, name: Name, rule: int, key: Term, probabilities: Term, index: int
) -> bool:
    """As `'$choose'/4`, given the variable's name or else an empty one."""
    world = machine.world
    name = name or machine.namer.name(machine, rule, key)
    chosen = world.values.get(name)
    if chosen is None:
        shares = machine.model.rules[rule].probabilities
        if world.is_plain and shares and len(shares) == 1:
            chosen = 0 if machine.randomness.generator.random() < shares[0] else 1
        else:
            chosen = new_head(machine, world, name, key, probabilities, index)
        world.values[name] = chosen
    return chosen == index


@builtin("'$draw'(+Name, +Rule, +Key, +Distribution, ?Value) is semidet, chooses")
def draw_named(
    machine: WorldsMachine, name: Name, rule: int, key: Term, distribution: Term, value: Term
) -> bool:
    """As `'$draw'/4`, given the variable's name or else an empty one."""
    world = machine.world
    name = name or machine.namer.name(machine, rule, key)
    drawn = world.values.get(name, UNDRAWN)
    if drawn is UNDRAWN:
        drawn = world.values[name] = new_value(machine, world, name, key, distribution, value)
    elif type(drawn) is Position:  # the world was begun in a batch
        drawn = world.values[name] = term_at(world, rule, distribution, drawn)
    return drawn is not None and unify(value, drawn)


def _named_in_place(asking: str, args: tuple[Term, ...], general: Goals, site: Site) -> Goals:
    rule, (parts, tail) = args[0], split_list(args[1])
    is_short = type(tail) is str and tail == NIL and len(parts) <= _MOST_PARTS_IN_PLACE
    if type(rule) is not int or not is_short or tuple in map(type, parts):
        return general
    holes = [f"{{{position}}}" for position in range(1, len(parts) + 1)]
    template = f"({{0}}, {''.join(f'{CELL}, {hole}, ' for hole in holes)}{NIL!r})"
    if holes:
        template += f" if {' and '.join(f'type({hole}) in SIMPLE' for hole in holes)} else ()"
    name = new_var()
    return (
        Compute((name, rule, *parts), site, template=template, kind=tuple),
        Primitive((name, *args), site, builtin=BUILTINS[asking, 5]),
    )


SHORTCUTS.update({(name, 4): partial(_named_in_place, name) for name in (CHOOSE, DRAW)})
