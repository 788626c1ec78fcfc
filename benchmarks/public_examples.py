"""Run the queries of cplint on SWISH's public examples, and check the answers against cplint.

    python benchmarks/public_examples.py SWISH [--peer CPLINT MATRIX BDDEM]

The folders are checkouts of friguzzi's swish, cplint, matrix and bddem. Every `.pl` file in
`examples/inference` is run, and the notebooks whose names start with a to l. cplint's answers are
kept in a cache outside the project, so only the first run waits for them. Without `--peer`, only
the results that the examples state in comments are checked.
"""

import argparse
import re
import signal
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from swish_examples.claims import sampling_goal
from swish_examples.cplint import Cplint
from swish_examples.verdicts import judge

from hornbook.notebook.cells import Cell, scope
from hornbook.notebook.display.stream import Display, Item
from hornbook.notebook.formats import read_file
from hornbook.notebook.session import Session

OUTCOMES = {
    "agrees": "Agrees with the reference",
    "answers": "Answers, with no reference to check against",
    "differs": "Differs from the reference",
    "fails": "Fails",
    "error": "Error",
    "time": "Out of time",
}
_NEEDS_R_OR_WORDNET = re.compile(r"^[^%\n]*(<-\s*library\(|\w+\s+<-\s|library\((r/|wn))", re.M)


class Result(NamedTuple):
    file: str
    query: Cell
    outcome: str
    detail: str
    seconds: float


def example_files(swish: Path, pattern: str) -> Iterator[Path]:
    for path in sorted((swish / "examples" / "inference").glob(pattern)):
        if path.suffix == ".pl" or (path.suffix == ".swinb" and "a" <= path.name[0] <= "l"):
            yield path


def run_query(
    session: Session, cells: list[Cell], cell: Cell, limit: float, goal: str | None = None
) -> tuple[str, list[Item]]:
    """Run one query as the page would, and press Stop after `limit` seconds of processor time."""
    items: list[Item] = []
    signal.signal(signal.SIGPROF, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_PROF, limit)
    try:
        display = Display(items.append, pictures=goal is None)
        status = session.run(cells, cell.name, display, seed=1, goal=goal).status
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return status, items


def answer_in(items: list[Item]) -> Item:
    return next(item for item in items if item["type"] == "answer")


def run_file(path: Path, cplint: Cplint | None, limit: float) -> Iterator[Result]:
    cells, session = read_file(path).cells, Session()
    for position, cell in enumerate(cells):
        program = "\n".join(seen.text for seen in scope(cells, position))
        if cell.kind != "query" or not cell.text.strip():
            continue
        if _NEEDS_R_OR_WORDNET.search(program):
            yield Result(path.name, cell, "left out", "", 0)
            continue
        started = time.process_time()
        status, items = run_query(session, cells, cell, limit)
        seconds = time.process_time() - started
        errors = [item["message"] for item in items if item.get("severity") == "error"]
        if errors:
            outcome, detail = "error", errors[-1]
        elif status != "true":
            outcome, detail = "time" if status == "stopped" else "fails", ""
        else:
            outcome, detail = judge(program, cell.text, answer_in(items), cplint)
            if outcome == "answers" and cplint and (goal := sampling_goal(answer_in(items))):
                status, items = run_query(session, cells, cell, limit, goal)
                if status == "true":
                    outcome, detail = judge(program, goal, answer_in(items), cplint)
        yield Result(path.name, cell, outcome, detail, seconds)
    session.close()


def describe(result: Result) -> str:
    query = " ".join(result.query.text.split())[:100]
    line = f"{result.outcome:8}{result.seconds:5.1f} s  {result.file} {result.query.name}: {query}"
    return f"{line}\n{'':17}{result.detail}" if result.detail else line


def summary(results: list[Result]) -> str:
    counts = Counter(result.outcome for result in results)
    total = max(len(results) - counts["left out"], 1)
    lines = ["| Outcome | Queries | Share |", "|---|---:|---:|"]
    lines += [
        f"| {text} | {counts[key]} | {counts[key] / total:.1%} |" for key, text in OUTCOMES.items()
    ]
    left_out = sorted({result.file for result in results if result.outcome == "left out"})
    if left_out:
        lines.append(
            f"\nLeft out, as they need R or WordNet: {counts['left out']} queries of "
            f"{', '.join(left_out)}."
        )
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("swish", type=Path)
    parser.add_argument("--peer", type=Path, nargs=3, metavar=("CPLINT", "MATRIX", "BDDEM"))
    parser.add_argument(
        "--cache", type=Path, default=Path.home() / ".cache" / "hornbook" / "cplint"
    )
    parser.add_argument("--only", default="*", metavar="GLOB", help="run only the files that match")
    parser.add_argument("--seconds", type=float, default=20, help="processor time for each query")
    parser.add_argument("--all", action="store_true", help="list the queries that went well too")
    options = parser.parse_args()
    files = list(example_files(options.swish, options.only))
    if not files:
        parser.error(f"{options.swish} has no such files in examples/inference")

    cplint = Cplint(options.peer, options.cache) if options.peer else None
    results = []
    try:
        for path in files:
            for result in run_file(path, cplint, options.seconds):
                results.append(result)
                if options.all or result.outcome not in ("agrees", "answers", "left out"):
                    print(describe(result), file=sys.stderr, flush=True)
    finally:
        if cplint:
            cplint.close()
    print(summary(results))


if __name__ == "__main__":
    main()
