"""Time cascades, growing keys and an ambiguous grammar in Chromium, on one worker.

    python3 benchmarks/sampling_scale.py [--only WORD]

Only the query is timed. The network is grown by preferential attachment, with a fixed seed.
"""

import argparse
import random
import re

from browser import Browser

from sampling import PATIENCE, seconds_in

PEOPLE, FRIENDS_OF_A_NEWCOMER = 2000, 3

CASCADE = """knows(X,Y) :- friend(X,Y) ; friend(Y,X).
seed(0). seed(5). seed(17).
sways(X,Y):0.1 :- knows(X,Y).
forward(X) :- seed(X).
forward(Y) :- forward(X), sways(X,Y).
backward(X) :- seed(X).
backward(Y):0.1 :- knows(X,Y), backward(X).
"""
HISTORY = """step(_,a):0.5 ; step(_,b):0.5.
run(0,[S|_],S).
run(N,Past,Last) :- N > 0, step(Past,S), M is N-1, run(M,[S|Past],Last).
"""
GRAMMAR = "0.4::s(pair(A,B)) --> s(A), s(B).\n0.6::s(a) --> [a].\nparses(W) :- phrase(s(_),W).\n"
SENTENCE = f"[{','.join('a' * 40)}]"


def friendships() -> str:
    rng, ends, lines = random.Random(1), list(range(FRIENDS_OF_A_NEWCOMER)), []
    for newcomer in range(FRIENDS_OF_A_NEWCOMER, PEOPLE):
        for friend in sorted(set(rng.choices(ends, k=FRIENDS_OF_A_NEWCOMER))):
            lines.append(f"friend({friend},{newcomer}).\n")
            ends += (friend, newcomer)
    return "".join(lines)


def cases() -> dict[str, tuple[str, str]]:
    """By name: a program, and a goal that binds X."""
    network = CASCADE + friendships()
    found = {}
    for way in ("forward", "backward"):
        found[f"10,000 cascades, {way}: one person"] = network, f"mc_sample({way}(250),10000,X)"
        size = f"mc_expectation(aggregate_all(count,{way}(_),_N),10000,_N,X)"
        found[f"10,000 cascades, {way}: how many adopt"] = network, size
    for steps in (1000, 4000):
        goal = f"mc_sample(run({steps},[],a),1000,X)"
        found[f"1,000 histories of {steps:,} steps"] = HISTORY, goal
    found["40 words: inside probability"] = GRAMMAR, f"prob(parses({SENTENCE}),X)"
    found["40 words: likeliest parse"] = GRAMMAR, f"viterbi(phrase(s(_T),{SENTENCE}),X,_)"
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", default="", help="a word in the case's name")
    only = parser.parse_args().only
    with Browser() as browser:
        browser.query("a:0.5.", "mc_sample(a,5000,_), prob(a,_)")  # libraries are read once
        print("| Query | Answer | Seconds |\n|---|--:|--:|")
        for name, (program, goal) in cases().items():
            if only in name:
                show = 'format("took ~6f for ~4e~n", [_S, X])'
                timed = f"get_time(_T0), {goal}, get_time(_T1), _S is _T1 - _T0, {show}"
                output = str(browser.query(program, timed, seconds=PATIENCE))
                seconds, answer = seconds_in(output), re.findall(r"for ([-+\d.e]+)", output)[0]
                print(f"| {name} | {float(answer):.4g} | {seconds:.2f} |", flush=True)


if __name__ == "__main__":
    main()
