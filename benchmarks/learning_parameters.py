"""Fitting probabilities to 1,000 examples, beside native `problog lfi`.

    python3 benchmarks/learning_parameters.py PROBLOG [--examples N] [--limit S] [--no-browser]

PROBLOG is the `problog` command, with PySDD installed. Each time covers reading the model and the
examples, and fitting. Both fitted programs are scored by Hornbook, on the same examples.
"""

import argparse
import random
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from browser import Browser

Toss = Callable[[float], bool]
MISSING = 0.2

# Runs natively and in the browser.
HORNBOOK = """
import time, warnings
from hornbook import Prolog
def measure(model, examples, clock):
    warnings.simplefilter("ignore")
    start = getattr(time, clock)()
    prolog = Prolog(model)
    prolog.consult(examples)
    [report] = prolog.once("learn").reports
    return report["logLikelihood"], getattr(time, clock)() - start
measure("t(_)::a. t(_)::b. c :- a ; b.", "evidence(c).\\n---\\nevidence(a).", "process_time")
"""

ALARM = """t(_)::burglary. t(_)::earthquake.
t(_)::alarm :- burglary. t(_)::alarm :- earthquake.
person(ann). person(bob). person(cy).
t(_)::calls(X) :- person(X), alarm.
"""


def alarm(toss: Toss) -> dict[str, bool]:
    burglary, earthquake = toss(0.3), toss(0.2)
    rings = (burglary and toss(0.9)) or (earthquake and toss(0.6))
    calls = {f"calls({who})": rings and toss(0.7) for who in ("ann", "bob", "cy")}
    return {"burglary": burglary, "earthquake": earthquake, **calls}


FRIENDS = [(0, 1), (1, 0), (1, 2), (2, 1), (2, 0)]
SMOKERS = """t(_)::stress(X) :- person(X).
t(_)::influences(X, Y) :- friend(X, Y).
smokes(X) :- stress(X).
smokes(Y) :- influences(X, Y), smokes(X).
t(_)::cough(X) :- smokes(X).
person(0). person(1). person(2).
""" + " ".join(f"friend({a}, {b})." for a, b in FRIENDS)


def smokers(toss: Toss) -> dict[str, bool]:
    smoking = {person for person in range(3) if toss(0.25)}
    edges = [edge for edge in FRIENDS if toss(0.4)]
    for _ in range(3):
        smoking |= {b for a, b in edges if a in smoking}
    seen = {f"smokes({person})": person in smoking for person in range(3)}
    return seen | {f"cough({person})": person in smoking and toss(0.5) for person in range(3)}


MIXTURE = "t(_)::kind.\n" + "".join(
    f"t(_)::sign{n} :- kind.\nt(_)::sign{n} :- \\+ kind.\n" for n in range(5)
)


def mixture(toss: Toss) -> dict[str, bool]:
    kind = toss(0.4)
    return {f"sign{n}": toss(0.9 - n / 20 if kind else 0.1 + n / 20) for n in range(5)}


MODELS = {
    "Alarm, hidden": (ALARM, alarm),
    "Smokers, with a cycle": (SMOKERS, smokers),
    "Mixture of two kinds": (MIXTURE, mixture),
}


def examples_of(draw: Callable[[Toss], dict[str, bool]], count: int) -> str:
    source, blocks = random.Random(1), list[str]()
    while len(blocks) < count:
        world = draw(lambda chance: source.random() < chance)
        seen = [atom for atom in world if source.random() > MISSING]
        if seen:
            blocks.append("".join(f"evidence({a},{str(world[a]).lower()}).\n" for a in seen))
    return "-----\n".join(blocks)


def problog(command: str, model: str, examples: str, limit: float) -> tuple[str | None, float]:
    """The fitted program, or None if it takes too long; and the processor time."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("model.pl", "examples.ev", "fitted.pl")]
        files[0].write_text(model, encoding="utf-8")
        files[1].write_text(examples, encoding="utf-8")
        arguments = [command, "lfi", "-s", "1", *map(str, files[:2]), "-O", str(files[2])]
        try:
            subprocess.run(arguments, capture_output=True, timeout=limit, check=True)
            fitted = files[2].read_text(encoding="utf-8")
        except subprocess.TimeoutExpired:
            fitted = None
    return fitted, resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problog")
    parser.add_argument("--examples", type=int, default=1000)
    parser.add_argument("--limit", type=float, default=30, help="seconds for each run of ProbLog")
    parser.add_argument("--no-browser", action="store_true")
    options = parser.parse_args()
    native: dict[str, Any] = {}
    exec(HORNBOOK, native)
    print(
        "| Model | Log-likelihood | ProbLog's | Native (s) | Chromium | ProbLog | Times as fast |"
    )
    print("|---|" + "---:|" * 6)
    ratios = []
    with nullcontext() if options.no_browser else Browser() as browser:
        if browser:
            browser.python(HORNBOOK)
        for name, (model, draw) in MODELS.items():
            examples = examples_of(draw, options.examples)
            ours, seconds = native["measure"](model, examples, "process_time")
            in_page = seconds
            if browser:
                same, in_page = browser.python("measure(m, e, 'perf_counter')", m=model, e=examples)
                if abs(same - ours) > 0.01:
                    sys.exit(f"{name}: {ours} natively, but {same} in Chromium")
            fitted, theirs = problog(options.problog, model, examples, options.limit)
            # With one unused unknown, `learn` only measures the likelihood.
            scored = fitted and native["measure"](f"{fitted}\nt(_)::spare.", examples, "time")[0]
            ratios.append(theirs / in_page)
            over = "" if fitted else "over "
            print(
                f"| {name} | {ours:.2f} | {f'{scored:.2f}' if fitted else ''} | {seconds:.2f}"
                f" | {f'{in_page:.2f}' if browser else ''} | {over}{theirs:.1f}"
                f" | {over}{ratios[-1]:.0f} |",
                flush=True,
            )
    place = "natively" if options.no_browser else "in Chromium"
    print(f"\nTimes as fast {place}, as a geometric mean: {geometric_mean(ratios):.0f}.")


if __name__ == "__main__":
    main()
