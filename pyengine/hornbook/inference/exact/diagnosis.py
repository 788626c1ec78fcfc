"""What the evidence has to do with an answer: how it came about, and which part of it counts."""

from ...model.networks import NODE
from ...terms.term import Term
from ...worlds.diagrams.diagram import TRUE
from ...worlds.diagrams.formulas import IS, STATE
from ...worlds.diagrams.ground_clauses import atom_with
from ...worlds.diagrams.variables import Conditional
from ...worlds.networks.proofs import conjuncts, gate_of
from .grounding import show
from .reasons import Reasons
from .routes import ExactSets, weigh
from .search import Choice
from .wording import instance

_STORIES, _RIVALS = 3, 2
_MOST_OBSERVATIONS, _MOST_GATES = 60, 2_000_000


def stories(reasons: Reasons) -> list[tuple[bool, float, list[Choice]]]:
    """The likeliest ways for the evidence to come about, with the query true and with it false.
    Each has its probability given the evidence, and its choices with causes before effects."""
    sets = reasons.sets
    found = []
    for holds, most in ((True, _STORIES), (False, _RIVALS)):
        if reasons.probability != (not holds):
            query = reasons.query if holds else sets.negate(reasons.query)
            for chance, choices in reasons.explanations(sets.both(query, reasons.given), most):
                found.append((holds, chance, sorted(choices, key=lambda c: _depth(sets, c))))
    return found


def _depth(sets: ExactSets, choice: Choice) -> int:
    """Slots are handed out as choices are made, and a clause's is made after its body's."""
    return sets.variables[choice[0]].slots[0]


def influences(reasons: Reasons) -> tuple[float, list[tuple[str, float]]]:
    """The answer with no evidence; and for each observation, the answer without just that one.
    The observation that makes the most difference comes first."""
    sets, answer = reasons.sets, float(reasons.probability)

    def answer_given(literals: list[int]) -> float:
        given = TRUE
        for literal in literals:
            given = sets.joined(given, literal if literal >= 0 else sets.negate(~literal))
        return float(weigh(sets, given, [reasons.query]).shares[0])

    observed = conjuncts(sets, reasons.given)
    if len(observed) > min(_MOST_OBSERVATIONS, _MOST_GATES // (len(sets.gates) + sets.slots)):
        return answer_given([]), []
    moves = [
        (text, answer_given([other for other in observed if other != literal]))
        for literal in observed
        if (text := literal_text(sets, literal))
    ]
    return answer_given([]), sorted(moves, key=lambda move: -abs(move[1] - answer))


def literal_text(sets: ExactSets, literal: int) -> str | None:
    atom = atom_of(sets, gate_of(literal))
    return None if atom is None else ("\\+ " if literal < 0 else "") + show(sets.machine, atom)


def atom_of(sets: ExactSets, gate: int) -> Term | None:
    kind, a, b = sets.gates[gate]
    if kind == IS:
        return instance(sets.variables[a]).heads[b]
    if kind == STATE and isinstance(conditional := sets.dependents[a], Conditional):
        return (NODE[0], conditional.table.variable, conditional.table.states[b])
    return atom_with(sets.atoms[gate]) if gate in sets.atoms else None
