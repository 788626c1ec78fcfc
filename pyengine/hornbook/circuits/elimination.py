"""Variable elimination as a circuit: the sum, over all states, of a product of tables.

Its backward pass is the second sweep of a junction tree, and gives every marginal (Darwiche 2003).
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import prod
from typing import NamedTuple

import numpy as np

from .circuit import Circuit
from .layering import lay_out
from .layers import ONE, Block, Cells, Contraction, Copies, Sums
from .orders import Order, Problem, best_order

_SMALL = 256  # entries in a table so small that calling NumPy costs more than its arithmetic


class Factor(NamedTuple):
    """`cells` has an axis for each variable of the scope.

    In a function it lacks the last, and gives that variable's state instead, or -1 for none.
    """

    scope: tuple[int, ...]
    cells: Cells
    is_function: bool = False


# Its first cell, its variables, and whether its flows are needed.
_Table = tuple[int, list[int], bool]


@dataclass(eq=False)
class _Clique:
    leading: list[int]  # the variables that it sums out
    kept: list[int]
    size: int
    factors: list[Factor] = field(default_factory=list)
    is_sparse: bool = False
    messages: list[_Table] = field(default_factory=list)


class Elimination:
    """A plan, whose cost is known before any table is made.

    The variables in `last` are maximised, after the others have been summed out.
    """

    def __init__(
        self,
        factors: list[Factor],
        sizes: Mapping[int, int],
        limit: int,
        last: Collection[int] = (),
    ) -> None:
        self._factors, self._sizes, self._last = factors, sizes, frozenset(last)
        shapes = tuple([(factor.scope, factor.is_function) for factor in factors])
        self.order = remembered_order(shapes, tuple(sizes.items()), self._last, limit)

    def build(
        self, circuit: Circuit, watched: Collection[int] = (), counted: bool = False, batch: int = 1
    ) -> tuple[int, dict[int, int]]:
        """Add the layers. Gives the result's cell, and for each watched variable the first of the
        cells whose flows are its marginal. Only if `counted` do flows reach the factors' cells."""
        ranks = {variable: i for i, (variable, _) in enumerate(self.order.steps)}
        cliques, home = self._cliques(ranks, _SMALL // batch)
        sources = [factor.cells.reshape(1) for factor in self._factors if not factor.scope]
        results = list(range(circuit.size, circuit.size + len(sources)))
        start = circuit.size + len(sources)
        tables: dict[_Clique, list[_Table]] = {}
        for clique in cliques:
            tables[clique] = own = []
            for scope, cells, is_function in clique.factors:
                if not is_function:
                    ordered = sorted(scope, key=ranks.__getitem__)
                    sources.append(cells.transpose([scope.index(v) for v in ordered]).ravel())
                    own.append((start, ordered, counted))
                    start += cells.size
        if sources:
            circuit.add(Copies(circuit.size, np.concatenate(sources), counted))
        marginals = {variable: circuit.reserve(self._sizes[variable]) for variable in watched}
        for clique in cliques:
            operands = tables[clique] + clique.messages
            watches = [(marginals[v], [v], True) for v in clique.leading if v in marginals]
            start = circuit.size
            add = self._add_sparse if clique.is_sparse else self._add_dense
            add(circuit, clique, operands, watches)
            if clique.kept:
                is_read = bool(watches) or any(is_read for _, _, is_read in operands)
                home[clique.kept[0]].messages.append((start, clique.kept, is_read))
            else:
                results.append(start)
        return self._product(circuit, results), marginals

    def _cliques(
        self, ranks: dict[int, int], small: int
    ) -> tuple[list[_Clique], dict[int, _Clique]]:
        """One for each variable, except that small ones are joined to where they send."""
        size_of, rank_of, last = self._sizes.__getitem__, ranks.__getitem__, self._last
        waiting: dict[int, list[Factor]] = {variable: [] for variable in ranks}
        for factor in self._factors:
            if factor.scope:
                waiting[min(factor.scope, key=rank_of)].append(factor)
        senders: dict[int, list[_Clique]] = {variable: [] for variable in ranks}
        cliques: dict[_Clique, None] = {}
        for variable, near in self.order.steps:
            kept, factors = sorted(near, key=rank_of), waiting[variable]
            size = prod(map(size_of, kept), start=size_of(variable))
            clique = _Clique([variable], kept, size, factors, any(f[2] for f in factors))
            for sender in senders[variable]:
                more = prod(map(size_of, sender.leading))
                # A function's table is never made dense just to be summed over again.
                shrinks = sender.is_sparse and len(sender.kept) > len(kept)
                is_cheap = more * clique.size <= small or shrinks
                if is_cheap and (sender.leading[0] in last) == (variable in last):
                    del cliques[sender]
                    clique.leading = sorted(sender.leading + clique.leading, key=rank_of)
                    clique.size *= more
                    clique.factors += sender.factors
                    clique.is_sparse |= sender.is_sparse
            cliques[clique] = None
            if kept:
                senders[kept[0]].append(clique)
        return list(cliques), {v: clique for clique in cliques for v in clique.leading}

    def _add_dense(
        self,
        circuit: Circuit,
        clique: _Clique,
        operands: list[_Table],
        watches: list[_Table],
    ) -> None:
        variables = clique.leading + clique.kept
        shape = [self._sizes[variable] for variable in variables]
        axes = {variable: axis for axis, variable in enumerate(variables)}
        blocks, readers = [], []
        for start, scope, is_read in operands + watches:
            own = [1] * len(variables)
            for variable in scope:
                axis = axes[variable]
                own[axis] = shape[axis]
            blocks.append(Block(start, start + prod(own), (*own, -1)))
            if is_read:
                readers.append(blocks[-1])
        multiplied = sorted(blocks[: len(operands)], key=lambda block: block.stop - block.start)
        leading, maximises = len(clique.leading), variables[0] in self._last
        circuit.add(Contraction(circuit.size, shape, leading, multiplied, readers, maximises))

    def _add_sparse(
        self,
        circuit: Circuit,
        clique: _Clique,
        operands: list[_Table],
        watches: list[_Table],
    ) -> None:
        """Terms only for the combinations of states that the clique's functions allow."""
        functions = sorted([f for f in clique.factors if f.is_function], key=lambda f: f.scope[-1])
        free = [v for v in clique.leading + clique.kept if all(f.scope[-1] != v for f in functions)]
        count = prod(self._sizes[v] for v in free)
        grid = np.indices([self._sizes[v] for v in free], np.intp).reshape(len(free), count)
        states = dict(zip(free, grid, strict=True))
        is_allowed = np.ones(count, bool)
        for scope, results, _ in functions:
            given = results[tuple([states[v] for v in scope[:-1]])]
            states[scope[-1]] = np.broadcast_to(given, count)
            is_allowed &= given >= 0

        def cells(start: int, scope: Sequence[int]) -> Cells:
            places = np.zeros(count, np.intp)
            for variable in scope:
                places = places * self._sizes[variable] + states[variable]
            return places + start

        owners = cells(0, clique.kept)
        taken = np.flatnonzero(is_allowed)
        taken = taken[owners[taken].argsort(kind="stable")]
        factors = [cells(start, scope)[taken] for start, scope, _ in operands + watches]
        size = prod(self._sizes[v] for v in clique.kept)
        factors = factors or [np.full(len(taken), ONE, np.intp)]
        maximises = clique.leading[0] in self._last
        circuit.add(Sums(circuit.size, size, owners[taken], factors, maximises))

    def _product(self, circuit: Circuit, cells: list[int]) -> int:
        """Of the results of the parts that share no variable."""
        width = 16
        while len(cells) > 1:
            nodes = {i: [cells[i : i + width]] for i in range(0, len(cells), width)}
            cells = list(lay_out(circuit, nodes, nodes if self._last else ()).values())
        return cells[0] if cells else ONE


@lru_cache(maxsize=4)
def remembered_order(
    shapes: tuple[tuple[tuple[int, ...], bool], ...],
    sizes: tuple[tuple[int, int], ...],
    last: frozenset[int],
    limit: int,
) -> Order:
    """Remembered, as other probabilities or other observed states leave it as it was."""
    functions = {scope[-1]: scope[:-1] for scope, is_function in shapes if is_function}
    return best_order(Problem([scope for scope, _ in shapes], dict(sizes), last, functions), limit)
