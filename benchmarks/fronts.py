"""Each feature through the page's kernel, the command line and the Python API, small and large.

    python3 benchmarks/fronts.py

Every time covers loading the program and answering. The command line's includes starting Python.
"""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

from browser import Browser

ENGINE = Path(__file__).parents[1] / "pyengine"
sys.path.insert(0, str(ENGINE))

PROGRAM = """
:- table hops/3.
hops(N, A, B) :- link(N, A, B).
hops(N, A, C) :- hops(N, A, B), link(N, B, C).
link(N, A, B) :- member(K, [2, 3]), B is (A * K + 1) mod N.
digits([D|Ds]) --> [D], { code_type(D, digit) }, !, digits(Ds).
digits([]) --> [].
wet(0):0.3.
wet(T):0.7 :- T > 0, U is T - 1, wet(U).
wet(T):0.2 :- T > 0, U is T - 1, \\+ wet(U).
skill(_, S):gaussian(S, 0, 4).
score(P, _, X):gaussian(X, S, 1) :- skill(P, S).
weight(_, B):normal(B, 0, 10).
point(_, X, Y):normal(Y, M, 1) :- weight(a, A), weight(b, B), M is A + B * X.
points(N) :- forall((between(1, N, I), X is sin(I), Y is 2 * X + cos(7 * I)), point(I, X, Y)).
part(_):0.01.
down(N) :- between(2, N, I), J is I // 2, part(I), part(J).
values(die, [1, 2, 3]).
rolls([]).
rolls([R|Rs]) :- msw(die, R), rolls(Rs).
"""
SEEN = "score(ann, 1, 1.2), score(ann, 2, 0.4), score(bo, 1, -2.0)"

# A goal, with its small and large sizes.
FEATURES = {
    "Tabling": ("aggregate_all(count, hops({0}, 1, _), _C)", 101, 100_003),
    "Sorting and grouping": (
        "findall(K-V, (between(1, {0}, V), K is V * 7 mod 1000), _P), "
        "keysort(_P, _S), group_pairs_by_key(_S, _G)",
        100,
        100_000,
    ),
    "Assert and retract": (
        "forall(between(1, {0}, I), assertz(s(I))), forall(between(1, {0}, I), retract(s(I)))",
        100,
        100_000,
    ),
    "A grammar": ("_N is 7 ** {0}, number_codes(_N, _C), phrase(digits(_D), _C)", 100, 100_000),
    "Exact inference": ("prob(wet({0}), P)", 5, 1000),
    "Forward sampling": ("mc_sample(wet(20), {0}, P)", 1000, 1_000_000),
    "Weighting": (f"mc_lw_expectation(skill(ann, S), ({SEEN}), {{0}}, S, E)", 1000, 1_000_000),
    "Metropolis-Hastings": (
        f"mc_mh_expectation(skill(ann, S), ({SEEN}), {{0}}, S, E)",
        1000,
        1_000_000,
    ),
    "Particles": (
        f"mc_particle_expectation(skill(ann, S), [{SEEN}], {{0}}, S, E)",
        1000,
        1_000_000,
    ),
    "Every marginal of a chain": (
        "aggregate_all(count, prob((between(1, {0}, _T), wet(_T)), wet({0}), _), _C)",
        10,
        1000,
    ),
    "A count": ("prob(aggregate_all(count, (between(1, {0}, _I), part(_I)), 2), P)", 10, 1000),
    "Importance": ("importance(down({0}), _Table)", 10, 1000),
    "A regression": ("posterior_mean(weight(b, B), points({0}), B, Mean)", 100, 10_000),
    "Fitting switches": (
        "findall(rolls([A, B]), (between(1, {0}, I), A is I mod 3 + 1, B is I mod 2 + 1), _Seen), "
        "learn(_Seen)",
        10,
        10_000,
    ),
    "Finite domains": (
        "length(_Xs, {0}), ins(_Xs, '..'(1, {0})), all_distinct(_Xs), once(label(_Xs))",
        5,
        100,
    ),
}


def in_the_page(browser: Browser, goal: str) -> None:
    done = browser.query(f"{PROGRAM}% {goal}", goal)[-1]  # a new text, so that it loads again
    if done["status"] != "true":
        sys.exit(f"{goal} did not succeed in the page: {done}")


def on_the_command_line(file: Path, goal: str) -> None:
    command = [sys.executable, "-m", "hornbook", "run", str(file), "-g", goal]
    environment = {**os.environ, "PYTHONPATH": str(ENGINE), "PYTHONPYCACHEPREFIX": str(file.parent)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    subprocess.run(command, check=True, capture_output=True, env=environment)


def from_python(goal: str) -> None:
    from hornbook import Prolog

    if Prolog(PROGRAM).once(goal) is None:
        sys.exit(f"{goal} did not succeed in Python.")


def main() -> None:
    warnings.simplefilter("ignore")
    with Browser() as browser, tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "program.pl")
        file.write_text(PROGRAM, encoding="utf-8")
        fronts = (
            lambda goal: in_the_page(browser, goal),
            lambda goal: on_the_command_line(file, goal),
            from_python,
        )
        for front in fronts:
            front("mc_sample(wet(2), 1000, _)")
        print("| Feature | Size | Page, s | Command line, s | Python, s |\n|---|--:|--:|--:|--:|")
        for name, (goal, *sizes) in FEATURES.items():
            for size in sizes:
                times = []
                for front in fronts:
                    start = time.perf_counter()
                    front(goal.format(size))
                    times.append(f"{time.perf_counter() - start:.2f}")
                print(f"| {name} | {size:,} | {' | '.join(times)} |", flush=True)


if __name__ == "__main__":
    main()
