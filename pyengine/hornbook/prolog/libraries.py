"""A machine's libraries, each loaded when one of its predicates is first needed."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from ..terms.operators import Operators
from ..terms.place import Origin
from ..terms.reader import Reader
from ..terms.term import Term, indicator, is_compound, split_list
from .catalogue import Library, exporters, libraries
from .clauses import Predicate
from .database import make_clause
from .declarations import declare_operators
from .expansion import expand_dots_in_clause
from .grammar import translate_rule
from .modes import Key
from .registry import BUILTINS, Builtin

_NOT_RUN = {"module", "op", "meta_predicate", "use_module", "use_foreign_library", "discontiguous"}


def read_library(text: str, name: str = "") -> Iterator[tuple[Term, Origin]]:
    """A library's clauses and directives, read with the standard operators and its own."""
    operators = Operators()
    for parsed in Reader(text, operators, name):
        term = parsed.term
        if is_compound(term, "-->", 2):
            term = translate_rule(term)
        if parsed.has_dots:
            term = expand_dots_in_clause(term)
        if is_compound(term, ":-", 1):
            goal = term[1]
            for item in split_list(goal[2])[0] if is_compound(goal, "module", 2) else [goal]:
                if is_compound(item, "op", 3):
                    declare_operators(operators, *item[1:])
            if is_compound(goal, "op", 3):
                continue
        yield term, parsed


@cache
def _read(library: Library) -> list[tuple[Term, Origin]]:
    return list(read_library(library.text, library.name))


class Libraries:
    def __init__(self, run_directive: Callable[[Term], object]) -> None:
        self._run_directive = run_directive
        self._loaded: dict[str, dict[Key, Predicate]] = {}

    def __contains__(self, name: object) -> bool:
        return name in libraries()

    def files(self) -> dict[str, Path]:
        return {name: library.path for name, library in libraries().items()}

    def exports(self) -> dict[Key, str]:
        return {key: library.name for key, library in exporters().items()}

    def exported(self, key: Key) -> Predicate | Builtin | None:
        library = exporters().get(key)
        return (self.predicates(library.name).get(key) or BUILTINS.get(key)) if library else None

    def predicates(self, module: str) -> dict[Key, Predicate]:
        """All that a library defines in Prolog, private predicates too."""
        if module not in self._loaded:
            self._load(libraries()[module])
        return self._loaded[module]

    def loaded(self, module: str) -> dict[Key, Predicate]:
        """As `predicates`, but with none if the library has not been needed yet."""
        return self._loaded.get(module, {})

    def loaded_predicates(self) -> list[Predicate]:
        return [predicate for module in self._loaded.values() for predicate in module.values()]

    def _load(self, library: Library) -> None:
        library.import_python()
        predicates: dict[Key, Predicate] = {}
        directives = []
        for term, origin in _read(library):
            if is_compound(term, ":-", 1):
                if indicator(term[1])[0] not in _NOT_RUN:
                    directives.append(term[1])
                continue
            clause = make_clause(term, origin)
            key = indicator(clause.head)
            if key not in predicates:
                predicates[key] = Predicate(*key, library.name)
            predicates[key].add(clause)
        self._loaded[library.name] = predicates
        for directive in directives:
            self._run_directive((":", library.name, directive))
