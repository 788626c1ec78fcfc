"""The service behind a notebook: the kernel, with the browser's packages and pool plugged in."""

import ast
import json
import sys
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

from hornbook.notebook.kernel import Kernel
from hornbook_web.host import Host
from hornbook_web.pool import PoolExecutor


class Service:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._pool = PoolExecutor(host)
        workers = json.loads(host.settings)["workers"] if host.can_wait else 1
        self._kernel = Kernel(host.emit, self._pool if workers > 1 else None, workers)
        self._unavailable = _UnavailableModules()
        sys.meta_path.append(self._unavailable)

    def warm_up(self) -> None:
        self._kernel.warm_up()

    async def provide_imports(self, source: str) -> None:
        """Install what the next request's Python cell imports, as far as that can be done."""
        self._unavailable.reasons.clear()
        for module in _imports(source):
            missing = module not in sys.modules and find_spec(module) is None
            if missing and (reason := await self._host.provide(module)):
                self._unavailable.reasons[module] = reason

    def handle(self, request: str) -> None:
        try:
            self._kernel.handle(request)
        finally:
            self._unavailable.reasons.clear()
            self._pool.release()


def _imports(source: str) -> list[str]:
    """The top-level modules that a cell imports. The kernel reports a syntax error."""
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [n.module for n in nodes if isinstance(n, ast.ImportFrom) and n.module and not n.level]
    # `prolog.load(path)` finds a file's encoding with a package that is not worth loading earlier.
    names += ["chardet" for n in nodes if isinstance(n, ast.Attribute) and n.attr == "load"]
    return list(dict.fromkeys(name.partition(".")[0] for name in names))


class _UnavailableModules(MetaPathFinder, Loader):
    """Lets a cell run up to the import of a module that could not be had, which then says why."""

    def __init__(self) -> None:
        self.reasons: dict[str, str] = {}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self.reasons else None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        raise ModuleNotFoundError(f"No module named {name!r}. {self.reasons[name]}", name=name)
