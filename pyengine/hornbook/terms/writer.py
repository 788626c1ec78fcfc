"""Writes terms as text, as SWI-Prolog does. One loop with a stack: any depth will do."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Any

from .operators import STANDARD, Operators
from .parser import DOT_ACCESS, takes_dot
from .spelling import float_text, integer_text, is_symbol, is_variable_name, quote_atom, quote_text
from .term import CONS, DICT, NIL, Compound, String, Term, Var, deref, make_list, new_var
from .walk import is_cyclic

_STEPS_BEFORE_CYCLE_CHECK = 200
_LONGEST_RUN = 500
ELLIPSIS = "..."

_quote_atom = lru_cache(maxsize=4096)(quote_atom)

# What the last text asks of the next, beyond not running together with it.
_NOTHING, _AFTER_PREFIX, _AFTER_MINUS, _AFTER_NAME = range(4)
# Beside terms and plain text, the stack holds these, each as a pair with its content.
_PREFIX, _INFIX, _REST_OF_LIST = range(3)


def format_term(
    term: Term,
    operators: Operators | None = None,
    quoted: bool = False,
    *,
    numbervars: bool = True,
    ignore_ops: bool = False,
    spacing: bool = False,
    priority: int = 1200,
    max_depth: int = 0,
    max_length: int = 0,
    names: Mapping[Var, str] | None = None,
    portray: Callable[[Term], str | None] | None = None,
) -> str:
    """The text of a term.

    `spacing` puts a space after the commas between arguments. `priority` is the highest that
    needs no parentheses. `max_depth` is `write_term/2`'s, and `max_length` cuts the text short
    with an ellipsis. `names` names variables, and `portray` may give any subterm's text.
    """
    if not (max_length or portray):
        if type(term) is str and not quoted:
            return term
        if type(term) is int or type(term) is float:
            return number_text(term)
    writer = _Writer(
        operators or STANDARD, quoted, numbervars, ignore_ops, spacing, max_depth, names or {}
    )
    writer.portray = portray
    text = writer.write(term, priority, max_length)
    if text is None:
        term, loops = _without_cycles(term)
        writer.names = {**writer.names, **loops}
        text = writer.write(term, priority, max_length) or ""
    return text[:max_length] + ELLIPSIS if 0 < max_length < len(text) else text


def number_text(number: int | float | Fraction) -> str:
    if isinstance(number, Fraction):
        return f"{integer_text(number.numerator)}r{integer_text(number.denominator)}"
    return integer_text(number) if isinstance(number, int) else float_text(number)


def variable_name(number: int) -> str:
    """A, B, ... Z, A1, B1 and so on."""
    return chr(ord("A") + number % 26) + (str(number // 26) if number >= 26 else "")


@lru_cache(maxsize=4096)
def _run_together(last: str, first: str) -> bool:
    """Whether two neighbouring characters would be read as part of one token."""
    if last.isalnum() or last == "_":
        return first.isalnum() or first == "_" or (first == "'" and last.isdigit())
    if last in "'\"":
        return first == last
    return is_symbol(last) and is_symbol(first)


@dataclass(slots=True)
class _Writer:
    operators: Operators
    quoted: bool
    numbervars: bool
    ignore_ops: bool
    spacing: bool
    max_depth: int
    names: Mapping[Var, str]
    portray: Callable[[Term], str | None] | None = None
    # What is left to write, last first: text, `(term, priority, depth)`, or a marked pair.
    stack: list[Any] = field(default_factory=list)

    def write(self, whole: Term, priority: int, max_length: int) -> str | None:
        """The text, or None if the term is cyclic and nothing limits the text."""
        stack = self.stack = [(whole, priority, 1)]
        parts: list[str] = []
        last, asked = " ", _NOTHING
        check_at = -1 if self.max_depth else _STEPS_BEFORE_CYCLE_CHECK
        while stack:
            item = stack.pop()
            asks = _NOTHING
            if type(item) is str:
                text = item
            elif len(item) == 3:
                text = self._begin(*item)
            elif item[0] == _REST_OF_LIST:
                text = self._continue_list(*item[1])
            else:
                text = item[1]
                if item[0] == _PREFIX:
                    asks = _AFTER_MINUS if text == "-" else _AFTER_PREFIX
                elif _run_together(last, text[0]):
                    text = f" {text} "
                elif not is_symbol(text[-1]) and text not in (",", ", ", "|", ";"):
                    asks = _AFTER_NAME
            if not text:
                continue
            first = text[0]
            if _run_together(last, first) or (asked and _needs_space(asked, first)):
                parts.append(" ")
            parts.append(text)
            last, asked = text[-1], asks
            if 0 < check_at <= len(parts):
                check_at = -1
                if is_cyclic(whole):
                    return None
            if 0 < max_length < len(parts) and check_at < 0:
                break
        return "".join(parts)

    def _atom(self, name: str) -> str:
        return _quote_atom(name) if self.quoted else name

    def _begin(self, term: Term, priority: int, depth: int) -> str:
        """The first text of a term. The rest goes on the stack."""
        if type(term) is Var:
            term = deref(term)
        kind = type(term)
        if 0 < self.max_depth < depth:
            return ELLIPSIS
        if self.portray and kind is not Var and (text := self.portray(term)) is not None:
            return text
        if kind is tuple:
            return self._begin_compound(term, priority, depth + 1)
        if kind is str:
            text = self._atom(term)
            return f"({text})" if priority < 999 and term in self.operators else text
        if kind is int:
            return integer_text(term)
        if kind is float:
            return float_text(term)
        if kind is Var:
            return self.names.get(term) or f"_G{term.number()}"
        if kind is String:
            return quote_text(term.text, '"') if self.quoted else str(term.text)
        return number_text(term) if kind is Fraction else str(term)

    def _begin_compound(self, term: Compound, priority: int, depth: int) -> str:
        name, arity, stack = term[0], len(term) - 1, self.stack
        if name == CONS and arity == 2:
            stack += ((_REST_OF_LIST, (term[2], depth)), (term[1], 999, depth))
            return "["
        if name == DICT and arity % 2:
            return self._begin_dict(term, depth)
        if arity == 1 and name == "{}":
            stack += ("}", (term[1], 1200, depth))
            return "{"
        if arity == 1 and name == "$VAR" and self.numbervars:
            number = deref(term[1])
            if type(number) is int:
                return variable_name(number) if number >= 0 else f"S_{-number}"
            if type(number) is str and is_variable_name(number):
                return number
        if not self.ignore_ops and arity in (1, 2):
            text = self._begin_operation(term, priority, depth)
            if text is not None:
                return text
        separator = ", " if self.spacing else ","
        stack.append(")")
        for position in range(arity, 1, -1):
            stack += ((term[position], 999, depth), separator)
        if arity:
            stack.append((term[1], 999, depth))
        return self._atom(name) + "("

    def _begin_operation(self, term: Compound, priority: int, depth: int) -> str | None:
        name, operators = term[0], self.operators
        if len(term) == 3:
            if name == DOT_ACCESS and takes_dot(deref(term[1])) and _is_word(deref(term[2])):
                self.stack += ("." + deref(term[2]), (term[1], 0, depth))
                return ""
            if name not in operators.infix:
                return None
            own, left, right = operators.infix[name]
            if name == ",":
                text = ", " if self.spacing else ","
            else:
                text = "|" if name == "|" else self._atom(name)
            items = [
                self._operand(term[2], right, depth),
                (_INFIX, text),
                self._operand(term[1], left, depth),
            ]
        elif name in operators.prefix:
            own, right = operators.prefix[name]
            items = [self._operand(term[1], right, depth), (_PREFIX, self._atom(name))]
        elif name in operators.postfix:
            own, left = operators.postfix[name]
            items = [self._atom(name), self._operand(term[1], left, depth)]
        else:
            return None
        if own <= priority:
            self.stack += items
            return ""
        self.stack += (")", *items)
        return "("

    @staticmethod
    def _operand(term: Term, priority: int, depth: int) -> Any:
        # An operator that is itself an operand always goes in parentheses.
        return (term, 0 if type(deref(term)) is str else priority, depth)

    def _continue_list(self, rest: Term, depth: int) -> str:
        rest = deref(rest)
        if type(rest) is str and rest == NIL:
            return "]"
        if 0 < self.max_depth <= depth:
            return f"|{ELLIPSIS}]"
        if type(rest) is not tuple or rest[0] != CONS or len(rest) != 3:
            self.stack += ("]", (rest, 999, depth))
            return "|"
        # Long lists are mostly of numbers or atoms, and a run of those needs no stack.
        texts = [""]
        for _ in range(0 if self.max_depth or self.portray else _LONGEST_RUN):
            item, after = rest[1], rest[2]
            if type(item) is Var or type(after) is Var:
                item, after = deref(item), deref(after)
            if type(after) is not tuple or after[0] != CONS or len(after) != 3:
                break
            if type(item) is int or type(item) is float:
                texts.append(number_text(item))
            elif type(item) is str:
                texts.append(self._atom(item))
            else:
                break
            rest = after
        self.stack += ((_REST_OF_LIST, (rest[2], depth + 1)), (rest[1], 999, depth + 1))
        return (", " if self.spacing else ",").join([*texts, ""])

    def _begin_dict(self, term: Compound, depth: int) -> str:
        self.stack.append("}")
        for position in range(len(term) - 2, 1, -2):
            value = (term[position + 1], 999, depth)
            self.stack += (value, ":", (term[position], 999, 0))
            if position > 2:
                self.stack.append(", " if self.spacing else ",")
        tag = deref(term[1])
        if type(tag) is Var and tag not in self.names:
            return "_{"
        self.stack += ("{", (tag, 999, 0))
        return ""


def _is_word(term: Term) -> bool:
    return type(term) is str and _quote_atom(term)[0].isalpha()


def _needs_space(asked: int, first: str) -> bool:
    """Without a space, a name would take these as its arguments, or a minus as its digits."""
    return first in "({" or (asked == _AFTER_MINUS and first.isdigit())


def _without_cycles(whole: Term) -> tuple[Term, dict[Var, str]]:
    """`@(Template, [Var=Value, ...])` for a cyclic term, and names for its variables."""
    loops: dict[int, Var] = {}  # by the id of each compound that holds itself
    built: dict[int, Term] = {}
    equations = []
    entered = set()
    pending = [(deref(whole), False)]
    while pending:
        term, leaving = pending.pop()
        key = id(term)
        if leaving:
            args = [deref(arg) for arg in term]
            built[key] = tuple([loops.get(id(arg)) or built.get(id(arg), arg) for arg in args])
            if key in loops:
                equations.append(("=", loops[key], built[key]))
        elif key not in entered:
            entered.add(key)
            pending.append((term, True))
            pending += [(arg, False) for arg in map(deref, term) if type(arg) is tuple]
        elif key not in built:
            loops.setdefault(key, new_var())
    key = id(deref(whole))
    names = {var: f"S_{number}" for number, var in enumerate(loops.values(), 1)}
    return ("@", loops.get(key) or built[key], make_list(equations)), names
