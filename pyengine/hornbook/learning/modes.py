"""Mode declarations, in Progol's style: the shapes that a rule's head and goals may have."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ..prolog.database import Key
from ..terms.errors import explained
from ..terms.term import Term, Var, deref, indicator, list_items, new_var
from ..terms.walk import copy, variant_key
from ..terms.writer import format_term
from .keyed import declarations

if TYPE_CHECKING:
    from ..prolog.machine import Machine

INPUT, OUTPUT, CONSTANT = "+", "-", "#"
_KINDS = {"+": INPUT, "-": OUTPUT, "#": CONSTANT, "-#": CONSTANT}


class Slot(NamedTuple):
    kind: str
    type: Hashable


@dataclass(frozen=True, eq=False, repr=False)
class Mode:
    """`schema` has a variable, one of `places`, for each slot."""

    schema: Term
    places: tuple[Var, ...]
    slots: tuple[Slot, ...]

    @classmethod
    def read(cls, declared: Term) -> "Mode":
        found: dict[Var, Slot] = {}

        def opened(term: Term) -> Term:
            term = deref(term)
            if type(term) is not tuple:
                return term
            if len(term) == 2 and term[0] in _KINDS:
                inner = deref(term[1])
                is_constant = indicator(inner) == ("#", 1)  # as `- #type` is read
                kind, name = (CONSTANT, inner[1]) if is_constant else (_KINDS[term[0]], inner)
                found[place := new_var()] = Slot(kind, variant_key(name))
                return place
            return (term[0], *[opened(part) for part in term[1:]])

        if type(declared) not in (str, tuple):
            message = f"A mode declaration needs an atom, not {format_term(declared)}."
            raise explained(("type_error", "callable", declared), message)
        if type(declared) is tuple:
            declared = (declared[0], *[opened(part) for part in declared[1:]])
        return cls(declared, tuple(found), tuple(found.values()))

    @property
    def key(self) -> Key:
        return indicator(self.schema)

    def atom(self, arguments: Sequence[Term]) -> Term:
        return copy(self.schema, dict(zip(self.places, arguments, strict=True)))


def head_modes(machine: "Machine") -> list[Mode]:
    """Each schema of a `modeh/4` counts as a head of its own."""
    schemas = [fact[2] for fact in declarations(machine, "modeh", 2)]
    schemas += [each for fact in declarations(machine, "modeh", 4) for each in list_items(fact[2])]
    return _distinct(schemas)


def body_modes(machine: "Machine") -> list[Mode]:
    return _distinct([fact[2] for fact in declarations(machine, "modeb", 2)])


def _distinct(schemas: list[Term]) -> list[Mode]:
    return [Mode.read(schema) for schema in {variant_key(s): s for s in schemas}.values()]
