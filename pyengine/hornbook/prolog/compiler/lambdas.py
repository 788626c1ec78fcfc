"""A yall lambda that is called again and again is compiled, in place of a copy for each call."""

from dataclasses import dataclass, field
from functools import partial

from ...terms.term import NIL, Compound, Term, Var, new_var, split_list
from .context import Context
from .cuts import make_procedure
from .links import Function, Link
from .units import procedure_function

_CALLS_BEFORE_COMPILING = 50
_MOST_LAMBDAS = 64


@dataclass
class _Lambda:
    term: Compound  # held, so that its id stays its own
    calls: int = 0
    code: Link | None = None
    # The code is right for as long as each variable in the term holds what it held.
    bindings: list[tuple[Var, Term]] = field(default_factory=list)


def _bindings(term: Term) -> list[tuple[Var, Term]]:
    found: dict[Var, Term] = {}
    pending = [term]
    while pending:
        term = pending.pop()
        if type(term) is tuple:
            pending += term
        elif type(term) is Var and term not in found:
            found[term] = term.ref
            pending.append(term.ref)
    return list(found.items())


class Lambdas:
    def __init__(self, linker: Context, modes: str) -> None:
        self._linker = linker
        self._modes = modes
        self._seen: dict[int, _Lambda] = {}

    def find(self, term: Compound) -> Function | None:
        """The function for `Parameters>>Body`, or None to leave it to the library."""
        known = self._seen.get(id(term))
        if known is None:
            if len(self._seen) >= _MOST_LAMBDAS:
                hot = [item for item in self._seen.items() if item[1].calls > 1]
                self._seen = dict(hot[-_MOST_LAMBDAS // 2 :])
            known = self._seen[id(term)] = _Lambda(term)
        elif known.code:
            for var, value in known.bindings:
                if var.ref is not value:
                    known.code, known.calls = None, 0
                    return None
            return known.code.function or known.code.entry
        known.calls += 1
        if known.calls == _CALLS_BEFORE_COMPILING:
            known.code, known.bindings = self._compile(term), _bindings(term)
        return None

    def _compile(self, term: Compound) -> Link | None:
        linker, modes = self._linker, "i" + self._modes
        parameters, tail = split_list(term[1])
        if type(tail) is not str or tail != NIL or len(parameters) > len(self._modes):
            return None
        extra = [new_var() for _ in range(len(self._modes) - len(parameters))]
        body = ("call", term[2], *extra) if extra else term[2]
        rule = linker.normaliser().rule(("lambda", new_var(), *parameters, *extra), body)
        procedure = make_procedure("lambda", [rule])
        return Link(
            "lambda", modes.count("i"), partial(procedure_function, linker, procedure, modes)
        )
