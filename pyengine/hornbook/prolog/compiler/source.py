"""One generated function: its lines, its names and the globals that it runs with."""

import builtins
import itertools
import keyword
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType
from typing import TYPE_CHECKING, Any

from ...terms import order, term, unify, walk
from .. import arithmetic, results
from .goals import Site

if TYPE_CHECKING:
    from .links import Link


def _bind(var: term.Var, value: term.Term) -> bool:
    var.ref = value
    unify.this_thread.trail.append(var)
    return True


def _fill(template: term.Term, holes: tuple[term.Var, ...], values: tuple[Any, ...]) -> term.Term:
    return walk.copy(template, dict(zip(holes, values, strict=True)))


def _take(module: object, names: str) -> dict[str, Any]:
    return {name: getattr(module, name) for name in names.split()}


_RUNTIME = {
    "bind": _bind,
    "fill": _fill,
    "NUMBERS": frozenset({int, float}),
    "SIMPLE": frozenset({int, str}),
    **_take(builtins, "type len tuple list int float str next abs TypeError"),
    **_take(term, "Var String new_var make_list deref"),
    **_take(unify, "unify unifiable"),
    **_take(walk, "copy"),
    **_take(order, "compare identical"),
    **_take(arithmetic, "evaluate"),
    **_take(
        results,
        "FAIL DEFERRED Signal then or_else first settle solutions_of cut_barrier",
    ),
}
_RESERVED = {*_RUNTIME, *keyword.kwlist, "_", "fuel", "trail"}

Runtime = dict[str, Any]


def new_runtime() -> Runtime:
    """The built-in names of one machine's code. Its trail is that of the thread that runs it."""
    return {**vars(builtins), **_RUNTIME, "trail": unify.this_thread.trail}


# One last call in this many unwinds the Python stack.
_FUEL = (True,) * 250 + (False,)

SITES = "__sites__"
SOURCE = "__source__"


@lru_cache(maxsize=4096)
def _compile(text: str) -> CodeType:
    module = compile(text, "<prolog>", "exec")
    return next(constant for constant in module.co_consts if isinstance(constant, CodeType))


def identifier(hint: str) -> str:
    snake = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", hint).lower()
    name = re.sub(r"[^a-z0-9_]", "", snake)[:40].lstrip("_0123456789")
    return name or "x"


class Source:
    def __init__(self, runtime: Runtime, hint: str) -> None:
        self._runtime = runtime
        self.indent = 1
        self.site: Site | None = None
        self._lines: list[tuple[int, str, Site | None]] = []
        self._globals: dict[str, Any] = {}
        self._names = set(_RESERVED)
        self._suffixes: dict[str, int] = {}
        self._shared: dict[int, str] = {}
        self._links: dict[str, Link] = {}
        self.name = self.unique(hint)

    def unique(self, hint: str) -> str:
        name = stem = identifier(hint)
        while name in self._names:
            self._suffixes[stem] = self._suffixes.get(stem, 1) + 1
            name = f"{stem}_{self._suffixes[stem]}"
        self._names.add(name)
        return name

    def constant(self, value: Any, hint: str = "term") -> str:
        if id(value) not in self._shared:
            name = self._shared[id(value)] = self.unique(hint)
            self._globals[name] = value
        return self._shared[id(value)]

    def callee(self, link: "Link") -> str:
        """A global that always holds the link's current function."""
        name = self.constant(link, link.hint)
        self._links[name] = link
        return name

    def line(self, text: str) -> None:
        self._lines.append((self.indent, text, self.site))

    def open(self, text: str) -> None:
        """Start a block, which lasts until the enclosing `block` ends."""
        self.line(text)
        self.indent += 1

    @contextmanager
    def block(self, text: str | None = None) -> Iterator[None]:
        indent = self.indent
        if text:
            self.open(text)
        yield
        self.indent = indent

    def reserve(self) -> Callable[[str], None]:
        """A place for a line that may turn out to be needed."""
        position, indent = len(self._lines), self.indent
        self.line("")

        def write(text: str) -> None:
            self._lines[position] = (indent, text, None)

        return write

    def unwrap_first_block(self) -> None:
        self._lines = [(indent - 1, text, site) for indent, text, site in self._lines[1:]]

    def undo(self, mark: str) -> None:
        # Reset before popping: an interrupt between the two must not lose a bound variable.
        self.line(f"while (_ := trail[-1]) is not {mark}: _.ref = None; trail.pop()")

    def _reachable(self) -> Iterator[tuple[int, str, Site | None]]:
        left_at = None
        for line in self._lines:
            indent, text, _ = line
            if text and (left_at is None or indent < left_at):
                left_at = indent if text.startswith(("return ", "continue")) else None
                yield line

    def finish(self, parameters: list[str]) -> Callable[..., Any]:
        text = [f"def {self.name}({', '.join(parameters)}):"]
        sites: list[Site | None] = [None, None]
        lines = list(self._reachable())
        for (indent, line, site), following in itertools.pairwise([*lines, (0, "", None)]):
            is_empty_block = line.endswith(":") and following[0] <= indent
            text.append("    " * indent + line + (" pass" if is_empty_block else ""))
            sites.append(site)
        source = "\n".join(text)
        scope = {"__builtins__": self._runtime, **self._globals, SITES: sites, SOURCE: source}
        scope.update({name: link.entry for name, link in self._links.items()})
        if "next(fuel)" in source:
            scope["fuel"] = itertools.cycle(_FUEL)
        function = _define(_compile(source).replace(), scope)
        for name, link in self._links.items():
            link.callers[function] = name
        return function


_DEFINITION = compile("def function(): pass", "<prolog>", "exec")


def _define(code: CodeType, scope: dict[str, Any]) -> Callable[..., Any]:
    """Make a function by running a `def`, as Python specialises calls only to those."""
    constants = tuple(code if isinstance(c, CodeType) else c for c in _DEFINITION.co_consts)
    defined: dict[str, Callable[..., Any]] = {}
    exec(_DEFINITION.replace(co_consts=constants), scope, defined)
    return defined["function"]
