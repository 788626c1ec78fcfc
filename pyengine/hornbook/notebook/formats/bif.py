"""Bayesian networks. The text is a program as it stands, which the loader knows by its start."""

from ..cells import Cell, Notebook

SUFFIXES = (".bif",)


def read(text: str, name: str) -> Notebook:
    cells = [Cell(name, "program", text, background=True), Cell("network", "query", "network.")]
    return Notebook(cells, accompanies=True)
