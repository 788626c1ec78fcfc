"""Changing and reading the learners' settings, under each library's names."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ...prolog.registry import builtin, generator
from ...terms.term import Term, make_list
from .. import settings

if TYPE_CHECKING:
    from ..machine import LearningMachine


def change(machine: "LearningMachine", name: str, value: Term) -> bool:
    """Change a setting of learning, such as `neg_ex`, `max_var`, `smoothing` or `restarts`."""
    settings.change(machine, name, value)
    return True


def current(machine: "LearningMachine", _name: Term, _value: Term) -> Iterable[tuple[str, Term]]:
    """A setting of learning, and its value."""
    return list(settings.Settings(machine).values.items())


def sample(machine: "LearningMachine", count: int, items: list[Term]) -> tuple[Term, Term]:
    """Sampled holds Count of the Items, taken at random, and Rest the others."""
    picked = set(machine.randomness.generator.sample(range(len(items)), min(count, len(items))))
    sampled = [item for position, item in enumerate(items) if position in picked]
    rest = [item for position, item in enumerate(items) if position not in picked]
    return make_list(sampled), make_list(rest)


for _library in ("sc", "lm", "lift", "learning"):
    builtin(f"set_{_library}(+Name:atom, +Value) is det, changes")(change)
    generator(f"setting_{_library}(?Name, ?Value) is nondet, looks")(current)
for _name in ("sample", "sample_lift"):
    builtin(f"{_name}(+Count:nonneg, +Items:list, -Sampled, -Rest) is det, draws")(sample)
