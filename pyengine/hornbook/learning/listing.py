"""A fitted model as text: the program as it was written, with numbers in place of `t(_)`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ..model.conditional import ConditionalTable
from ..prolog.bodies import map_goals
from ..prolog.database import Key
from ..prolog.loader import Source, clean_text
from ..terms.place import Place
from ..terms.reader import Reader, ReadError
from ..terms.term import CONS, Term, indicator, is_compound, make_list, operands
from ..terms.writer import format_term
from .annotated import Annotated
from .keyed import takes_key
from .results import names_for, rounded
from .settings import Settings

if TYPE_CHECKING:
    from .machine import LearningMachine

_LOADS_FILES = {("consult", 1), ("include", 1), ("ensure_loaded", 1), (CONS, 2)}


def program_texts(
    machine: "LearningMachine", fitted: Mapping[Place | None, Sequence[str]], dropped: Sequence[str]
) -> tuple[list[str], list[str]]:
    """The whole program, a clause a line; and what a new cell needs of it, beside the cells that
    it will see anyway. `fitted` has what replaces the clause at each place. Facts of the `dropped`
    names, which were examples, are left out."""
    whole: list[str] = []
    own: list[str] = []
    for source in machine.declared.sources:
        is_shared = source.cell in machine.declared.shared_sources
        if is_shared and any(place and place.cell == source.cell for place in fitted):
            own.append(f"% These replace the t(...) clauses of {source.cell}: delete those.")
        for term, place, line in _clauses(machine, source):
            if place in fitted:
                whole += fitted[place]
                own += fitted[place]
            elif indicator(term)[0] not in dropped and not _loads_a_file(term):
                whole.append(line)
                own += [] if is_shared else [line]
    return whole, own


def _loads_a_file(term: Term) -> bool:
    """That file's clauses are listed too."""
    is_load = is_compound(term, ":-", 1) and indicator(term[1]) in _LOADS_FILES
    return is_load and not is_compound(term[1][1], "library", 1)


def _clauses(machine: "LearningMachine", source: Source) -> Iterator[tuple[Term, Place, str]]:
    reader = Reader(clean_text(source.text), machine.operators, source.cell)
    while True:
        try:
            parsed = reader.read(machine.declared.fallback_operators)
        except ReadError:
            continue
        if parsed is None:
            return
        line = parsed.text.strip()
        if "\n" in line:
            line = _on_one_line(machine, parsed.term, parsed.variable_names)
        yield parsed.term, parsed.place, line


def _on_one_line(machine: "LearningMachine", clause: Term, given: Mapping[str, Term]) -> str:
    operators = machine.declared.fallback_operators or machine.operators
    names = names_for(clause, given)

    def text(term: Term, priority: int) -> str:
        return format_term(term, machine.operators, True, priority=priority, names=names)

    if not is_compound(clause, ":-", 2):
        line = format_term(clause, operators, True, names=names)
    else:
        goals = ", ".join(text(goal, 999) for goal in operands(clause[2], ","))
        line = f"{text(clause[1], 1199)} :- {goals}"
    return line + ("." if line[-1].isalnum() or line[-1] in "_)]}'\"!" else " .")


def standing_alone(
    machine: "LearningMachine", clauses: Sequence[Annotated], lines: list[str]
) -> str:
    """A program learnt from models, with what it needs to run on the facts of a new case."""
    background: dict[Key, list[Term]] = {}
    for clause in machine.declared.background:
        head = clause[1] if is_compound(clause, ":-", 2) else clause
        background.setdefault(indicator(head), []).append(clause)
    bodies = [clause.body for clause in clauses]
    called: dict[Key, None] = {}

    def note(goal: Term) -> Term:
        if (key := indicator(goal)) not in called and takes_key(machine, key):
            called[key] = None
            bodies.extend(c[2] for c in background.get(key, ()) if is_compound(c, ":-", 2))
        return goal

    for body in bodies:
        map_goals(body, note)
    defined = {indicator(head) for clause in clauses for head in clause.heads} | background.keys()
    inputs = [format_term(("/", *key), quoted=True) for key in called if key not in defined]
    opening = [":- set_pita(single_var, true)."] if Settings(machine).is_set("single_var") else []
    opening += [f":- dynamic {', '.join(inputs)}."] if inputs else []
    needed = [_on_one_line(machine, c, {}) for key in called for c in background.get(key, ())]
    return "\n".join(opening + lines + needed)


def switch_line(machine: "LearningMachine", name: Term, probabilities: Sequence[float]) -> str:
    setting = ("set_sw", name, make_list(rounded(probabilities)))
    text = format_term(setting, machine.operators, True, spacing=True, names=names_for(name, {}))
    return f":- {text}."


def row_line(table: ConditionalTable, row: int, probabilities: Sequence[float]) -> str:
    """A row of a network's table, as a clause."""

    def node(variable: Term, state: Term) -> str:
        return format_term(("node", variable, state), quoted=True)

    pairs = zip(rounded(probabilities), table.states, strict=True)
    heads = "; ".join(f"{format_term(p)}::{node(table.variable, state)}" for p, state in pairs)
    body = ", ".join(map(node, table.parents, table.given(row)))
    return f"{heads} :- {body}." if body else f"{heads}."


def network_text(tables: Sequence[ConditionalTable]) -> str:
    """In the BIF format."""

    def name(text: str | int) -> str:
        return str(text) if re.fullmatch(r"[\w.+<>=-]+", str(text)) else f'"{text}"'

    def names(texts: Sequence[str | int]) -> str:
        return ", ".join(map(name, texts))

    lines = ["network fitted {", "}"]
    for table in tables:
        kind = f"  type discrete [ {len(table.states)} ] {{ {names(table.states)} }};"
        lines += [f"variable {name(table.variable)} {{", kind, "}"]
    for table in tables:
        parents = f" | {names(table.parents)}" if table.parents else ""
        lines.append(f"probability ( {name(table.variable)}{parents} ) {{")
        for row in range(len(table.chances) // len(table.states)):
            start = f"({names(table.given(row))})" if parents else "table"
            lines.append(f"  {start} {', '.join(map(str, rounded(table.row(row))))};")
        lines.append("}")
    return "\n".join(lines)
