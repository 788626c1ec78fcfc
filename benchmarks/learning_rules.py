"""Rule learning on the public examples, beside native cplint and liftcover.

    python3 benchmarks/learning_rules.py PEERS [--folds N] [--keep FILE] [--no-browser]

PEERS is a folder with checkouts of friguzzi's swish, cplint, bddem, auc, matrix and liftcover.
Each fold is tested on what the others teach. A time covers learning and testing, without loading:
processor time natively, and the clock in Chromium. `--keep` saves the peers' results for next time.
"""

import argparse
import json
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path
from statistics import geometric_mean, mean
from typing import Any, NamedTuple

from browser import Browser

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "pyengine"))

LIMIT = 120
HALVES = ["test", "train"]
DATA_SETS = {
    "learning/bongard": HALVES,
    "learning/mach_fix": HALVES,
    "learning/mach_sendback": HALVES,
    "learning/muta": [str(fold) for fold in range(10, 0, -1)],
    "learning/registration": HALVES,
    "learning/university": ["f5", "f4", "f3", "f2", "f1"],
    "lemur/bongard": HALVES,
    "lemur/mach": HALVES,
    "lemur/registration": HALVES,
    "liftcover/bongard": HALVES,
    "liftcover/bupa": ["f5", "f4", "f3", "f2", "f1"],
    "liftcover/muta": [str(fold) for fold in range(10, 0, -1)],
    "liftcover/nba": ["f5", "f4", "f3", "f2", "f1"],
    "liftcover/pyrimidine": ["f4", "f3", "f2", "f1"],
}
PREDICATES = {
    "learning": ("set_sc", "induce", "test"),
    "lemur": ("set_lm", "induce_lm", "test"),
    "liftcover": ("set_lift", "induce_lift", "test_lift"),
}

# Runs natively and in the browser.
HORNBOOK = """
import time, warnings
from hornbook import Prolog
def measure(text, goals, clock):
    warnings.simplefilter("ignore")
    prolog, results = Prolog(text, seed=1), []
    for goal in goals:
        start = getattr(time, clock)()
        answer = prolog.once(goal)
        results.append([answer["LL"], answer["Area"], getattr(time, clock)() - start])
    return results
"""


class Result(NamedTuple):
    likelihood: float
    area: float
    seconds: float


def goal_for(name: str, fold: str) -> str:
    setter, learner, tester = PREDICATES[name.split("/")[0]]
    others = ",".join(other for other in DATA_SETS[name] if other != fold)
    return f"{setter}(verbosity,1), {learner}([{others}],_P), {tester}(_P,[{fold}],LL,Area,_,_,_)"


def peer(peers: Path, file: Path, goal: str) -> list[float] | None:
    """None if the peer fails or runs out of time. Its manual asks for a new process each time."""
    packs = ("cplint", "bddem", "auc", "matrix", "liftcover")
    paths = [f"library={peers / pack / 'prolog'}" for pack in packs]
    paths += [f"foreign={folder}" for folder in (peers / "bddem").glob("lib/*linux*")]
    timed = (
        f"statistics(process_cputime,T0), {goal}, statistics(process_cputime,T1), T is T1-T0,"
        " format('~n~w ~w ~w~n', [LL,Area,T])"
    )
    options = [part for path in paths for part in ("-p", path)]
    command = ["swipl", *options, "-g", timed, "-t", "halt", str(file)]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=LIMIT, input="")
        return list(map(float, done.stdout.split()[-3:])) if done.returncode == 0 else None
    except (subprocess.TimeoutExpired, ValueError):
        return None


def averaged(results: list[Any]) -> Result:
    return Result(*map(mean, zip(*results, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", type=Path)
    parser.add_argument("--folds", type=int, default=1, help="of each data set; 10 is all")
    parser.add_argument("--keep", type=Path, metavar="FILE")
    parser.add_argument("--no-browser", action="store_true")
    options = parser.parse_args()
    has_kept = options.keep and options.keep.exists()
    kept = json.loads(options.keep.read_text(encoding="utf-8")) if has_kept else {}
    native: dict[str, Any] = {}
    exec(HORNBOOK, native)

    print(
        "| Data set | Folds | Area | Peer's | Test LL | Peer's | Native (s) | Chromium | Peer's |"
    )
    print("|---|" + "---:|" * 8)
    rows: list[tuple[Result, Result, float]] = []
    with nullcontext() if options.no_browser else Browser() as browser:
        if browser:
            browser.python(HORNBOOK)
        for name, folds in DATA_SETS.items():
            file = options.peers / "swish" / "examples" / f"{name}.pl"
            goals = [goal_for(name, fold) for fold in folds[: options.folds]]
            for goal in goals:
                if f"{name} {goal}" not in kept:
                    kept[f"{name} {goal}"] = peer(options.peers, file, goal)
                    if options.keep:
                        options.keep.write_text(json.dumps(kept), encoding="utf-8")
            goals = [goal for goal in goals if kept[f"{name} {goal}"]]
            if not goals:
                print(f"| {name} | 0 | | no answer | | | | | |")
                continue
            text, theirs = file.read_text("utf-8"), averaged([kept[f"{name} {g}"] for g in goals])
            warm_up = 0 if rows else 1  # which imports the learner
            goals = goals[:warm_up] + goals
            ours, seconds = averaged(native["measure"](text, goals, "process_time")[warm_up:]), 0.0
            if browser:
                results = browser.python("measure(t, g, 'perf_counter')", t=text, g=goals)
                seconds = averaged(results[warm_up:]).seconds
            rows.append((ours, theirs, seconds))
            print(
                f"| {name} | {len(goals) - warm_up} | {ours.area:.2f} | {theirs.area:.2f}"
                f" | {ours.likelihood:.1f} | {theirs.likelihood:.1f} | {ours.seconds:.3f}"
                f" | {f'{seconds:.3f}' if browser else ''} | {theirs.seconds:.3f} |",
                flush=True,
            )
    summarise(rows)


def summarise(rows: list[tuple[Result, Result, float]]) -> None:
    ours, theirs = averaged([row[0] for row in rows]), averaged([row[1] for row in rows])
    worst = min(row[0].area - row[1].area for row in rows)
    print(f"\nMean area {ours.area:.3f} against {theirs.area:.3f}; at worst {worst:+.3f}.")
    print(f"Mean test log-likelihood {ours.likelihood:.1f} against {theirs.likelihood:.1f}.")
    natively = geometric_mean(row[1].seconds / row[0].seconds for row in rows)
    print(f"Times as fast, as a geometric mean: {natively:.1f} natively.")
    if rows[0][2]:
        print(f"In Chromium: {geometric_mean(row[1].seconds / row[2] for row in rows):.1f}.")


if __name__ == "__main__":
    main()
