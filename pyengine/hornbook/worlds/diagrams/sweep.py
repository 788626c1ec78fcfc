"""Building diagrams by following a plan, with each new variable above or below the earlier ones.

Above is cheap: a new diagram shares all that was built. It suits recursion that makes its choice
before it recurses. Below puts causes over their effects, which suits Bayesian networks and chains
that recurse first, but each step would copy everything built so far. So now and then the sweep
sets the past aside as a layer, and goes on with one variable that says which class of pasts holds.
At the end the layers are stacked into one diagram. A chain's cost is linear either way.
"""

from collections.abc import Callable, Collection
from typing import NamedTuple

from .cycles import well_founded
from .diagram import BOTTOM, FALSE, Diagrams, Node, Outgrown, reachable
from .formulas import AND, CONSTANT, IS, NOT, OR
from .network import LOOP, Network
from .ordering import Plan

_PAST = -BOTTOM  # the level of the variable that stands for all layers so far
_LAYER_DEPTH = 6
_FUEL = 2_000


class Paused(Exception):
    """The sweep has had its share of work. It can go on."""


class Layer(NamedTuple):
    """A piece of diagram from each class of pasts to the next classes, numbered ~0, ~1, ..."""

    entries: list[int]
    nodes: list[Node]


class Sweep:
    def __init__(
        self,
        network: Network,
        plan: Plan,
        limit: int,
        watch: Callable[[], None],
        *,
        below: bool,
        layered: bool = False,
        on_top: Collection[int] = (),
    ) -> None:
        self.network, self.plan, self.limit, self.watch = network, plan, limit, watch
        self.levels = {v: i if below else -i for i, v in enumerate(plan.variables)}
        for variable in self.levels.keys() & on_top:
            self.levels[variable] -= 2 * len(plan.variables)
        self.diagrams = Diagrams(self._refuel)
        self.stage = 0
        self.work = 0
        self._step = 0
        self._stages_done = [0]  # how many, each time that it was given fuel
        self._allowance = 0
        self._values: dict[int, int] = {}
        self._kept = 0  # nodes that lie in layers
        self._cleaned_at: tuple[int, int] | None = None
        self._layers: list[Layer] = []
        self._classes = 1
        self._layer_depth = _LAYER_DEPTH
        self._next_layer = _LAYER_DEPTH if layered else BOTTOM
        self._work_at_layer = self._stage_at_layer = 0

    @property
    def progress(self) -> float:
        return self.stage / len(self.plan.stages)

    def work_ahead(self) -> float:
        """At the pace of the latter half of its work so far."""
        halfway = self._stages_done[len(self._stages_done) // 2]
        return self.work / 2 / (self.stage - halfway + 1) * (len(self.plan.stages) - self.stage)

    def run(self, allowance: int) -> list[int]:
        """Work for a while. Returns the roots' diagrams, or raises `Paused` or `Outgrown`."""
        self._allowance = self.work + allowance
        while self.stage < len(self.plan.stages):
            try:
                self._run_stage()
            except Outgrown:
                if self._cleaned_at == (self.stage, self._step):
                    raise
                self._cleaned_at = (self.stage, self._step)
                self._drop_dead_nodes()
        return [self._stacked(self._values[root]) for root in self.network.roots]

    def _refuel(self) -> int:
        self.watch()
        if self.diagrams.entries() + self._kept > self.limit:
            raise Outgrown
        if self.work >= self._allowance:
            raise Paused
        self.work += _FUEL
        self._stages_done.append(self.stage)
        return _FUEL

    def _run_stage(self) -> None:
        values, diagrams = self._values, self.diagrams
        steps = self.plan.stages[self.stage]
        while self._step < len(steps):
            kind, number, a, b = steps[self._step]
            if kind == AND:
                values[number] = diagrams.both(values[a], values[b])
            elif kind == OR:
                values[number] = diagrams.either(values[a], values[b])
            elif kind == IS:
                width = self.network.formulas.widths[a]
                values[number] = diagrams.outcome(self.levels[a], b, width)
            elif kind == NOT:
                values[number] = diagrams.negate(values[a])
            elif kind == CONSTANT:
                values[number] = number
            elif kind == LOOP:
                self._solve_loop(number)
            self._step += 1
        if self.stage >= self._next_layer and self.stage + 1 < len(self.plan.stages):
            self._forget_spent()
            self._try_layer()
        self._forget_spent()
        self.stage += 1
        self._step = 0

    def _forget_spent(self) -> None:
        for number in self.plan.spent[self.stage]:
            self._values.pop(number, None)

    def _solve_loop(self, loop: int) -> None:
        network = self.network
        inputs = {n: self._values[network.resolved(n)] for n in network.loop_operands(loop)}
        solved = well_founded(network.formulas, network.loops[loop], inputs, self.diagrams)
        self._values.update({n: solved[n] for n in network.loops[loop] if n in network.inputs})

    def _fresh_store(self) -> Diagrams:
        self.diagrams.seal()
        self.diagrams = Diagrams(self._refuel)
        return self.diagrams

    def _drop_dead_nodes(self) -> None:
        nodes = self.diagrams.nodes
        alive = reachable(nodes, self._values.values())
        if 2 * len(alive) + self._kept > self.limit:
            raise Outgrown
        make = self._fresh_store().make
        moved = {0: 0, 1: 1}
        for number in alive:
            level, *children = nodes[number]
            moved[number] = make((level, *[moved[child] for child in children]))
        self._values = {gate: moved[number] for gate, number in self._values.items()}

    def _try_layer(self) -> None:
        """Set the past aside, unless telling its classes apart costs more than it took to build."""
        alive = sorted({number for number in self._values.values() if number > 1})
        work = self.work - self._work_at_layer + _FUEL
        found = self._layer(alive, 2 * work // _cost_of_state(alive)) if alive else None
        # Afterwards every step pays for every class, which must not be more than steps cost now.
        steps = sum(map(len, self.plan.stages[self._stage_at_layer : self.stage + 1]))
        if found is None or len(found[1]) * steps > 4 * work:
            self._layer_depth *= 2
        else:
            layer, classes = found
            self._layers.append(layer)
            self._kept += len(layer.nodes)
            self._classes = len(classes)
            self._layer_depth = _LAYER_DEPTH
            self._work_at_layer, self._stage_at_layer = self.work, self.stage
            make = self._fresh_store().make
            truths = zip(alive, zip(*classes, strict=True), strict=True)
            moved = {old: make((_PAST, *truth)) for old, truth in truths}
            self._values = {gate: moved.get(old, old) for gate, old in self._values.items()}
        self._next_layer = self.stage + self._layer_depth

    def _layer(self, alive: list[int], budget: int) -> tuple[Layer, list[Node]] | None:
        """Follow all the live diagrams together; a class is one way that they can all end."""
        nodes = self.diagrams.nodes
        built: list[Node] = []
        classes: list[Node] = []
        numbers: dict[Node, int] = {}

        def branches(state: Node, level: int, width: int) -> list[Node]:
            rows = [nodes[n][1:] if nodes[n][0] == level else (n,) * width for n in state]
            return list(zip(*rows, strict=True))

        def follow(state: Node) -> int:
            top = min([nodes[n] for n in state])
            if top[0] == BOTTOM:
                number = ~len(classes)
                classes.append(state)
            elif len(numbers) > budget:
                return FALSE
            else:
                following = branches(state, top[0], len(top) - 1)
                children = [numbers[s] if s in numbers else follow(s) for s in following]
                number = len(built)
                built.append((top[0], *children))
            numbers[state] = number
            return number

        starts = branches(tuple(alive), _PAST, self._classes)
        entries = [numbers[s] if s in numbers else follow(s) for s in starts]
        self.work += len(numbers) * _cost_of_state(alive)
        return (Layer(entries, built), classes) if len(numbers) <= budget else None

    def _stacked(self, root: int) -> int:
        node, make = self.diagrams.nodes[root], self.diagrams.make
        if node[0] != _PAST:
            return root
        ends = list(node[1:])
        for layer in reversed(self._layers):
            # The classes lie at the far end of the list, where their negative numbers find them.
            moved = [FALSE] * len(layer.nodes) + ends[::-1]
            for number, (level, *children) in enumerate(layer.nodes):
                moved[number] = make((level, *[moved[child] for child in children]))
            ends = [moved[entry] for entry in layer.entries]
        return ends[0]


def _cost_of_state(alive: list[int]) -> int:
    return 2 + len(alive) // 4
