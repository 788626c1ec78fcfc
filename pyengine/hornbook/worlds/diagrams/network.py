"""The part of the formulas that a query needs, as an acyclic network of wide gates."""

from collections import Counter
from collections.abc import Callable

from . import cycles
from .formulas import AND, CONSTANT, NOT, OR, Formulas

# A cycle that elimination cannot solve is one gate, and each of its own gates reads from that.
LOOP, MEMBER = CONSTANT + 1, CONSTANT + 2


class Network:
    """`inputs` lists every gate after its inputs. A chain of ANDs, or of ORs, is one gate."""

    def __init__(self, formulas: Formulas, roots: list[int], watch: Callable[[], None]) -> None:
        self.formulas = formulas
        self.kinds: dict[int, int] = {}
        self.inputs: dict[int, list[int]] = {}
        self.loops: dict[int, list[int]] = {}  # under negative numbers, which no formula has
        self.loop_of: dict[int, int] = {}
        solution = cycles.solve(formulas, roots, watch) if formulas.equations else cycles.Solution()
        self._solved, self.coefficients = solution.solved, solution.coefficients
        for loop in solution.loops:
            self.loops[-loop[0]] = loop
            self.loop_of.update(dict.fromkeys(loop, -loop[0]))
        self.roots = [self.resolved(root) for root in roots]
        self._collect()
        self._widen()

    def resolved(self, number: int) -> int:
        while (number := self.formulas.plain(number)) in self._solved:
            number = self._solved[number]
        return number

    def loop_operands(self, loop: int) -> list[int]:
        """The gates outside a cycle that it uses, under the numbers that it knows them by."""
        used = [o for member in self.loops[loop] for o in cycles.operands(self.formulas, member)]
        return [number for number in dict.fromkeys(used) if self.loop_of.get(number) != loop]

    def _collect(self) -> None:
        gates, kinds, inputs = self.formulas.gates, self.kinds, self.inputs
        path: list[tuple[int, list[int] | None]] = [(root, None) for root in reversed(self.roots)]
        while path:
            number, operands = path.pop()
            if operands is not None:
                inputs[number] = operands
            elif number not in kinds:
                if number < 0:
                    kind, operands = LOOP, self.loop_operands(number)
                elif number in self.loop_of:
                    kind, operands = MEMBER, [self.loop_of[number]]
                else:
                    kind, a, b = gates[number]
                    operands = [a, b] if kind < NOT else [a] if kind == NOT else []
                if kind != MEMBER:
                    operands = [self.resolved(operand) for operand in operands]
                kinds[number] = kind
                path.append((number, operands))
                path += [(operand, None) for operand in reversed(operands) if operand not in kinds]

    def _widen(self) -> None:
        kinds, inputs = self.kinds, self.inputs
        uses = Counter(operand for operands in inputs.values() for operand in operands)
        uses.update(self.roots)
        for number in list(inputs):
            kind = kinds[number]
            if kind in (AND, OR):
                a, b = inputs[number]
                wide = inputs.pop(a) if kinds[a] == kind and uses[a] == 1 else [a]
                wide += inputs.pop(b) if kinds[b] == kind and uses[b] == 1 else [b]
                inputs[number] = wide
