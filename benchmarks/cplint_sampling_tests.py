"""Run cplint's own tests of sampling from a checkout of friguzzi/cplint.

    python3 benchmarks/cplint_sampling_tests.py CHECKOUT

Each test runs as it is written, with its own wide margin. Its query then runs again with many more
samples, and an expected value that this rules out is listed beside the right one.
"""

import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1] / "pyengine"))

from hornbook.model.loader import ModelLoader
from hornbook.notebook.programs import new_machine
from hornbook.prolog.loader import Source
from hornbook.prolog.machine import Machine
from hornbook.prolog.registry import BUILTINS
from hornbook.terms.errors import PrologError
from hornbook.terms.reader import Reader
from hornbook.terms.term import Term, deref, indicator, is_compound, operands
from hornbook.terms.walk import copy
from hornbook.terms.writer import format_term

MARGINS = {"close_to": 0.09, "relatively_close_to": 0.1}
SECONDS_FOR_A_CLOSER_LOOK = 0.5
MOST_SAMPLES = 2_000_000
# An expected value is wrong if it is off by more than rounding, and by five standard errors.
ROUNDING = 0.01


def tests(library: Path) -> Iterator[tuple[str, Machine, list[Term]]]:
    """Each test's name, a machine with its example loaded, and its goals."""
    machine, example = new_machine(), ""
    text = (library / "cplint_test" / "test_mc.pl").read_text(encoding="utf-8")
    for clause in Reader(text, machine.operators, "test_mc.pl"):
        term = clause.term
        if is_compound(term, ":-", 1) and is_compound(term[1], "ensure_loaded", 1):
            path = library / f"{format_term(term[1][1][1])}.pl"
            machine, example = new_machine(), path.stem
            ModelLoader(machine).load([Source(str(path), path.read_text(encoding="utf-8"))])
        elif is_compound(term, ":-", 2) and is_compound(term[2], "run", 1):
            machine.randomness.seed(1)
            yield f"{example}: {term[1][1]}", machine, operands(term[2][1], ",")


def holds(machine: Machine, goal: Term) -> bool:
    name = indicator(goal)[0]
    if name not in MARGINS:
        return machine.once(goal)
    found, expected = deref(goal[1]), goal[2]
    margin = goal[3] if len(goal) == 4 else MARGINS[name]
    return bool(abs(found - expected) <= margin * (expected if name != "close_to" else 1))


def closer_look(machine: Machine, goals: list[Term]) -> tuple[float, float, float] | None:
    """The expected value, our estimate from many samples, and half its 95% interval."""
    query, check = goals[:2]
    builtin = BUILTINS.get(indicator(query))
    if builtin is None or indicator(check)[0] not in MARGINS:
        return None
    position = [argument.name for argument in builtin.arguments].index("Samples") + 1
    reports: list[dict[str, Any]] = []
    machine.reporter = reports.append
    count, seconds = query[position], 0.0
    while seconds < SECONDS_FOR_A_CLOSER_LOOK / 4 and count < MOST_SAMPLES:
        count, start = min(4 * count, MOST_SAMPLES), time.process_time()
        machine.once(copy((*query[:position], count, *query[position + 1 :])))
        seconds = time.process_time() - start
    low, high = reports[-1]["interval"]
    return check[2], reports[-1]["value"], (high - low) / 2


def main(checkout: Path) -> int:
    tally: Counter[str] = Counter()
    rows, failures = [], []
    for name, machine, goals in tests(checkout / "prolog"):
        try:
            with machine.running():
                look = closer_look(machine, list(copy(("", *goals))[1:]))
                passes = all(holds(machine, goal) for goal in goals)
        except PrologError as error:
            tally["errors"] += 1
            failures.append(f"- {name}: {error}")
            continue
        tally["pass as written" if passes else "miss cplint's margin"] += 1
        if look and abs(look[0] - look[1]) > max(2.5 * look[2], ROUNDING * abs(look[1])):
            verdict = "passes" if passes else "misses"
            rows.append(f"| {name} | {look[0]:.4g} | {look[1]:.4g} ± {look[2]:.1g} | {verdict} |")
        elif not passes:
            found = f"{look[1]:.4g} ± {look[2]:.1g} against {look[0]:.4g}" if look else "failed"
            failures.append(f"- {name}: misses the margin with its few samples; with many, {found}")
    print(", ".join(f"{count} {kind}" for kind, count in tally.items()), end=".\n\n")
    print("| Test | cplint expects | Right value | As written |\n|---|---:|---:|---|")
    print(*rows, "", *failures, sep="\n")
    return 1 if tally["errors"] else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
