"""The variables of a network, and how rules become their tables.

A table holds no numbers but the circuit's cells, so that it serves for any probabilities.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from math import prod
from typing import NamedTuple, TypeAlias

import numpy as np

from ...circuits.layers import ONE, ZERO, Cells

Cube: TypeAlias = dict[int, int]  # for some nodes, the states that they must be among, as bits

CONSTANT = 0  # the node with one state, by which truth and falsity are states like others
_FEW_ROWS, _ROWS_A_RULE = 256, 16
_MOST_OVERLAPPING = 4  # atoms that may hold together in one node
_MOST_COMPARED = 300


class Node(NamedTuple):
    """`cells` has an axis for each parent, and then one for the node itself. A function lacks the
    last, and gives the state.

    In a *plain* node, what gives it a state needs every parent's state and no more: its likeliest
    states are its likeliest proof.
    """

    parents: tuple[int, ...]
    width: int
    cells: Cells
    is_plain: bool = False
    is_function: bool = False
    has_zeros: bool = False


class Rule(NamedTuple):
    """Where the cube holds, each outcome has a cell for its probability, and makes atoms true."""

    cube: Cube
    outcomes: list[tuple[int, int]]  # the atoms are bits


def bits(mask: int) -> list[int]:
    if not mask & (mask - 1):
        return [mask.bit_length() - 1] if mask else []
    return [i for i, bit in enumerate(bin(mask)[:1:-1]) if bit == "1"]


class Nodes:
    """Each comes after its parents. `sums` are the cells from `first_sum` on: sums of inputs."""

    def __init__(self, first_sum: int) -> None:
        self.all = [Node((), 1, np.array([ONE], np.intp), is_plain=True)]
        self.widths = [1]
        self.first_sum = first_sum
        self.sums: dict[tuple[int, ...], int] = {}

    def add(self, node: Node) -> int:
        self.all.append(node._replace(has_zeros=node.is_function or not node.cells.all()))
        self.widths.append(node.width)
        return len(self.all) - 1

    def define(
        self, rules: list[Rule], atoms: int, *, is_plain: bool = False, are_exclusive: bool = False
    ) -> list[tuple[int, int]]:
        """For each atom that the rules give, a node and the states in which the atom holds."""
        scope = sorted({node for rule in rules for node in rule.cube})
        if len(scope) <= 1 and all(len(rule.outcomes) == 1 for rule in rules):
            return self._regrouped(scope[0] if scope else CONSTANT, rules, atoms)
        if self._rows(scope) <= max(_FEW_ROWS, _ROWS_A_RULE * len(rules)):
            owners = self._owners(scope, rules)
            if owners is not None:
                is_plain &= all(len(rule.cube) == len(scope) for rule in rules)
                return _where(*self._link(None, [0], scope, owners, True, is_plain), atoms)
        are_exclusive = are_exclusive or atoms == 1 or _exclude_each_other(rules)
        links = list(self._links([self._shortened(rule) for rule in rules]))
        if are_exclusive or atoms <= _MOST_OVERLAPPING:
            node, states = None, [0]
            for scope, owners in links:
                node, states = self._link(node, states, scope, owners, are_exclusive)
            assert node is not None
            return _where(node, states, atoms)
        # So many atoms that hold together have too many combinations. Each gets its own chain.
        givers = [_where(*self._link(None, [0], *link, True), atoms) for link in links]
        return [
            self.define([Rule({node: mask}, [(ONE, 1)]) for node, mask in given if mask], 1)[0]
            for given in zip(*givers, strict=True)
        ]

    def _rows(self, scope: Sequence[int] | Cube) -> int:
        return prod([self.widths[node] for node in scope])

    def _regrouped(self, node: int, rules: list[Rule], atoms: int) -> list[tuple[int, int]]:
        masks = [0] * atoms
        for cube, [(_, given)] in rules:
            for atom in bits(given):
                masks[atom] |= cube.get(node, (1 << self.widths[node]) - 1)
        return [(node, mask) for mask in masks]

    def _places(self, scope: Sequence[int], cube: Cube) -> list[int]:
        places = [0]
        for node in scope:
            width = self.widths[node]
            states = bits(cube[node]) if node in cube else range(width)
            places = [place * width + state for place, state in product(places, states)]
        return places

    def _owners(self, scope: list[int], rules: list[Rule]) -> list[Rule | None] | None:
        """The rule of each row; None if two rules share one."""
        owners: list[Rule | None] = [None] * self._rows(scope)
        return owners if all(self._claim(owners, scope, rule) for rule in rules) else None

    def _claim(self, owners: list[Rule | None], scope: Sequence[int], rule: Rule) -> bool:
        places = self._places(scope, rule.cube)
        for place in places:
            if owners[place] is not None:
                return False
        for place in places:
            owners[place] = rule
        return True

    def _shortened(self, rule: Rule) -> Rule:
        """A long conjunction as a chain of short ones."""
        if len(rule.cube) <= 2 or self._rows(rule.cube) <= _FEW_ROWS:
            return rule
        first, *others, last = sorted(rule.cube.items())
        for other in others:
            cube = dict([first, other])
            owners = self._owners(scope := sorted(cube), [Rule(cube, [(ONE, 1)])])
            assert owners is not None
            [first] = _where(*self._link(None, [0], scope, owners, True), 1)
        return Rule(dict([first, last]), rule.outcomes)

    def _links(self, rules: list[Rule]) -> Iterator[tuple[list[int], list[Rule | None]]]:
        """Rules that overlap are a noisy OR, taken a cause at a time (Heckerman 1993). Chains
        that take shared causes in the same order stay narrow together."""
        by_scope: dict[tuple[int, ...], list[list[Rule | None]]] = {}
        for rule in rules:
            links = by_scope.setdefault(scope := tuple(sorted(rule.cube, reverse=True)), [])
            if not any(self._claim(owners, scope, rule) for owners in links[-3:]):
                links.append([None] * self._rows(scope))
                self._claim(links[-1], scope, rule)
        for scope in sorted(by_scope):
            for owners in by_scope[scope]:
                yield list(scope), owners

    def _link(
        self,
        before: int | None,
        held: list[int],
        scope: list[int],
        owners: list[Rule | None],
        keeps_first: bool,
        is_plain: bool = False,
    ) -> tuple[int, list[int]]:
        """A node for the atoms that hold so far, and which those are in each of its states."""
        states: dict[int, int] = {}
        rows: list[dict[int, int]] = []
        for atoms in held:
            for rule in owners:
                if rule is None or (atoms and keeps_first):
                    rows.append({states.setdefault(atoms, len(states)): ONE})
                    continue
                row: dict[int, int] = {}
                merged: dict[int, list[int]] = {}
                for cell, given in rule.outcomes:
                    state = states.setdefault(atoms | given, len(states))
                    if state in row:
                        merged.setdefault(state, [row[state]]).append(cell)
                    row[state] = cell
                for state, cells in merged.items():
                    row[state] = self.sums.setdefault(tuple(cells), self.first_sum + len(self.sums))
                rows.append(row)
        flat = [ZERO] * (len(rows) * (width := len(states)))
        for start, row in zip(range(0, len(flat), width), rows, strict=True):
            for state, cell in row.items():
                flat[start + state] = cell
        parents = tuple(scope) if before is None else (before, *scope)
        table = np.array(flat, np.intp).reshape([self.widths[p] for p in parents] + [width])
        return self.add(Node(parents, width, table, is_plain)), list(states)


def _where(node: int, states: list[int], atoms: int) -> list[tuple[int, int]]:
    masks = [0] * atoms
    for state, held in enumerate(states):
        for atom in bits(held):
            masks[atom] |= 1 << state
    return [(node, mask) for mask in masks]


def _exclude_each_other(rules: list[Rule]) -> bool:
    return len(rules) <= _MOST_COMPARED and all(
        any(not mask & other.cube.get(node, mask) for node, mask in one.cube.items())
        for one, other in combinations(rules, 2)
    )
