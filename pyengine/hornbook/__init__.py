"""Probabilistic logic programming: cplint's language, with exact and sampled inference.

`Prolog` is the way in from Python. The names here load on first use, so that importing one part
of the engine does not import all of it.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .notebook.cells import HornbookError
    from .notebook.python.answers import Answer, Answers
    from .notebook.python.api import Prolog
    from .notebook.python.values import Compound, Unbound

__version__ = "0.2.0"
__all__ = ["Answer", "Answers", "Compound", "HornbookError", "Prolog", "Unbound"]

_HOMES = {
    "Answer": "python.answers",
    "Answers": "python.answers",
    "Compound": "python.values",
    "HornbookError": "cells",
    "Prolog": "python.api",
    "Unbound": "python.values",
}


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext hornbook` calls."""
    from .notebook.python.jupyter import install

    install(shell)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".notebook.{_HOMES[name]}", __name__), name)
