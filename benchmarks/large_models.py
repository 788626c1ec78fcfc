"""Large exact questions and decisions in Chromium, each from the model's text to the answer.

    python3 benchmarks/large_models.py [CASES]

CASES is a folder of programs with `% check:` lines, of which `large_*.pl` and `hard_*.pl` are run.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
from browser import Browser

PEOPLE, SEEDS, SWAY, CASCADES = 2_000, 5, 0.1, 300

BY_TIME = """
state(T, ok):0.9; state(T, worn):0.07; state(T, bad):0.03 :- T > 0, U is T - 1, state(U, ok).
state(T, ok):0.1; state(T, worn):0.8; state(T, bad):0.1 :- T > 0, U is T - 1, state(U, worn).
state(T, ok):0.1; state(T, worn):0.2; state(T, bad):0.7 :- T > 0, U is T - 1, state(U, bad).
noise(T, low):0.8; noise(T, high):0.2 :- state(T, ok).
noise(T, low):0.5; noise(T, high):0.5 :- state(T, worn).
noise(T, low):0.1; noise(T, high):0.9 :- state(T, bad).
seen :- readings(All), forall(nth0(T, All, Reading), noise(T, Reading)).
"""
BY_RECURSION = """
move(_, ok, S):discrete(S, [ok:0.9, worn:0.07, bad:0.03]).
move(_, worn, S):discrete(S, [ok:0.1, worn:0.8, bad:0.1]).
move(_, bad, S):discrete(S, [ok:0.1, worn:0.2, bad:0.7]).
sound(_, ok, low):0.8; sound(_, ok, high):0.2.
sound(_, worn, low):0.5; sound(_, worn, high):0.5.
sound(_, bad, low):0.1; sound(_, bad, high):0.9.
state(T, S) :- T > 0, U is T - 1, state(U, R), move(U, R, S).
heard([], _).
heard([Reading|Later], T) :- state(T, S), sound(T, S, Reading), U is T + 1, heard(Later, U).
seen :- readings(All), heard(All, 0).
"""
SEEDING = f"""
? :: seeded(P) :- between(0, {PEOPLE - 1}, P).
knows(X, Y) :- friend(X, Y) ; friend(Y, X).
adopts(X) :- seeded(X).
{SWAY}::adopts(X) :- knows(X, Y), adopts(Y).
utility(adopts(P), 1) :- between(0, {PEOPLE - 1}, P).
"""
TOO_WIDE = """
cause(_):0.1. weak(_):0.5.
sign(I, _):0.3 :- cause(I).
sign(_, J):0.4 :- weak(J).
seen :- forall((between(1, 30, I), between(1, 30, J)), sign(I, J)).
"""


def questions() -> Iterator[tuple[str, str, str]]:
    for folder in sys.argv[1:]:
        for file in sorted([*Path(folder).glob("large_*.pl"), *Path(folder).glob("hard_*.pl")]):
            text = file.read_text(encoding="utf-8")
            for goal in re.findall(r"^% check: (.*) = ", text, re.MULTILINE):
                yield file.stem, text, goal
    words = ", ".join(["a"] * 40)
    yield "40 words", "0.4::s --> s, s.\n0.6::s --> [a].\n", f"prob(phrase(s, [{words}]), X)"
    count = "aggregate_all(count, (between(1, 1000, I), coin(I)), 300)"
    yield "a count of 1,000 coins", "coin(_):0.3.\n", f"prob({count}, X)"
    refusal = "error(resource_error(node_limit), _), X = refused"
    yield "too wide", TOO_WIDE, f"catch(prob(cause(1), seen, X), {refusal})"
    for steps in (1_000, 10_000):
        for style, model in (("by time", BY_TIME), ("by recursion", BY_RECURSION)):
            readings = ", ".join(Random(1).choices(["low", "high"], k=steps))
            text = f"state(0, ok).\n{model}readings([{readings}]).\n"
            every = f"(between(0, {steps - 1}, T), state(T, S))"
            name = f"{steps:,} steps {style}"
            yield f"{name}, marginals", text, f"aggregate_all(count, prob({every}, seen, _), X)"
            yield f"{name}, Viterbi", text, "viterbi(seen, _, _Path), length(_Path, X)"


def answer(browser: Browser, text: str, goal: str) -> tuple[str, float]:
    """A comment that no earlier program had keeps the kernel from reusing its work."""
    events = browser.query(f"{text}\n% {goal[:200]}\n", goal, seconds=90)
    items = [event["item"] for event in events if event["type"] == "output"]
    found = [b["text"] for item in items for b in item.get("bindings", ()) if b["name"] == "X"]
    if not found:
        print(f"{goal[:80]} gave {str(items)[:400]}", file=sys.stderr)
    return found[0] if found else "no answer", events[-1]["seconds"]


def friendships() -> list[tuple[int, int]]:
    """Each newcomer befriends three people, the popular ones by preference."""
    random, pairs, ends = Random(2), [], [0, 1, 2]
    for person in range(3, PEOPLE):
        for friend in sorted({random.choice(ends) for _ in range(3)}):
            pairs.append((friend, person))
            ends += (friend, person)
    return pairs


def reach(pairs: list[tuple[int, int]], seed: int) -> np.ndarray:
    """For each cascade and person, a label that those share who adopt together. Where sway is
    mutual, one toss for each friendship gives the same cascades as one for each direction."""
    a, b = np.array(pairs).T
    cascade, link = np.nonzero(np.random.default_rng(seed).random((CASCADES, len(pairs))) < SWAY)
    a, b = a[link] + cascade * PEOPLE, b[link] + cascade * PEOPLE
    labels = np.arange(CASCADES * PEOPLE)
    while (labels[a] != labels[b]).any():
        least = np.minimum(labels[a], labels[b])
        np.minimum.at(labels, a, least)
        np.minimum.at(labels, b, least)
    return labels.reshape(CASCADES, PEOPLE)


def greedy(pairs: list[tuple[int, int]]) -> list[int]:
    labels, plan = reach(pairs, 0), []
    unreached = np.bincount(labels.ravel(), minlength=labels.size)
    for _ in range(SEEDS):
        plan.append(int(unreached[labels].sum(0).argmax()))
        unreached[labels[:, plan[-1]]] = 0
    return plan


def spreads(pairs: list[tuple[int, int]], plans: list[list[int]]) -> list[float]:
    totals = np.zeros(len(plans))
    for seed in range(1, 21):
        labels = reach(pairs, seed)
        sizes = np.bincount(labels.ravel())
        totals += [sizes[np.unique(labels[:, plan])].sum() for plan in plans]
    return list(totals / (20 * CASCADES))


def main() -> None:
    print("| Question | Answer | Seconds |\n|---|---:|---:|")
    with Browser() as browser:
        browser.python("import numpy")
        for name, text, goal in questions():
            found, seconds = answer(browser, text, goal)
            print(f"| {name} | {found} | {seconds:.2f} |", flush=True)
        pairs = friendships()
        facts = "".join(f"friend({a}, {b}).\n" for a, b in pairs)
        found, seconds = answer(browser, SEEDING + facts, f"dt_solve(X, _, [budget({SEEDS})])")
    ours, theirs = spreads(pairs, [list(map(int, re.findall(r"\d+", found))), greedy(pairs)])
    name = f"the best {SEEDS} of {PEOPLE:,} to seed"
    print(f"| {name} | reach {ours:.1f}; greedy search {theirs:.1f} | {seconds:.2f} |")


if __name__ == "__main__":
    main()
