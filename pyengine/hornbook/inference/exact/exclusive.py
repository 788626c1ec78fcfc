"""cplint's `set_pitaind(or, exc)`: the user's word that the proofs of an atom exclude each other,
and that the goals of one proof are independent. Probabilities then just add and multiply."""

from collections.abc import Sequence
from math import fsum, prod

from ...terms.errors import explained
from ...worlds.diagrams.choices import SymbolicSets
from ...worlds.diagrams.formulas import AND, CONSTANT, IS, NOT, OR
from ...worlds.diagrams.network import Network
from ...worlds.sets import Worlds

_ROUNDING = 1e-9


def added_up(sets: SymbolicSets, roots: Sequence[Worlds]) -> list[float]:
    network = Network(sets, list(roots), sets.check_size)
    values: dict[int, float] = {}
    for gate, inputs in network.inputs.items():
        kind, operands = network.kinds[gate], [values[operand] for operand in inputs]
        if kind == IS:
            _, variable, outcome = sets.gates[gate]
            values[gate] = sets.variables[variable].probabilities[outcome]
        elif kind in (AND, NOT, CONSTANT):
            values[gate] = prod(operands) if kind == AND else 1 - operands[0] if operands else gate
        elif kind == OR and fsum(operands) <= 1 + _ROUNDING:
            values[gate] = min(fsum(operands), 1.0)
        else:
            cause = f"they add up to {fsum(operands):.6g}" if kind == OR else "they form a cycle"
            message = (
                f"set_pitaind(or, exc) says that an atom's proofs exclude each other, but {cause}."
                " Without that setting, overlapping proofs are counted once."
            )
            raise explained(("domain_error", "exclusive_proofs", "or"), message)
    return [float(values[root]) for root in network.roots]
