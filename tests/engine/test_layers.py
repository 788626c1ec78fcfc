"""Imports point one way. Those made for typing alone count too."""

import ast
from functools import cache
from pathlib import Path

import hornbook
from hornbook.model.graphs import components

ROOT = Path(hornbook.__file__).parent
LAYERS = ["terms", "prolog", "relations", "model", "circuits", "worlds", "inference", "learning"]
LAYERS += ["notebook"]
LARGEST_CYCLE = 6  # in terms/, an error prints itself with the writer, which raises errors


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for place in (base, *(base / alias.name for alias in node.names)):
                if place.with_suffix(".py").is_file():
                    yield place.with_suffix(".py")


@cache
def imports():
    return {path: sorted(set(imported_by(path))) for path in sorted(ROOT.rglob("*.py"))}


def name(path):
    return path.relative_to(ROOT).as_posix()


def rank(path):
    folder = path.relative_to(ROOT).parts[0]
    return len(LAYERS) if folder.endswith(".py") else LAYERS.index(folder)


def test_a_folder_imports_only_from_those_before_it():
    pairs = [(path, other) for path, others in imports().items() for other in others]
    assert [f"{name(a)} -> {name(b)}" for a, b in pairs if rank(b) > rank(a)] == []


def test_no_cycle_of_imports_is_large():
    cycles = components(list(imports()), imports().__getitem__)
    assert [sorted(map(name, cycle)) for cycle in cycles if len(cycle) > LARGEST_CYCLE] == []
