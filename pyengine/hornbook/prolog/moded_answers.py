"""Tables that keep one aggregated answer for each key, as in `:- table path(_, _, min)`."""

from collections.abc import Callable, Hashable
from operator import is_

from ..terms.errors import domain_error
from ..terms.order import compare
from ..terms.term import Term, Var, deref, is_compound, new_var
from ..terms.walk import copy, variant_key
from .arithmetic import evaluate
from .clauses import Predicate


def read_mode(mode: Term) -> Term:
    """A checked aggregation mode, or None for an argument that is part of the key."""
    mode = deref(mode)
    if type(mode) is Var or (type(mode) is str and mode in ("index", "+")):
        return None
    if type(mode) is str and mode in ("first", "-", "last", "min", "max", "sum"):
        return mode
    if is_compound(mode, "lattice", 1) or is_compound(mode, "po", 1):
        closure = deref(mode[1])
        closure = deref(closure[2]) if is_compound(closure, ":", 2) else closure
        if type(closure) is tuple:
            closure = deref(closure[1]) if closure[0] == "/" else closure[0]
        return (mode[0], closure)
    raise domain_error("tabled_mode", mode)


class ModedAnswers:
    def __init__(
        self, once: Callable[[Term], bool], predicate: Predicate, modes: str, paired: bool
    ) -> None:
        self._once = once
        self._paired = paired  # answers come with the variables of the inputs
        self._modes = [
            predicate.table_modes.get(position)
            for position, mode in enumerate(modes, 1)
            if mode == "o"
        ]
        self._best: dict[Hashable, tuple[int, list[Term]]] = {}
        self.is_ground = True  # every answer so far

    def _kept(self, term: Term) -> Term:
        if type(term) is int or type(term) is str or type(term) is float:
            return term
        renamed: dict[Var, Term] = {}
        term = copy(term, renamed)
        self.is_ground = self.is_ground and not renamed
        return term

    def improve(self, answers: list[Term], answer: Term) -> Term:
        """The answer to append, having struck out the one that it replaces; None for no news."""
        answer = self._kept(answer)
        value = answer[1] if self._paired else answer
        outputs = list(value[1:]) if len(self._modes) > 1 else [value]
        key: Hashable = None
        if self._paired or None in self._modes:
            indexed = [out for out, mode in zip(outputs, self._modes, strict=True) if mode is None]
            key = variant_key(("", answer[2] if self._paired else "", *indexed))
        if key in self._best:
            position, old = self._best[key]
            outputs = [
                new if mode is None else self._combine(mode, kept, new)
                for mode, kept, new in zip(self._modes, old, outputs, strict=True)
            ]
            if all(map(is_, outputs, old)) or variant_key(("", *outputs)) == variant_key(
                ("", *old)
            ):
                return None
            answers[position] = None
        self._best[key] = (len(answers), outputs)
        value = ("", *outputs) if len(outputs) > 1 else outputs[0]
        return ("-", value, answer[2]) if self._paired else value

    def _combine(self, mode: Term, old: Term, new: Term) -> Term:
        match mode:
            case "min":
                return new if compare(new, old) < 0 else old
            case "max":
                return new if compare(new, old) > 0 else old
            case "last":
                return new
            case "sum":
                return evaluate(("+", old, new))
            case ("lattice", closure):
                joined = new_var()
                return self._kept(joined) if self._once((closure, old, new, joined)) else old
            case ("po", closure):
                return old if self._once((closure, old, new)) else new
        return old
