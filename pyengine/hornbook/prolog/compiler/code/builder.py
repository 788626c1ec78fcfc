"""One function in the making: its instructions, its names and the globals that it runs with."""

import keyword
import re
from collections.abc import Container, Iterable
from functools import lru_cache
from typing import Any

from ..goals import Site
from ..links import Function, Link
from .instructions import Assign, Block, Instruction, Repeat
from .marks import place_marks
from .printer import Printer
from .runtime import NAMES, SITES, Runtime, define
from .structure import Structure

_RESERVED = frozenset({*NAMES, *keyword.kwlist, "_", "trail"})


@lru_cache(maxsize=4096)
def _identifier(hint: str) -> str:
    snake = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", hint).lower()
    name = re.sub(r"[^a-z0-9_]", "", snake)[:40].lstrip("_0123456789")
    return name or "x"


def packed(items: Iterable[str]) -> str:
    """Several values as one compound."""
    return "('', " + ", ".join(items) + ")"


class Builder:
    """`with builder as block` gathers in `block` the instructions that are added meanwhile."""

    def __init__(self, runtime: Runtime, hint: str) -> None:
        self.site: Site | None = None
        self.repeats = False  # whether a `continue` goes back to the top
        self.prologue: Block = []  # what comes before that top
        self.effects = 0  # how many instructions so far could not be run twice unnoticed
        self._runtime = runtime
        self._blocks: list[Block] = [[]]
        self._globals: dict[str, Any] = {}
        self._locals: dict[str, None] = {}
        self._ever_local: set[str] = set()
        self._counts: dict[str, int] = {}
        self._shared: dict[int, str] = {}
        self._links: dict[str, Link] = {}
        self.name = self._unused(hint, ())

    def __enter__(self) -> Block:
        self._blocks.append([])
        return self._blocks[-1]

    def __exit__(self, *_: object) -> None:
        self._blocks.pop()

    @property
    def is_reachable(self) -> bool:
        block = self._blocks[-1]
        return not block or block[-1].completes

    def add(self, instruction: Instruction) -> None:
        if self.is_reachable:
            instruction.site = self.site
            self._blocks[-1].append(instruction)

    def extend(self, block: Block) -> None:
        if self.is_reachable:
            self._blocks[-1] += block

    def assign(self, expression: str, hint: str = "t") -> str:
        local = self.unique(hint)
        self.add(Assign(local, expression))
        return local

    def unique(self, hint: str) -> str:
        """A name for a local."""
        name = self._unused(hint, self._locals)
        self._locals[name] = None
        self._ever_local.add(name)
        return name

    def _unused(self, hint: str, locals_taken: Container[str]) -> str:
        name = stem = _identifier(hint)
        suffix = 1
        while name in locals_taken or name in self._globals or name in _RESERVED:
            suffix += 1
            name = f"{stem}_{suffix}"
        return name

    @property
    def locals_in_use(self) -> int:
        return len(self._locals)

    def release(self, keep: int) -> list[str]:
        """Let all but the oldest locals be used again, as each one slows every call a little."""
        return [self._locals.popitem()[0] for _ in range(len(self._locals) - keep)]

    def constant(self, value: Any, hint: str = "term") -> str:
        if id(value) not in self._shared:
            self._counts[hint] = count = self._counts.get(hint, 0) + 1
            name = self._unused(f"{hint}_{count}" if count > 1 else hint, self._ever_local)
            self._shared[id(value)], self._globals[name] = name, value
        return self._shared[id(value)]

    def callee(self, link: Link) -> str:
        """A global that always holds the link's current function."""
        name = self.constant(link, link.hint)
        self._links[name] = link
        return name

    def finish(self, parameters: list[str]) -> Function:
        block = Structure(lambda hint: self._unused(hint, self._ever_local)).of(
            place_marks(self._blocks[0])
        )
        block = [*self.prologue, *([Repeat("while True", block)] if self.repeats else block)]
        printed = Printer(self.name, parameters, block)
        names = {**self._globals, SITES: printed.sites}
        names.update({name: link.entry for name, link in self._links.items()})
        function = define("\n".join(printed.lines), self._runtime, names)
        for name, link in self._links.items():
            link.callers[function] = name
        return function
