"""The text of a term in each of Prolog's styles: with options, canonical, and as a listing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from itertools import count
from typing import TYPE_CHECKING

from ..terms.errors import domain_error, type_error
from ..terms.operators import Operators
from ..terms.spelling import is_variable_name
from ..terms.term import Term, Var, deref, indicator, is_compound, list_items, operands
from ..terms.unify import mark, undo
from ..terms.walk import is_cyclic
from ..terms.writer import format_term, variable_name
from .bodies import goal_positions
from .options import Options
from .streams import captured

if TYPE_CHECKING:
    from .machine import Machine

_INDENT = 4
_BRANCHES = (";", "->", "*->")


def text_with_options(machine: Machine, term: Term, options: Options) -> str:
    """What `write_term/2` writes."""
    portray = options.flag("portray")
    priority = options.integer("priority", 1200)
    if not 0 <= priority <= 1200:
        raise domain_error("operator_priority", priority)
    text = format_term(
        term,
        machine.operators,
        quoted=options.flag("quoted"),
        numbervars=options.flag("numbervars", portray),
        ignore_ops=options.flag("ignore_ops"),
        spacing=options.choice("spacing", "standard", "next_argument") == "next_argument",
        priority=priority,
        max_depth=max(options.integer("max_depth", 0), 0),
        names=_given_names(options.get("variable_names", "[]")),
        portray=_portray_hook(machine) if portray else None,
    )
    newline = options.flag("nl")
    if options.flag("fullstop"):
        return _with_full_stop(text) + ("\n" if newline else " ")
    return text + "\n" * newline


def printed_text(machine: Machine, term: Term) -> str:
    """What `print/1` writes: as `writeq/1`, except where the program's `portray/1` steps in."""
    return format_term(term, machine.operators, quoted=True, portray=_portray_hook(machine))


def canonical_text(term: Term) -> str:
    return format_term(term, quoted=True, ignore_ops=True, numbervars=False, names=_letters(term))


def _portray_hook(machine: Machine) -> Callable[[Term], str | None] | None:
    def portray(term: Term) -> str | None:
        start = mark()
        with captured(machine) as buffer:
            portrayed = machine.once(("portray", term))
        undo(start)
        return buffer.getvalue() if portrayed else None

    return portray if ("portray", 1) in machine.predicates else None


def _given_names(bindings: Term) -> dict[Var, str]:
    names: dict[Var, str] = {}
    for binding in list_items(bindings):
        if not is_compound(binding, "=", 2):
            raise type_error("variable_assignment", binding)
        name, var = deref(binding[1]), deref(binding[2])
        if type(name) is not str:
            raise type_error("atom", name)
        if not is_variable_name(name):
            raise domain_error("variable_name", name)
        if type(var) is Var:
            names.setdefault(var, name)
    return names


def _letters(term: Term, given: Mapping[Var, str] | None = None) -> dict[Var, str]:
    """A, B, ... for the variables that have no given name, and `_` for those that appear once."""
    if is_cyclic(term):
        return {}
    uses: Counter[Var] = Counter()
    pending = [term]
    while pending:
        term = deref(pending.pop())
        if type(term) is tuple:
            pending += term[:0:-1]
        elif type(term) is Var:
            uses[term] += 1
    given = given or {}
    taken = set(given.values())
    free = (name for name in map(variable_name, count()) if name not in taken)
    return {var: given.get(var) or ("_" if n == 1 else next(free)) for var, n in uses.items()}


def _with_full_stop(text: str) -> str:
    return text + (" ." if text.endswith(tuple("#$&*+-./:<=>?@^~\\")) else ".")


def clause_text(clause: Term, operators: Operators, names: Mapping[Var, str] | None = None) -> str:
    """A clause laid out as in a listing, with its full stop and line end."""
    clause = deref(clause)
    layout = _Layout(operators, _letters(clause, names))
    name, arity = indicator(clause)
    if is_cyclic(clause):
        text = layout.term(clause, 1200)
    elif name == ":-" and arity == 1:
        text = ":- " + layout.body(clause[1], 3)
    elif name in (":-", "-->", "=>") and arity == 2:
        text = layout.term(clause[1], 1199)
        if name != ":-" or indicator(deref(clause[2])) != ("true", 0):
            text += f" {name}\n{' ' * _INDENT}{layout.body(clause[2], _INDENT)}"
    else:
        text = layout.term(clause, 1200)
    return _with_full_stop(text) + "\n"


class _Layout:
    """Lays out goals. Each method's text starts at the column that it is given."""

    def __init__(self, operators: Operators, names: dict[Var, str]) -> None:
        self.operators = operators
        self.names = names

    def term(self, term: Term, priority: int = 999) -> str:
        return format_term(
            term, self.operators, quoted=True, spacing=True, priority=priority, names=self.names
        )

    def body(self, body: Term, column: int) -> str:
        lines = []
        for goal in operands(body, ","):
            lines.append(self.goal(goal, column))
        return f",\n{' ' * column}".join(lines)

    def goal(self, goal: Term, column: int) -> str:
        if is_compound(goal, ",", 2):
            return f"( {self.body(goal, column + 2)}\n{' ' * column})"
        if _branches(goal):
            return f"(   {self.branches(goal, column)}\n{' ' * column})"
        if is_compound(goal, "\\+", 1):
            return "\\+ " + self.goal(deref(goal[1]), column + 3)
        if is_compound(goal, "{}", 1) and is_compound(deref(goal[1]), ",", 2):
            return f"{{ {self.body(goal[1], column + 2)}\n{' ' * column}}}"
        positions = goal_positions(goal)
        if not any(_is_control(deref(goal[at])) for at in positions) or goal[0] in self.operators:
            return self.term(goal)
        column += len(goal[0]) + 1
        args = []
        for at in range(1, len(goal)):
            args.append(
                self.goal(deref(goal[at]), column) if at in positions else self.term(goal[at])
            )
        return f"{goal[0]}(" + f",\n{' ' * column}".join(args) + ")"

    def branches(self, goal: Term, column: int) -> str:
        margin, inner = "\n" + " " * column, column + _INDENT
        parts = []
        while True:
            more = is_compound(goal, ";", 2)
            branch = deref(goal[1]) if more else goal
            if _branches(branch) and branch[0] != ";":
                condition, action = self.body(branch[1], inner), self.body(branch[2], inner)
                parts.append(f"{condition}{margin}{branch[0]:4}{action}")
            else:
                parts.append(self.body(branch, inner))
            if not more:
                return f"{margin};   ".join(parts)
            goal = deref(goal[2])


def _branches(goal: Term) -> bool:
    return type(goal) is tuple and len(goal) == 3 and goal[0] in _BRANCHES


def _is_control(goal: Term) -> bool:
    return _branches(goal) or is_compound(goal, ",", 2) or is_compound(goal, "\\+", 1)
