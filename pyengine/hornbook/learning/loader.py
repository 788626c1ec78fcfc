"""Loading a program that learns: `t(_)` clauses, ProbLog's examples, and cplint's sections."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ..model.loader import ModelLoader
from ..prolog.database import head_and_body
from ..prolog.declarations import indicators_in
from ..prolog.loader import Source, clean_text
from ..terms.errors import PrologError, explained
from ..terms.place import Origin, Place
from ..terms.reader import Reader, ReadError
from ..terms.term import (
    Term,
    indicator,
    is_compound,
    list_items,
    make_list,
    new_var,
    split_list,
)
from ..terms.walk import copy, is_ground, variant_key
from ..terms.writer import format_term
from . import annotated, evidence, keyed, tunables
from .declared import Example

if TYPE_CHECKING:
    from .machine import LearningMachine

_STARTERS = {"sc": "slipcover", "lemur": "lemur", "lift": "liftcover"}
_SECTIONS = {"begin_bg": "bg", "begin_in": "in", "end_bg": None, "end_in": None}
_MAY_BE_ANNOTATED = frozenset([":-", "<-", "::", "::\\+", ":", ";"])


class LearningLoader(ModelLoader):
    machine: "LearningMachine"

    def __init__(self, machine: "LearningMachine", *, checking: bool = False) -> None:
        super().__init__(machine, checking=checking)
        self._is_keyed = False  # whether one of cplint's learners was named
        self._section: str | None = None
        self._in_sections: dict[str, list[tuple[Term, Origin]]] = {"bg": [], "in": []}
        self._open_model: tuple[Term, Place] | None = None
        self._example: list[tuple[Term, bool]] | None = None  # None outside a text of examples
        self._example_place: Place | None = None

    def _load_text(self, source: Source) -> None:
        marked = evidence.with_separators_marked(clean_text(source.text))
        if marked is None and not source.cell.lower().endswith(".ev"):
            self.machine.declared.sources.append(source)
            super()._load_text(source)
            return
        source = Source(source.cell, marked or source.text)
        self._example = []
        if not self._load_by_lines(source):
            super()._load_text(source)
        self._end_example()
        self._example = None

    def _load_by_lines(self, source: Source) -> bool:
        """Examples repeat a few lines, so each is read once, if each is whole and faultless."""
        lines = clean_text(source.text).split("\n")
        try:
            read = {line: self._literals_on(line) for line in set(lines)}
        except (PrologError, ReadError):
            return False
        for number, line in enumerate(lines, 1):
            if (literals := read[line]) is None:
                self._end_example()
            elif literals:
                self._note_seen(literals, Place(source.cell, number, 1))
        return True

    def _literals_on(self, line: str) -> list[tuple[Term, bool]] | None:
        if line == evidence.SEPARATOR:
            return None
        facts = Reader(line, self.machine.operators)
        return [seen for fact in facts if (seen := evidence.observed(_checked(fact.term), None))]

    def load_files(self, files: Term, place: Place | None = None) -> None:
        name = format_term(files[1]) if is_compound(files, "library", 1) else None
        if name is not None and name in _STARTERS.values():
            self._start_library(name)
        else:
            super().load_files(files, place)

    def run_directive(self, goal: Term, origin: Origin) -> None:
        if type(goal) is not str or (goal, 0) in self.machine.predicates:
            super().run_directive(goal, origin)
        elif goal == evidence.END_OF_EXAMPLE:
            self._end_example()
        elif goal in _STARTERS:
            self._start_library(_STARTERS[goal])
        elif goal in _SECTIONS:
            self._start_library(self.machine.declared.library or "slipcover")
            self._section = _SECTIONS[goal]
        else:
            super().run_directive(goal, origin)

    def add_clause(self, clause: Term, origin: Origin) -> None:
        if self._example is not None:
            if seen := evidence.observed(_checked(clause), origin.place):
                self._note_seen([seen], origin.place)
        elif self._is_keyed:
            self._add_keyed(clause, origin)
        elif type(clause) is tuple and clause[0] in _MAY_BE_ANNOTATED:
            self._add_rule(clause, origin)
        else:
            super().add_clause(clause, origin)

    def finish(self) -> None:
        if self._open_model:
            name, place = self._open_model
            self.report("error", f"There is no end(model({format_term(name)})).", place)
        if self._is_keyed:
            self._add_sections()
        self._section = self._open_model = None
        self.machine.declared.fallback_operators = self.fallback_operators()
        super().finish()

    def _add_rule(self, clause: Term, origin: Origin) -> None:
        if not annotated.asks_to_learn(clause) or self._is_users_operator("::"):
            super().add_clause(clause, origin)
            return
        tunable = replace(annotated.read(clause, origin.place), names=origin.variable_names)
        model = self.machine.model
        if tunable.arguments and model.is_set("single_var"):
            message = "Under single_var a clause has one random variable, so one probability."
            raise explained(("permission_error", "create", "parameter", "single_var"), message)
        number = len(model.rules)
        self.style.scattered.update(indicator(head) for head in tunable.heads)
        super().add_clause(tunable.looking_up(number), origin)
        self.machine.declared.tunables[number] = tunable
        self.machine.add_clause(tunables.refusal(number, tunables.UNLEARNT), origin)

    def _note_seen(self, literals: list[tuple[Term, bool]], place: Place) -> None:
        assert self._example is not None
        self._example_place = self._example_place or place
        self._example += literals

    def _end_example(self) -> None:
        if self._example:
            examples = self.machine.declared.examples
            name = f"Example {len(examples) + 1}"
            examples.append(Example(self._example, name, self._example_place))
            self._example, self._example_place = [], None

    def _start_library(self, name: str) -> None:
        self.machine.declared.library = name
        if not self._is_keyed:
            self._is_keyed = True
            self.model.libraries.add(name)
            self.machine.operators.add_all([(500, "fx", "#"), (500, "fx", "-#")])
            self.style.switch(("-", "discontiguous"))
            for key in (("fold", 2), ("int", 1), ("neg", 1)):
                self.machine.declare_dynamic(*key)

    def _add_keyed(self, clause: Term, origin: Origin) -> None:
        is_bracket = indicator(clause) in (("begin", 1), ("end", 1))
        if self._section:
            if self._section == "in":
                annotated.read(clause, origin.place, numbers_tune=True)  # to report its faults
            self._in_sections[self._section].append((clause, origin))
        elif is_bracket and is_compound(clause[1], "model", 1):
            self._bracket(clause[0], clause[1][1], origin)
        elif self._open_model:
            super().add_clause(self._keyed(clause, self._open_model[0]), origin)
        else:
            self._add_rule(clause, origin)

    def _keyed(self, clause: Term, key: Term, defined: frozenset[Term] = frozenset()) -> Term:
        head_and_body(clause)  # which refuses what cannot be a clause
        return keyed.keyed_clause(self.machine, clause, key, defined)

    def _bracket(self, side: str, name: Term, origin: Origin) -> None:
        opened = self._open_model
        self._open_model = (name, origin.place) if side == "begin" else None
        if side == "begin":
            self.machine.add_clause(("int", name), origin)
            if opened:
                self.report(
                    "error", f"There is no end(model({format_term(opened[0])})).", opened[1]
                )
        elif opened is None or variant_key(opened[0]) != variant_key(name):
            message = f"There is no begin(model({format_term(name)})) for this to end."
            self.report("error", message, origin.place)

    def _add_sections(self) -> None:
        """Background clauses wait until now, when it is known which predicates have keys."""
        machine, sections = self.machine, self._in_sections
        self._in_sections = {"bg": [], "in": []}
        for kind in ("output", "input", "input_cw"):
            for fact, _ in self._facts(kind):
                for name, arity in indicators_in(fact):
                    if not machine.lookup(name, arity) and not machine.lookup(name, arity + 1):
                        machine.declare_dynamic(name, arity + 1)
        background = sections["bg"] + self._listed("bg")
        defined = frozenset(indicator(_head(clause)) for clause, _ in background)
        machine.declared.background += [clause for clause, _ in background]
        for clause, origin in background:
            try:
                if indicator(_head(clause))[0] in (":", "::", ";"):
                    message = "Background clauses are certain. Put this one in the input program."
                    raise explained(("domain_error", "background_clause", copy(clause)), message)
                super().add_clause(self._keyed(clause, new_var(), defined), origin)
            except PrologError as error:
                self.report_error(error, origin)
        if sections["in"]:
            program = [clause for clause, _ in self._listed("in") + sections["in"]]
            machine.replace_clauses("in", 1, [])
            machine.add_clause(copy(("in", make_list(program))), sections["in"][0][1])

    def _facts(self, name: str) -> list[tuple[Term, Origin]]:
        predicate = self.machine.predicates.get((name, 1))
        clauses = predicate.clauses if predicate else []
        return [(c.head[1], c.origin) for c in clauses if c.origin and type(c.body) is str]

    def _listed(self, name: str) -> list[tuple[Term, Origin]]:
        lists = [fact for fact in self._facts(name) if split_list(fact[0])[1] == "[]"]
        return [(copy(item), origin) for items, origin in lists for item in list_items(items)]


def _head(clause: Term) -> Term:
    return clause[1] if is_compound(clause, ":-", 2) else clause


def _checked(fact: Term) -> Term:
    if indicator(fact) not in evidence.EVIDENCE or not is_ground(fact):
        message = (
            "Examples are made of facts such as evidence(alarm, true), without variables."
            " Put other clauses with the model."
        )
        raise explained(("domain_error", "evidence", copy(fact)), message)
    return fact
