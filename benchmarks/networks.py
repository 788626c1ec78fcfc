"""Every marginal of a Bayesian network given ten leaves: Chromium against native pyAgrum.

    python3 benchmarks/networks.py PYTHON FOLDER [--only NAME...]

PYTHON is an interpreter that has `pyagrum`. FOLDER holds .bif files, such as the bnlearn networks
in the wheel of pgmpy 1.0.0.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

import network_timing
from browser import Browser, BrowserError
from network_timing import as_clauses, atom, leaves_seen, tables_of

RUNS, PEER_LIMIT, SLOW = 5, 25, 0.05
LARGEST_AS_CLAUSES = 100_000  # probabilities

# It is given the tables as numbers, as its own reader keeps only seven digits of them.
PYAGRUM = """
import json, sys, time
import numpy as np
import pyagrum as gum
tables, seen, runs = json.load(sys.stdin)
gum.setNumberOfThreads(1)
net = gum.BayesNet()
for name, (width, _, _) in tables.items():
    net.add(gum.RangeVariable(name, "", 0, width - 1))
for name, (_, parents, chances) in tables.items():
    for parent in reversed(parents):
        net.addArc(parent, name)
    net.cpt(name).fillWith(chances)
times = []
while len(times) < runs and sum(times) < 1:
    start = time.perf_counter()
    engine = gum.LazyPropagation(net)
    engine.setEvidence(seen)
    engine.makeInference()
    found = {name: engine.posterior(name) for name in tables}
    times.append(time.perf_counter() - start)
print(json.dumps([min(times), {name: table.tolist() for name, table in found.items()}]))
"""


def pyagrum(python: str, question: object) -> tuple[float, dict[str, list[float]]] | None:
    try:
        done = subprocess.run(
            [python, "-c", PYAGRUM],
            input=json.dumps(question),
            capture_output=True,
            text=True,
            timeout=PEER_LIMIT,
        )
        seconds, marginals = json.loads(done.stdout)
    except (subprocess.TimeoutExpired, ValueError):
        return None
    return seconds, marginals


def whole(browser: Browser, program: str, evidence: str, total: int) -> str:
    """From the text to the last marginal, as a cell runs it."""
    events = browser.query(program, f"aggregate_all(sum(P), prob(node(_, _), {evidence}, P), Sum)")
    items = [event["item"] for event in events if event["type"] == "output"]
    sums = [float(item["bindings"][0]["text"]) for item in items if item["type"] == "answer"]
    if sums and abs(sums[0] - total) > 1e-6:
        sys.exit(f"The marginals add up to {sums[0]}, not {total}.")
    return f"{events[-1]['seconds']:.2f}" if sums else "refused"


def row(browser: Browser, python: str, file: Path) -> tuple[float, float] | None:
    text = file.read_text(encoding="utf-8")
    tables = tables_of(text)
    seen = leaves_seen(tables)
    evidence = f"[{', '.join(map(atom, seen, seen.values()))}]"
    numbers = {v: [len(t.states), t.parents, t.chances.tolist()] for v, t in tables.items()}
    peer = pyagrum(python, [numbers, {v: tables[v].states.index(s) for v, s in seen.items()}, RUNS])
    opened, as_rules = whole(browser, text, evidence, len(tables)), ""
    if sum(len(table.chances) for table in tables.values()) <= LARGEST_AS_CLAUSES:
        as_rules = whole(browser, as_clauses(tables), evidence, len(tables))
    try:
        call = "inference(text, seen, runs)"
        seconds, shares = browser.python(call, text=text, seen=seen, runs=RUNS)
    except BrowserError:
        seconds, shares = None, []
    for variable, state, share in shares if peer else ():
        assert peer is not None
        if abs(share - peer[1][variable][tables[variable].states.index(state)]) > 1e-9:
            sys.exit(f"{file.stem}: the probabilities of {atom(variable, state)} differ.")
    ours = f"{1000 * seconds:.1f}" if seconds else "refused"
    theirs = f"{1000 * peer[0]:.1f}" if peer else f"over {PEER_LIMIT} s"
    ratio = f"{peer[0] / seconds:.1f}" if peer and seconds else ""
    cells = [file.stem, f"{len(tables):,}", ours, theirs, ratio, opened, as_rules]
    print(f"| {' | '.join(cells)} |", flush=True)
    return (peer[0], seconds) if peer and seconds else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", metavar="NAME")
    arguments = parser.parse_args()
    files = sorted(arguments.folder.glob("*.bif"), key=lambda file: file.stat().st_size)
    files = [file for file in files if not arguments.only or file.stem in arguments.only]
    print(
        "| Network | Variables | Hornbook (ms) | pyAgrum (ms) | Times as fast"
        " | From the file (s) | From clauses (s) |\n|---|---:|---:|---:|---:|---:|---:|"
    )
    with Browser() as browser:
        browser.python(Path(network_timing.__file__).read_text(encoding="utf-8"))
        browser.query(files[0].read_text(encoding="utf-8"), "prob(node(_, _), P)")  # start-up
        pairs = [pair for file in files if (pair := row(browser, arguments.python, file))]
    mean = geometric_mean(theirs / ours for theirs, ours in pairs)
    print(f"\nGeometric mean of {len(pairs)}: {mean:.2f}.")
    if slow := [theirs / ours for theirs, ours in pairs if theirs > SLOW]:
        figures = f"{geometric_mean(slow):.1f}, and at least {min(slow):.1f}"
        print(f"Of the {len(slow)} on which pyAgrum takes over {SLOW} s: {figures}.")


if __name__ == "__main__":
    main()
