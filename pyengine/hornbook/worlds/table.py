"""A table of answers, each with its set of worlds."""

from __future__ import annotations

from typing import Generic, TypeVar

from ..terms.errors import PrologError, explained
from ..terms.operators import Operators
from ..terms.place import Place
from ..terms.term import Term, new_var
from ..terms.writer import format_term
from .keys import Flat, term_of
from .nature import Nature, Site
from .sets import Outcomes, Worlds
from .terms import first_varying, substitute

NEGATED = "\\+"
Body = TypeVar("Body")  # the step that runs a table's goal


class Answer:
    __slots__ = ("earlier", "flat", "ground", "proofs", "variables", "worlds")

    def __init__(self, flat: tuple[Term, ...], variables: int) -> None:
        self.flat = flat
        self.variables = variables
        self.ground = None if variables else term_of(flat)
        self.worlds: Worlds = 0  # what consumers are given
        self.proofs: Worlds = 0  # with equations: what the latest filling found
        self.earlier: Worlds = 0  # in the alternating fixpoint: `worlds` of the phase before

    def term(self) -> Term:
        return self.ground or term_of(self.flat)


class Table(Generic[Body]):
    """`call` is the key of `call(Goal)`, or of `call(Goal, State)` if the goal reads a switch.

    An answer gives values to `outputs` variables: the goal's, and then the state's successor.
    """

    def __init__(self, call: Flat, outputs: int, body: Body) -> None:
        self.call, self.outputs = call, outputs
        self.body = body
        self.is_negation = False
        self.is_memo = False  # of a predicate that is not tabled, and so is in no cycle
        self.is_guard = False  # of one that nobody declared tabled
        self.nature: Nature | None = None  # of its goal, unless that is negated
        self.size = 0
        self.fillings = 0
        self.answers: list[Answer] = []
        self.known: dict[tuple[Term, ...], Answer] = {}
        self.errors: Outcomes = []
        self.complete: Worlds = 0
        # While it is being filled
        self.wanted: Worlds = 0
        self.position: int | None = None  # among the open tables
        self.oldest = 0  # the position of the oldest open table that it depends on
        self.root = 0  # and of the oldest that waits for it through plain calls alone
        self.consumers: dict[Table[Body], None] = {}
        self.turn = 0  # how often its goal has been run
        # The consumers that have stopped reading it, each with its own turn at the time.
        self.left_by: dict[Table[Body], int] = {}
        self.is_stale = False
        self.assumed: Worlds = 0  # where a negated goal is taken to hold
        self.undefined: Outcomes = []
        self.site: Site | None = None  # of the call that opened it
        self.caller: Table[Body] | None = None

    @property
    def goal(self) -> Term:
        return term_of(self.call)[1]

    def renamed(self) -> tuple[Term, Term]:
        """Its call with fresh variables, and the term of those that an answer binds."""
        variables = [new_var() for _ in range(self.outputs)]
        return term_of(self.call, None if self.is_negation else variables), ("answer", *variables)

    def new_answer(self, flat: tuple[Term, ...], variables: int) -> Answer:
        answer = self.known[flat] = Answer(flat, variables)
        self.answers.append(answer)
        return answer

    def holds(self) -> Worlds:
        """Where a goal with no variables has its one answer."""
        return self.answers[0].worlds if self.answers else 0

    def instance(self, answer: Answer) -> Term:
        """Its goal as an answer binds it."""
        if self.is_negation:
            return self.goal[1]
        return term_of(self.call, answer.term()[1:])[1]

    def place(self) -> Place | None:
        return self.site.place() if self.site else None


def incomplete_error(table: Table[Body], operators: Operators) -> PrologError:
    message = (
        "A cut, a condition or an all-solutions goal needs every answer of a call that depends"
        f" on it, in the cycle {cycle_text(table, operators)}."
    )
    return explained(("permission_error", "access", "incomplete_table", "cycle"), message)


def cycle_text(start: Table[Body], operators: Operators) -> str:
    """A shortest way from a table back to itself, as text."""
    calls: dict[Table[Body], Table[Body]] = {}
    frontier = [start]
    for table in frontier:
        for caller in (*table.consumers, table.caller):
            if caller is not None and caller not in calls:
                calls[caller] = table
                frontier.append(caller)
    path = [start]
    while (callee := calls.get(path[-1], start)) is not start:
        path.append(callee)
    goals = [(NEGATED, t.goal[1]) if t.is_negation else t.goal for t in (*path, start)]
    shown = [_without_varying(goal) for goal in goals]
    return " -> ".join(format_term(goal, operators, quoted=True) for goal in shown)


def _without_varying(goal: Term) -> Term:
    while (varying := first_varying(goal)) is not None:
        goal = substitute(goal, varying, "...")
    return goal
