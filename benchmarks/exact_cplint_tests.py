"""Run cplint's own tests of exact inference from a checkout of friguzzi/cplint.

    python3 benchmarks/exact_cplint_tests.py CHECKOUT

cplint accepts any number within 0.09 of the one that it expects. A test that passes only by that
margin is listed with both numbers, because its expected value is then rounded or wrong.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "pyengine"))

from hornbook.model.loader import ModelLoader
from hornbook.notebook.programs import new_machine
from hornbook.prolog.loader import Source
from hornbook.prolog.machine import Machine
from hornbook.terms.errors import PrologError
from hornbook.terms.reader import Reader
from hornbook.terms.term import Term, Var, deref, indicator, is_compound, list_items, operands
from hornbook.terms.unify import mark, undo, unify
from hornbook.terms.writer import format_term

SUITES = ("test_pita", "test_viterbi", "test_kbest")
CPLINTS_MARGIN, TIGHT = 0.09, 1e-6


def tests(library: Path, suite: str) -> Iterator[tuple[str, Machine, list[Term]]]:
    """Each test's name, a machine with its example loaded, and its goals."""
    machine, example = new_machine(), ""
    text = (library / "cplint_test" / f"{suite}.pl").read_text(encoding="utf-8")
    for clause in Reader(text, machine.operators, suite):
        term = clause.term
        if is_compound(term, ":-", 1) and is_compound(term[1], "ensure_loaded", 1):
            example = format_term(term[1][1][1])
            path = library / f"{example}.pl"
            machine = new_machine()
            ModelLoader(machine).load([Source(str(path), path.read_text(encoding="utf-8"))])
        elif is_compound(term, ":-", 2) and indicator(term[1])[0] == "test":
            goals = [part for goal in operands(term[2], ",") for part in _inside_run(goal)]
            options = list_items(term[1][2]) if len(term[1]) == 3 else []
            yield f"{example}: {term[1][1]}", machine, goals + [option[1] for option in options]


def _inside_run(goal: Term) -> list[Term]:
    if is_compound(goal, "run", 1):
        return operands(goal[1], ",")
    return [] if is_compound(goal, "ansi_format", 3) else [goal]


def alike(found: Term, expected: Term) -> bool:
    """Unification, but for the last digits of floats."""
    found, expected = deref(found), deref(expected)
    if Var in (type(found), type(expected)):
        return unify(found, expected)
    if type(found) is float and type(expected) is float:
        return abs(found - expected) < 1e-12
    if type(found) is tuple and type(expected) is tuple:
        return len(found) == len(expected) and all(map(alike, found, expected))
    return bool(found == expected)


def alike_in_some_order(found: Term, expected: Term) -> bool:
    items, wanted = list_items(found), list_items(expected)
    return len(items) == len(wanted) and any(
        all(map(alike, p, wanted)) for p in permutations(items)
    )


def outcome(machine: Machine, goals: list[Term]) -> tuple[str, str]:
    result = ("agrees", "")
    for goal in goals:
        name = indicator(goal)[0]
        if name == "close_to":
            found, expected = deref(goal[1]), goal[2]
            holds = abs(found - expected) <= (goal[3] if len(goal) == 4 else CPLINTS_MARGIN)
            if abs(found - expected) > TIGHT:
                result = ("within cplint's margin", f"{found:.10g} against {expected}")
        elif name == "=":
            holds = alike(goal[1], goal[2])
        elif name == "perm":
            holds = alike_in_some_order(goal[1], goal[2])
        elif name == "perm_map":
            lists, wanted = list_items(goal[1]), list_items(goal[2])
            holds = len(lists) == len(wanted) and all(map(alike_in_some_order, lists, wanted))
        else:
            holds = machine.once(goal)
        if not holds:
            return "differs", format_term(goal, quoted=True)
    return result


def main(checkout: Path) -> int:
    kinds = ("agrees", "within cplint's margin", "differs", "error")
    print(f"| Suite | {' | '.join(kinds)} |\n|---{'|---:' * len(kinds)}|")
    notes, failures = [], 0
    for suite in SUITES:
        tally: Counter[str] = Counter()
        for name, machine, goals in tests(checkout / "prolog", suite):
            start = mark()
            try:
                kind, detail = outcome(machine, goals)
            except PrologError as error:
                kind, detail = "error", str(error)
            undo(start)
            tally[kind] += 1
            if kind != "agrees":
                notes.append(f"- {name}: {kind}: {detail}")
        print(f"| {suite}.pl | {' | '.join(str(tally[kind]) for kind in kinds)} |")
        failures += tally["differs"] + tally["error"]
    print("", *notes, sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
