"""Loading a program that may use any of the probabilistic notations, with or without a preamble."""

from functools import partial
from typing import TYPE_CHECKING

from ..prolog.clauses import Predicate
from ..prolog.database import head_and_body
from ..prolog.loader import Loader, Source
from ..prolog.messages import show
from ..terms.errors import PrologError, explained
from ..terms.operators import Operators
from ..terms.place import Origin, Place
from ..terms.reader import Parsed
from ..terms.term import Term, deref, indicator, is_compound, new_var, operands
from ..terms.writer import format_term
from . import library_names, notation, settings, slips  # noqa: F401 - importing settings declares its predicates
from .bif import is_bif
from .completion import complete
from .goals import NEGATIONS
from .grammars import expand_grammar_rule
from .networks import load_network
from .problog import aggregates
from .problog import bodies as problog_bodies
from .problog.evidence import condition_queries, states_evidence
from .rules import VIOLATED, Kind, Model
from .translated import redirect_clause_calls
from .translation import translate

if TYPE_CHECKING:
    from .machine import ModelMachine


_CPLINT_LIBRARIES = {"pita", "mcintyre", "pitaind", "viterbi", "kbest"}
_STARTERS = {"pita", "mc", "pitaind", "viterbi", "kbest"}
_SECTIONS = {"begin_lpad": True, "begin_plp": True, "end_lpad": False, "end_plp": False}
_LEARNING_LIBRARIES = {"phil", "pascal"}
_DECLARATIONS = {"use_module", "op", "dynamic", "discontiguous", "set_prolog_flag"}
_OWN_OPERATORS = Operators().add_all(notation.PROBLOG_OPERATORS)


class ModelLoader(Loader):
    machine: "ModelMachine"

    def __init__(self, machine: "ModelMachine", *, checking: bool = False) -> None:
        super().__init__(machine, checking=checking)
        self._in_section = False
        self._has_examples = False
        self._mentions_abducibles = False
        self._has_distributional_clauses = False
        self._postponed: list[tuple[Term, Origin]] = []
        self._libraries: set[str | None] = set()
        if "::" not in machine.operators:
            machine.operators.add_all(notation.PROBLOG_OPERATORS)

    @property
    def model(self) -> Model:
        return self.machine.model

    def start(self, sources: list[Source]) -> None:
        self.model.is_loading = True
        self._has_examples = any("<examples>" in source.text for source in sources)
        self._mentions_abducibles = any("abducible" in source.text for source in sources)
        self.style.scattered.update([("query", 1), ("evidence", 1), ("evidence", 2)])

    def fallback_operators(self) -> Operators:
        operators = self.machine.operators.copy()
        for priority, kind, names in notation.FALLBACK_OPERATORS:
            for name in names.split():
                if not self._is_users_operator(name):
                    operators.add(priority, kind, name)
        if "aggregate" in self._libraries and not self.model.libraries:
            operators.add(*aggregates.CLOSING_OPERATOR)
        return operators

    def read_query(self, text: str, cell: str = "") -> Parsed:
        query = super().read_query(text, cell)
        if self.model.members and "clause" in text:
            query.term = redirect_clause_calls(query.term)
        return query

    def expand(self, term: Term, origin: Origin) -> list[Term]:
        if is_compound(term, "=>", 2) and self._read(term, origin):
            return [term]  # a utility, which would otherwise be taken for a matching rule
        return expand_grammar_rule(self.machine, term, partial(super().expand, origin=origin))

    def add_clause(self, clause: Term, origin: Origin) -> None:
        model = self.model
        if "aggregate" in self._libraries:
            clause = aggregates.expanded(clause)
        if model.libraries and is_compound(clause, ":-", 2):
            body = redirect_clause_calls(clause[2])
            clause = clause if body is clause[2] else (":-", clause[1], body)
        reading = self._read(clause, origin)
        report = partial(self.report_error, origin=origin)
        for plain in translate(reading, model, origin, report) if reading else [clause]:
            if self._in_section or model.rules:
                key = indicator(head_and_body(plain)[0])
                self.style.scattered.add(key)  # a clause with several heads scatters them anyway
                if self._in_section:
                    model.members.add(key)
            super().add_clause(plain, origin)

    def run_directive(self, goal: Term, origin: Origin) -> None:
        self.machine.switches.place = origin.place
        if type(goal) is str and goal in _STARTERS and (goal, 0) not in self.machine.predicates:
            self.model.libraries.add(goal)
        elif type(goal) is str and goal in _SECTIONS:
            self._in_section = _SECTIONS[goal]
            self.model.libraries.add("lpad")
        elif indicator(goal) in (("action", 1), ("mcaction", 1)) and not self._is_users(goal):
            pass  # do/1 works on any predicate
        elif is_compound(goal, "unknown", 1) and not self._is_users(goal):  # ProbLog's spelling
            super().run_directive(("set_prolog_flag", "unknown", goal[1]), origin)
        elif self._may_constrain(goal) or (
            self._is_storing() and indicator(goal)[0] not in _DECLARATIONS
        ):
            self._postponed.append((goal, origin))
        else:
            super().run_directive(goal, origin)

    def load_files(self, files: Term, place: Place | None = None) -> None:
        name = format_term(files[1]) if is_compound(deref(files), "library", 1) else None
        if name in _CPLINT_LIBRARIES:
            self.model.libraries.add(name)
        elif name in _LEARNING_LIBRARIES:
            message = f"Hornbook has no library({name}). It has slipcover, lemur and liftcover."
            raise explained(("existence_error", "source_sink", files), message, place)
        elif name in library_names.LACKING_OF_PROBLOG:
            message = f"ProbLog's library({name}) is not available."
            raise explained(("existence_error", "source_sink", files), message, place)
        else:
            if name and (complaint := library_names.complaint(name)):
                self.report("warning", complaint, place)
            self._libraries.add(name)
            super().load_files(files, place)

    def finish(self) -> None:
        model = self.model
        is_plain = not model.libraries and not self._has_examples
        decides = model.has(Kind.DECISION) and ("utility", 2) in self.machine.predicates
        observes = bool(model.rules) and states_evidence(self.machine)
        asks = ("query", 1) in self.machine.predicates
        model.is_problog = is_plain and (asks or observes or decides)
        if self._is_storing() and not self.checking:
            problog_bodies.open_to_changes(self.machine, [goal for goal, _ in self._postponed])
        self._run_postponed()
        has_assert_library = self._is_storing()
        self._libraries, self._in_section, model.is_loading = set(), False, False
        self.machine.switches.place = None
        if not self.checking:
            if model.is_problog and (model.rules or self._only_lists_queries()):
                model.is_all_tabled = True
                problog_bodies.rewrite(self.machine, has_assert_library)
                condition_queries(self.machine)
            complete(self.machine)

    def _run_postponed(self) -> None:
        postponed, self._postponed = self._postponed, []
        for goal, origin in postponed:
            try:
                if self.model.has(Kind.ABDUCIBLE):
                    self.add_clause((":-", VIOLATED, goal), origin)
                else:
                    super().run_directive(goal, origin)
            except PrologError as error:
                self.report_error(error, origin)

    def _is_storing(self) -> bool:
        """With ProbLog's library(assert), directives run once all the clauses are there."""
        return "assert" in self._libraries

    def _only_lists_queries(self) -> bool:
        """Plain Prolog may have a query/1 of its own, which would be a rule."""
        return all(type(each.body) is str for each in self.machine.predicates["query", 1].clauses)

    def _load_text(self, source: Source) -> None:
        if not is_bif(source.text):
            super()._load_text(source)
            return
        try:
            load_network(self.machine, source.text, source.cell)
        except PrologError as error:
            self.report_error(error, None)

    def _read(self, clause: Term, origin: Origin) -> notation.Reading | None:
        if type(clause) is not tuple:
            return None
        top = deref(clause[1]) if clause[0] == ":-" else clause
        if type(top) is tuple:
            if top[0] not in notation.MARKS or self._is_users_operator(top[0]):
                return None
        elif type(top) not in (int, float):
            return None
        is_cplint = bool(self.model.libraries)
        if type(top) is tuple and not is_cplint and _is_spelt_as_a_call(top[0], origin):
            return None
        try:
            reading = notation.read(clause, is_cplint or self._has_distributional_clauses)
        except PrologError:
            self._refuse_slip(clause, origin)
            raise
        if reading is None:
            self._refuse_slip(clause, origin)
        self._has_distributional_clauses |= reading is not None and clause[0] in ("~", ":=")
        return reading

    def _refuse_slip(self, clause: Term, origin: Origin) -> None:
        if advice := slips.advice(clause, partial(show, self.machine, origin=origin)):
            raise explained(("domain_error", "probabilistic_clause", new_var()), advice)

    def _is_users_operator(self, name: str) -> bool:
        """A program that declares one of these operators itself has its own use for it."""
        now, own = self.machine.operators, _OWN_OPERATORS
        changed = (now.infix.get(name), now.prefix.get(name)) != (
            own.infix.get(name),
            own.prefix.get(name),
        )
        return changed and not self.model.libraries

    def _is_users(self, goal: Term) -> bool:
        return indicator(goal) in self.machine.predicates

    def _may_constrain(self, directive: Term) -> bool:
        """Whether `:- Goal` calls the model, and so may be a constraint on abducibles."""
        if not self._mentions_abducibles or not (
            self._in_section or self.model.has(Kind.ABDUCIBLE)
        ):
            return False
        for goal in operands(directive, ","):
            if type(goal) is tuple and indicator(goal) in NEGATIONS:
                goal = deref(goal[1])
            if type(goal) in (str, tuple) and indicator(goal) not in (("[|]", 2), (":", 2)):
                found = self.machine.lookup(*indicator(goal))
                if found is None or (isinstance(found, Predicate) and found.module is None):
                    return True
        return False


def _is_spelt_as_a_call(name: str, origin: Origin) -> bool:
    """`abducible(rain).` is a fact of plain Prolog, where `abducible rain.` cannot be."""
    is_fallback = name in ("abducible", "map_query", "~", "<-")
    return is_fallback and isinstance(origin, Parsed) and origin.text.startswith(f"{name}(")
