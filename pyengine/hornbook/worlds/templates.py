"""Building a clause's terms from its variables.

Variables, constants and subterms each have a slot in one list, so a compound is made by a single
`itemgetter` call and no depth of nesting needs recursion.
"""

from collections.abc import Callable
from operator import itemgetter

from ..terms.term import Compound, Term, Var, deref


class Template:
    __slots__ = ("code", "slot")

    def __init__(self, slot: int, code: list[tuple[int, Callable[[list[Term]], Term]]]) -> None:
        self.slot = slot
        self.code = code

    def build(self, slots: list[Term]) -> Term:
        for slot, make in self.code:
            slots[slot] = make(slots)
        return slots[self.slot]


class Layout:
    """The slots of one clause. A goal that is called as it stands renames nothing."""

    def __init__(self, renames: bool) -> None:
        self.renames = renames
        self.slots: list[Term] = []  # constants in place, and None for the rest
        self.variables: dict[Var, int] = {}

    def _add(self, value: Term) -> int:
        self.slots.append(value)
        return len(self.slots) - 1

    def variable(self, var: Var) -> int:
        if var not in self.variables:
            self.variables[var] = self._add(None)
        return self.variables[var]

    def template(self, term: Term) -> Template:
        if not self.renames:
            return Template(self._add(term), [])
        root = (None, term)
        compounds: list[Compound] = [root]
        for compound in compounds:
            compounds += [part for arg in compound if type(part := deref(arg)) is tuple]
        built: dict[int, int] = {}  # by identity, the slots of the compounds that hold variables
        code: list[tuple[int, Callable[[list[Term]], Term]]] = []

        def slot_of(part: Term) -> int:
            if type(part) is Var:
                return self.variable(part)
            return built[id(part)] if id(part) in built else self._add(part)

        for compound in compounds[:0:-1]:
            parts = [deref(arg) for arg in compound]
            if id(compound) not in built and any(type(p) is Var or id(p) in built for p in parts):
                make = itemgetter(*[slot_of(part) for part in parts])
                built[id(compound)] = self._add(None)
                code.append((built[id(compound)], make))
        return Template(slot_of(deref(term)), code)
