"""Diagrams or tables: whichever is cheaper for the formulas in hand.

What tables will cost is known in advance, and what a diagram will is not. So a diagram gets a
share of the tables' time to show that it is quicker. A small formula tries one first, and then
needs no NumPy.
"""

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from ...worlds.diagrams.atoms import AtomSets
from ...worlds.diagrams.compiler import Compiled
from ...worlds.diagrams.diagram import FALSE, TRUE
from ...worlds.sets import Worlds
from .weights import Weighing, Weight

if TYPE_CHECKING:
    from ...circuits.circuit import Circuit
    from ...circuits.layers import Floats
    from .tables import Marginals

_SMALL_FORMULA, _FIRST_EFFORT = 3_000, 60_000
_CHEAP_TABLES, _ENTRIES_A_GATE = 4_000_000, 600
_ENTRIES_A_STEP = 600  # a diagram's step takes about a third of their time
_SHARE_IF_WIDE, _STEPS_A_GATE = 4, 12
_MANY_ROOTS = 8


class ExactSets(AtomSets):
    def is_satisfiable(self, worlds: Worlds) -> bool:
        """The solver asks this often, and mostly of a small part of what it has built."""
        if not self.conditionals and not self.totals:
            compiled = self.try_to_compile([worlds], effort=_FIRST_EFFORT)
            if compiled:
                return compiled.roots[0] != FALSE
        return bool(weigh(self, worlds, []).total)


class Plan(Protocol):
    entries: int
    width: int


Tables = TypeVar("Tables", bound=Plan)


def route(
    sets: ExactSets,
    roots: Callable[[], list[Worlds]],
    tabulate: Callable[[], Tables | None],
    on_top: Collection[int] = (),
    first_effort: int = 0,
) -> Compiled | Tables:
    """`tabulate` gives None for a formula with a cycle. A diagram may get a head start."""
    forced = sets.machine.model.settings["exact"]
    unwritten = sum(len(total.results) for total in sets.totals) + len(sets.gates)
    unwritten += sum(len(conditional.table.chances) for conditional in sets.conditionals)
    if unwritten <= _SMALL_FORMULA and not sets.conditionals:
        first_effort = max(first_effort, _FIRST_EFFORT)
    is_early = first_effort and forced == "auto"
    if is_early and (compiled := sets.try_to_compile(roots(), on_top, first_effort)):
        return compiled
    plan = None if forced == "diagrams" else tabulate()
    fits = plan is not None and plan.entries <= sets.most_entries
    if plan is not None and fits:
        is_cheap = plan.entries <= _CHEAP_TABLES + _ENTRIES_A_GATE * unwritten
        if is_cheap or sets.conditionals or forced == "tables":
            return plan
        return sets.try_to_compile(roots(), on_top, plan.entries // _ENTRIES_A_STEP) or plan
    has_hope = plan is None or not sets.conditionals or unwritten <= _SMALL_FORMULA
    # Where tables are too wide, a diagram that fits at all has found a structure, and is quick.
    effort = None if plan is None else sets.limit // _SHARE_IF_WIDE + _STEPS_A_GATE * unwritten
    if has_hope and (compiled := sets.try_to_compile(roots(), on_top, effort)):
        return compiled
    if plan is None:
        raise sets.too_wide("")
    raise sets.too_wide(
        f"This query's width is at least {plan.width}: tables over so many variables at once would"
        f" need over {plan.entries:.0e} entries, and may have {sets.most_entries:,}. "
    )


class Weighed(NamedTuple):
    total: Weight  # the probability of the evidence
    shares: list[Weight]  # of each answer, given the evidence; none if that is impossible


def weigh(
    sets: ExactSets, evidence: Worlds, answers: Sequence[Worlds], *, every_digit: bool = False
) -> Weighed:
    """Among several answers, one below the range of floats may get 0, unless `every_digit`."""
    if evidence == FALSE or (evidence == TRUE and max(answers, default=0) <= TRUE):
        return Weighed(float(evidence), [float(answer) for answer in answers if evidence])

    def tabulate() -> "Marginals | None":
        from .tables import Marginals

        return Marginals.plan(sets, evidence, answers)

    def roots() -> list[Worlds]:
        return [evidence, *[sets.both(evidence, answer) for answer in answers]]

    found = route(sets, roots, tabulate)
    if not isinstance(found, Compiled):
        return Weighed(*found.weigh(every_digit or len(answers) == 1))
    weighing = Weighing(sets, found)
    given, *joint = found.roots
    return Weighed(weighing.of[given], [weighing.ratio(both, given) for both in joint if given])


def circuit_for(
    sets: ExactSets, roots: Sequence[Worlds], probes: Sequence[Worlds] = (), batch: int = 1
) -> "Circuit":
    """A circuit with these roots, whose inputs are the slots of `sets` and then two for each probe.

    A world weighs the first of the two where the probe holds, and the second where it does not.
    `batch` is about how many settings it will be run on at once.
    """
    from .circuits import diagram_circuit, with_probes
    from .tables import Roots

    head_start = _FIRST_EFFORT + _STEPS_A_GATE * len(sets.gates) if len(roots) > _MANY_ROOTS else 0
    found = route(
        sets,
        lambda: with_probes(sets, roots, probes),
        lambda: Roots.plan(sets, roots, probes),
        first_effort=0 if sets.conditionals else head_start,
    )
    if isinstance(found, Compiled):
        return diagram_circuit(sets, found, 2 * len(probes))
    return found.circuit(batch)


def weights_of(sets: ExactSets, circuit: "Circuit") -> "Floats":
    """The model's own probabilities, and 1 for the probes."""
    import numpy as np

    weights = np.ones(circuit.inputs)
    count = circuit.inputs - circuit.spare
    weights[:count] = sets.chances[:count]
    return weights
