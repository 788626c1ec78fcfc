"""library(random), on the machine's seeded generator."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...terms.errors import domain_error
from ...terms.term import Term, deref, is_compound, make_list
from ...terms.walk import variant_key
from ..arithmetic import evaluate
from ..registry import builtin, wrong_type
from .inspection import require_room

if TYPE_CHECKING:
    from ..machine import Machine


@builtin("set_random(+Option) is det, draws, changes")
def set_random(machine: Machine, option: Term) -> bool:
    """`seed(N)` makes later random numbers and samples repeatable; `seed(random)` ends that."""
    if type(option) is not tuple or len(option) != 2:
        raise wrong_type("random_option", option)
    if not is_compound(option, "seed", 1):
        raise domain_error("random_option", option)
    seed = deref(option[1])
    if type(seed) is not int:
        seed = None if type(seed) is str and seed == "random" else repr(variant_key(seed))
    machine.randomness.seed(seed)
    return True


@builtin("random(-Float) is semidet, draws")
def random(machine: Machine) -> float:
    """Float is a random number between 0 and 1, and equal to neither."""
    draw = machine.randomness.generator.random
    while not (value := draw()):
        pass
    return value


@builtin("random(+Low:number, +High:number, -Number) is semidet, draws")
def random_in_range(machine: Machine, low: float, high: float) -> float:
    """Number is random, at least Low and below High. It is an integer if they both are."""
    if not isinstance(low, int) or not isinstance(high, int):
        return float(evaluate(("+", low, ("*", ("-", high, low), random(machine)))))
    if high <= low:
        raise domain_error("not_less_than_one", high - low)
    return machine.randomness.generator.randrange(low, high)


@builtin("random_between(+Low:int, +High:int, -Integer) is semidet, draws")
def random_between(machine: Machine, low: int, high: int) -> int | None:
    """Integer is a random integer from Low to High. Fails if High is below Low."""
    return machine.randomness.generator.randint(low, high) if low <= high else None


@builtin("random_member(-Element, +List:list) is semidet, draws")
def random_member(machine: Machine, items: list[Term]) -> Term:
    """Element is a random element of List. Fails if List is empty."""
    return machine.randomness.generator.choice(items) if items else None


@builtin("$shuffle(+List:list, -Shuffled) is semidet, draws")
def shuffle(machine: Machine, items: list[Term]) -> Term:
    machine.randomness.generator.shuffle(items)
    return make_list(items)


@builtin("randseq(+Count:nonneg, +Max:int, -List) is semidet, draws")
def randseq(machine: Machine, count: int, largest: int) -> Term:
    """List has Count different random integers from 1 to Max, in random order."""
    if count > largest:
        return None
    require_room(count)
    generator = machine.randomness.generator
    # A shuffle that stores only the positions it has moved, since Max may be huge.
    moved: dict[int, int] = {}
    chosen = []
    for last in range(largest, largest - count, -1):
        position = generator.randint(1, last)
        chosen.append(moved.get(position, position))
        moved[position] = moved.get(last, last)
    return make_list(chosen)
