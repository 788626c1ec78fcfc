"""What the libraries offer, known from their headers and comments with none of them loaded.

A library is a `.pl` file in any folder named `library` in this package. One whose predicates are
written in Python names their module, which is imported when one of its exports is first needed:

    :- module(fitting, [fit/2]).
    :- use_foreign_library('hornbook.learning.fitting').
"""

import os
import re
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from .modes import Declaration, Effect, Key, read_mode_line
from .registry import BUILTINS, load_builtins

_PACKAGE = Path(__file__).parents[1]
_HEADER = re.compile(r"^:- *module\(.*?\]\s*\)\.", re.DOTALL | re.MULTILINE)
_EXPORT = re.compile(r"(?:'([^']+)'|\(([^()\s]+)\)|([^\s,\[(]+?))\s*(//?)\s*(\d+)\s*[,\]]")
_FOREIGN = re.compile(r"^:- *use_foreign_library\('([\w.]+)'\)\.", re.MULTILINE)
_COMMENT = re.compile(r"((?:^%!.*\n)+)((?:^%(?!!).*\n)*)", re.MULTILINE)


class Documented(NamedTuple):
    declaration: Declaration
    text: str


class Library:
    def __init__(self, path: Path) -> None:
        self.name = path.stem
        self.path = path
        self.text = path.read_text(encoding="utf-8")

    @cached_property
    def exports(self) -> list[Key]:
        header = _HEADER.search(self.text)
        listed = re.sub(r"%.*", "", header[0]) if header else ""
        return [
            (quoted.replace("\\\\", "\\") or bracketed or plain, int(arity) + 2 * (slashes == "//"))
            for quoted, bracketed, plain, slashes, arity in _EXPORT.findall(listed)
        ]

    @cached_property
    def documented(self) -> dict[Key, Documented]:
        """The predicates that have a `%!` comment."""
        found: dict[Key, Documented] = {}
        for lines, sentences in _COMMENT.findall(self.text):
            for line in lines.splitlines():
                declaration = read_mode_line(line.removeprefix("%!").strip())
                text = re.sub(r"(?m)^%", "", sentences)
                found.setdefault(declaration.key, Documented(declaration, text))
        return found

    def import_python(self) -> None:
        for module in _FOREIGN.findall(self.text):
            import_module(module)


@cache
def libraries() -> dict[str, Library]:
    found: dict[str, Library] = {}
    for folder, _, names in sorted(os.walk(_PACKAGE)):
        for name in sorted(names):
            if name.endswith(".pl") and "library" in Path(folder).relative_to(_PACKAGE).parts:
                library = Library(Path(folder, name))
                if found.setdefault(library.name, library) is not library:
                    raise ValueError(f"two libraries are named {library.name}")
    return found


@cache
def exporters() -> dict[Key, Library]:
    return {key: library for library in libraries().values() for key in library.exports}


def declaration_of(key: Key) -> Declaration | None:
    """The mode line of a builtin or of a library's export."""
    load_builtins()
    if key not in BUILTINS and (library := exporters().get(key)):
        if key in library.documented:
            return library.documented[key].declaration
        library.import_python()
    return BUILTINS[key].declaration if key in BUILTINS else None


@cache
def predicates_with(effect: Effect) -> frozenset[Key]:
    """Those of the libraries' `%!` lines and of the builtins that are always loaded."""
    load_builtins()
    declarations = [builtin.declaration for builtin in list(BUILTINS.values())]
    for library in libraries().values():
        if any(word.lower() in library.text for word in str(effect.name).split("|")):
            declarations += [declaration for declaration, _ in library.documented.values()]
    return frozenset(d.key for d in declarations if d.effects and effect & d.effects)


def everything_documented() -> dict[Key, tuple[Documented, Library | None]]:
    """Every builtin and export, with the library that it belongs to. This imports them all."""
    load_builtins()
    for library in libraries().values():
        library.import_python()
    found: dict[Key, tuple[Documented, Library | None]] = {
        key: (Documented(builtin.declaration, builtin.doc), exporters().get(key))
        for key, builtin in BUILTINS.items()
    }
    for key, library in exporters().items():
        if key in library.documented:
            found.setdefault(key, (library.documented[key], library))
    return found
