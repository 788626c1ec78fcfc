"""ProbLog's files of examples, which go with the model that is given beside them."""

from ..cells import Cell, Notebook

SUFFIXES = (".ev",)


def read(text: str, name: str) -> Notebook:
    return Notebook([Cell(name, "program", text, background=True)], accompanies=True)
