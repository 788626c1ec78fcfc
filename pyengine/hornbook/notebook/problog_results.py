"""What a ProbLog program shows when it is run by itself: its queries, and its best decisions."""

from collections.abc import Sequence

from ..inference.exact.problog import decision_rows, problog_rows
from ..model.rules import Kind
from ..prolog.registry import builtin
from ..terms.term import Term
from ..terms.walk import variables
from ..terms.writer import format_term
from .cells import Cell
from .display.stream import Item, table_item
from .machine import NotebookMachine
from .programs import Indicator, Program


def goals(program: Program, other_cells: set[str], notebook: Sequence[Cell]) -> str:
    """The query that running one of the program's cells stands for; empty if there is none."""
    machine = program.machine
    if not machine.model.is_problog or machine.declared.tunables:
        return ""

    def is_stated_here(key: Indicator) -> bool:
        clauses = machine.predicates[key].clauses if key in machine.predicates else ()
        return any(each.origin and each.origin.place.cell not in other_cells for each in clauses)

    # Deciding may take long, so a notebook that has queries is left to ask for it.
    decides = machine.model.has(Kind.DECISION) and all(c.kind != "query" for c in notebook)
    wanted = {
        "'$show_decisions'": decides and is_stated_here(("utility", 2)),
        "'$show_problog_results'": is_stated_here(("query", 1)),
    }
    return ", ".join(goal for goal, is_wanted in wanted.items() if is_wanted)


@builtin("'$show_problog_results'")
def show_results(machine: NotebookMachine) -> bool:
    machine.report(_table(machine, ["Query", "Probability"], problog_rows(machine) or []))
    return True


@builtin("'$show_decisions'")
def show_decisions(machine: NotebookMachine) -> bool:
    rows, value = decision_rows(machine)
    caption = f"Expected utility: {value:.12g}"
    machine.report(
        _table(machine, ["Decision", "Taken"], rows) | {"caption": caption, "score": value}
    )
    return True


def _table(
    machine: NotebookMachine, columns: list[str], rows: Sequence[tuple[Term, float]]
) -> Item:
    def written(atom: Term) -> str:
        return format_term(atom, machine.operators, True, names=dict.fromkeys(variables(atom), "_"))

    return table_item(columns, [[written(atom), number] for atom, number in rows]) | {
        "results": True
    }
