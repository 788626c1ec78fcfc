"""The Prolog libraries, each loaded when one of its predicates is first needed."""

import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ..terms.place import Origin
from ..terms.term import Term, indicator, is_compound
from .clauses import Predicate
from .database import Key, make_clause
from .registry import LIBRARY_FOLDERS

if TYPE_CHECKING:
    from .machine import Machine

_HEADER = re.compile(r"^:- *module\(.*?\]\s*\)\.", re.DOTALL | re.MULTILINE)
_EXPORT = re.compile(r"(?:'([^']+)'|\(([^()\s]+)\)|([^\s,\[(]+?))\s*(//?)\s*(\d+)\s*[,\]]")
_DECLARATIONS_FOR_THE_READER = {"module", "op", "meta_predicate", "use_module", "discontiguous"}


@cache
def _index(folders: tuple[Path, ...]) -> tuple[dict[str, Path], dict[Key, str]]:
    """Each library's file, and the library of each export, from the headers alone."""
    files = {path.stem: path for folder in folders for path in sorted(folder.rglob("*.pl"))}
    exports = {}
    for module, path in files.items():
        header = _HEADER.search(path.read_text(encoding="utf-8"))
        listed = re.sub(r"%.*", "", header[0]) if header else ""
        for quoted, bracketed, plain, slashes, arity in _EXPORT.findall(listed):
            name = quoted.replace("\\\\", "\\") or bracketed or plain
            exports[name, int(arity) + 2 * (len(slashes) - 1)] = module
    return files, exports


@cache
def _read(path: Path) -> list[tuple[Term, Origin]]:
    from .loader import read_library  # the loader is built on the machine

    return list(read_library(path.read_text(encoding="utf-8"), path.stem))


class Libraries:
    def __init__(self, machine: "Machine") -> None:
        self._machine = machine
        self._loaded: dict[str, dict[Key, Predicate]] = {}

    def files(self) -> dict[str, Path]:
        return _index(tuple(LIBRARY_FOLDERS))[0]

    def exports(self) -> dict[Key, str]:
        return _index(tuple(LIBRARY_FOLDERS))[1]

    def exported(self, key: Key) -> Predicate | None:
        module = self.exports().get(key)
        return self.predicates(module).get(key) if module else None

    def predicates(self, module: str) -> dict[Key, Predicate]:
        """All that a library defines, private predicates too."""
        if module not in self._loaded:
            self._load(module)
        return self._loaded[module]

    def loaded_predicates(self) -> list[Predicate]:
        return [predicate for module in self._loaded.values() for predicate in module.values()]

    def _load(self, module: str) -> None:
        predicates: dict[Key, Predicate] = {}
        directives = []
        for term, origin in _read(self.files()[module]):
            if is_compound(term, ":-", 1):
                if indicator(term[1])[0] not in _DECLARATIONS_FOR_THE_READER:
                    directives.append(term[1])
                continue
            clause = make_clause(term, origin)
            key = indicator(clause.head)
            if key not in predicates:
                predicates[key] = Predicate(*key, module)
            predicates[key].add(clause)
        self._loaded[module] = predicates
        for directive in directives:
            self._machine.once((":", module, directive))
