"""Operator tables, starting from SWI-Prolog 9's."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

TYPES = ("xfx", "xfy", "yfx", "fy", "fx", "xf", "yf")

_STANDARD = (
    (1200, "xfx", ":- --> =>"),
    (1200, "fx", ":- ?-"),
    (1150, "fx", "dynamic discontiguous initialization meta_predicate module_transparent"),
    (1150, "fx", "multifile public table thread_initialization thread_local volatile"),
    (1105, "xfy", "|"),
    (1100, "xfy", ";"),
    (1050, "xfy", "-> *->"),
    (1000, "xfy", ","),
    (900, "fy", "\\+"),
    (800, "xfx", ":="),
    (700, "xfx", "< = =.. =@= \\=@= =:= =< == =\\= > >= @< @=< @> @>= \\= \\== as is >:< :<"),
    (600, "xfy", ":"),
    (500, "yfx", "+ - /\\ \\/"),
    (400, "yfx", "* / // mod rdiv << >> rem div xor"),
    (200, "xfx", "**"),
    (200, "xfy", "^"),
    (200, "fy", "- + \\"),
    (1, "fx", "$"),
)


class Operators:
    """The operators in force.

    Each table maps a name to its priority and the highest priority allowed for each operand.
    """

    __slots__ = ("infix", "postfix", "prefix")

    def __init__(self, *, standard: bool = True) -> None:
        self.prefix: dict[str, tuple[int, int]] = {}
        self.infix: dict[str, tuple[int, int, int]] = {}
        self.postfix: dict[str, tuple[int, int]] = {}
        if standard:
            self.add_all(_STANDARD)

    def add(self, priority: int, kind: str, name: str) -> None:
        """Declare an operator, or remove it if the priority is 0."""
        left = priority - (kind[0] == "x")
        right = priority - (kind[-1] == "x")
        if len(kind) == 3:
            self.infix[name] = (priority, left, right)
            if not priority:
                del self.infix[name]
            return
        table, operand = (self.prefix, right) if kind[0] == "f" else (self.postfix, left)
        table[name] = (priority, operand)
        if not priority:
            del table[name]

    def add_all(self, rows: Iterable[tuple[int, str, str]]) -> Operators:
        """Declare rows of priority, type and names separated by spaces."""
        for priority, kind, names in rows:
            for name in names.split():
                self.add(priority, kind, name)
        return self

    def copy(self) -> Operators:
        other = Operators(standard=False)
        other.prefix.update(self.prefix)
        other.infix.update(self.infix)
        other.postfix.update(self.postfix)
        return other

    def __contains__(self, name: str) -> bool:
        return name in self.infix or name in self.prefix or name in self.postfix

    def __iter__(self) -> Iterator[tuple[int, str, str]]:
        """Every operator as its priority, type and name."""
        for name, (priority, right) in self.prefix.items():
            yield priority, "f" + "xy"[right == priority], name
        for name, (priority, left, right) in self.infix.items():
            yield priority, "xy"[left == priority] + "f" + "xy"[right == priority], name
        for name, (priority, left) in self.postfix.items():
            yield priority, "xy"[left == priority] + "f", name


# The default for readers and writers that are given no table. Never change it: copy it.
STANDARD = Operators()
