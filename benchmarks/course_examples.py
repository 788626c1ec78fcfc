"""Run the queries of SWISH's top-level examples, and say why for each that does not run.

    python benchmarks/course_examples.py SWISH [--only NAME ...] [--verbose]

SWISH is a checkout of friguzzi/swish. An example runs if it loads and none of its queries ends in
an error or runs out of time, other than those that are there to show just that.
"""

import argparse
import os
import signal
import sys
import threading
import tomllib
from pathlib import Path

from public_examples import run_query

from hornbook.notebook.formats import read_file
from hornbook.notebook.session import Session

KNOWN = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
SECONDS = 5


def faults(path: Path, is_verbose: bool) -> tuple[int, dict[str, str]]:
    """How many queries there are, and the first error of each cell that has one."""
    cells, session = list(read_file(path).cells), Session()
    found, endless = {}, KNOWN["meant_not_to_end"].get(path.name, ())
    for cell in cells:
        if cell.kind in ("program", "query") and cell.text.strip() and cell.name not in endless:
            # A query that sleeps uses no processor time, so the clock presses Stop too.
            alarm = threading.Timer(3 * SECONDS, os.kill, [os.getpid(), signal.SIGPROF])
            alarm.start()
            status, items = run_query(session, cells, cell, SECONDS)
            alarm.cancel()
            errors = [item["message"] for item in items if item.get("severity") == "error"]
            if errors or status == "stopped":
                found[cell.name] = errors[0] if errors else f"No answer in {SECONDS} s."
            if is_verbose and (status != "true" or errors):
                shown = " ".join(cell.text.split())[:90]
                print(f"{path.name} {cell.name}: {shown} -> {found.get(cell.name, status)}")
    return sum(cell.kind == "query" for cell in cells), found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("swish", type=Path)
    parser.add_argument("--only", nargs="*")
    parser.add_argument("--verbose", action="store_true", help="show each cell that has no answer")
    options = parser.parse_args()
    outside = {name: need for need, names in KNOWN["needs"].items() for name in names}
    rows, running, unexplained = [], 0, 0
    for path in sorted((options.swish / "examples").iterdir()):
        name = path.name
        if path.suffix not in (".pl", ".swinb") or name in outside:
            continue
        if options.only and path.stem not in options.only:
            continue
        queries, found = faults(path, options.verbose)
        for cell in KNOWN["meant_to_raise"].get(name, ()):
            found.pop(cell, None)
        if found or name in KNOWN["asks_the_user"]:
            unexplained += name not in KNOWN["reasons"]
            reason = KNOWN["reasons"].get(name) or f"UNEXPLAINED: {next(iter(found.values()))}"
            rows.append(f"| {name} | {len(found)} | {reason} |")
        running += bool(queries and not found)
    print(f"{running} examples with queries run. These do not:\n")
    print("| Example | Cells that fail | Why |\n|---|--:|---|", *rows, sep="\n")
    for need, names in KNOWN["needs"].items():
        print(f"| {', '.join(names)} | not run | Needs {need} |")
    sys.exit(bool(unexplained))


if __name__ == "__main__":
    main()
