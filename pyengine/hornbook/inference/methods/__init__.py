"""The sampling methods, one a file. Each file names its method `METHOD`, and is found by itself."""

from importlib import import_module
from pkgutil import iter_modules

from .method import Method


def all_methods() -> list[Method]:
    modules = [import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__)]
    return [module.METHOD for module in modules if hasattr(module, "METHOD")]
