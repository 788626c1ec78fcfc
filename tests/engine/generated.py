"""Small random models, for checking every method against enumeration of worlds.

They mix shared facts, overlapping proofs, negation, cut, if-then-else, findall, exceptions,
recursion and variables named by sampled values. Every number in them is 0, 1 or 2.
On request they also have waiting constraints, side effects, switches or very rare outcomes.
"""

import random
from functools import cache
from itertools import count
from typing import NamedTuple

from enumeration import UNDEFINED, Enumeration, TooLong

# Each source of chance, and how it is called with a bound {i} and a fresh or bound {o}.
_TESTS = {
    "f:0.3.": "f",
    "g:0.6.": "g",
    "h(_):0.5.": "h({i})",
    "v(I):P :- P is (I + 1) / 4.": "v({i})",
    "side(left):0.4 ; side(right):0.5.": "side(left)",
}
_DRAWS = {
    "c(0):0.2 ; c(1):0.5 ; c(2):0.2.": "c({o})",
    "d(K,0):0.6 ; d(K,2):0.4.": "d({i},{o})",
    "n(X):discrete(X,[0:0.3,1:0.3,2:0.4]).": "n({o})",
    "u(_,X):uniform(X,[1,2]).": "u({i},{o})",
}


_SWITCHES = [
    "values(_,[0,1,2]).",
    ":- set_sw(w,[0.5,0.5,0.0]).",
    ":- set_sw(z,[0.0,0.3,0.7]).",
]
_RARE = {
    "rare:0.0001.": "rare",
    "odd(X):discrete(X,[0:0.9999,1:0.0001]).": "odd(1)",
    "slip(_):0.0001.": "slip(1)",
    "usual:0.9999.": "\\+ usual",
}


class Generated(NamedTuple):
    text: str
    goal: str  # binds X
    evidence: str  # possible, and not certain
    cyclic: tuple[str, ...]
    enumeration: Enumeration


class _Writer:
    def __init__(self, rng, kinds_of_draw, extra=None):
        self.rng, self.extra = rng, extra
        tests, draws = rng.sample(sorted(_TESTS), 2), rng.sample(sorted(_DRAWS), kinds_of_draw)
        self.lines = tests + draws
        self.tests = [_TESTS[line] for line in tests]
        self.draws = [_DRAWS[line] for line in draws]
        self.names = (f"V{number}" for number in count())
        if extra == "effects":
            self.lines.append(":- dynamic stored/1.")
        elif extra == "switches":
            self.lines += _SWITCHES
            self.draws[1:] = ["msw(w,{o})", "msw(z,{o})"]

    def known(self, bound):
        use_variable = bound and self.rng.random() < 0.85
        return self.rng.choice(bound[-3:]) if use_variable else str(self.rng.randrange(3))

    def test(self, bound, depth):
        rng, a, b = self.rng, self.known(bound), self.known(bound)
        if self.extra == "effects" and rng.random() < 0.5:
            stores = f"assertz(stored({a}))"
            return rng.choice([stores, stores, f"\\+ stored({a})", f"retractall(stored({a}))"])
        match rng.randrange(7 if depth else 5):
            case 0 | 1 | 2:
                return rng.choice(self.tests).format(i=a)
            case 3:
                return rng.choice(self.draws).format(i=a, o=b)
            case 4:
                relation = rng.choice(["=<", ">=", "=\\=", "\\=", "\\==", "=="])
                return f"{a} {relation} {b}"
            case 5:
                return f"\\+ ({self.body(bound, next(self.names), depth - 1)})"
        return f"({self.test(bound, depth - 1)} ; {self.test(bound, depth - 1)})"

    def binder(self, bound, out, depth):
        rng, a, b = self.rng, self.known(bound), self.known(bound)
        inner, items = next(self.names), next(self.names)

        def body(out=out):
            return self.body(bound, out, depth - 1)

        if self.extra == "constraints" and rng.random() < 0.3:
            # A drawn value is given by one goal and takes its constraint from another.
            draw = rng.choice(self.draws[:2]).format(i=a, o=inner)
            check = self.test([*bound, out], 0)
            waiting = [f"dif({out},{b})", f"dif(f({out},{a}),f({b},{b}))"]
            waiting.append(f"when(ground({out}),({check}))")
            return f"{rng.choice(waiting)}, {draw}, {out} = {inner}"
        if self.extra == "effects" and rng.random() < 0.2:
            return f"(stored({out}) ; {out} = {a})"
        match rng.randrange(14 if depth else 7):
            case 0 | 1 | 2 | 3:
                return rng.choice(self.draws[-4:]).format(i=a, o=out)
            case 4:
                return f"{out} is ({a} + {b} + 1) mod 3"
            case 5:
                return f"member({out},[{a},{b}])"
            case 6:
                return f"{out} = {a}"
            case 7 | 8:
                return f"({self.test(bound, depth - 1)} -> {body()} ; {body()})"
            case 9:
                return f"({body()} ; {body()})"
            case 10:
                total = next(self.names)
                summary = f"{rng.choice(['length', 'sum_list'])}({items},{total})"
                use = rng.choice([f"{summary}, {out} is {total} mod 3", f"member({out},{items})"])
                return f"findall({inner},({body(inner)}),{items}), {use}"
            case 11:
                return f"once(({body()}))"
            case 12:
                return f"({body()} *-> true ; {out} = {a})"
        thrower = f"({self.test([*bound, out], 0)} -> throw(ball({out})) ; true)"
        return f"catch(({body()}, {thrower}), ball({inner}), {out} is 2 - {inner})"

    def body(self, bound, out, depth, cuts=False):
        bound, goals = list(bound), []
        for _ in range(self.rng.randrange(3 if depth else 2)):
            if self.rng.random() < 0.45:
                goals.append(self.test(bound, depth))
            else:
                goals.append(self.binder(bound, name := next(self.names), depth))
                bound.append(name)
        goals.append(self.binder(bound, out, depth))
        if cuts and self.rng.random() < 0.3:
            goals.insert(self.rng.randint(1, len(goals)), "!")
        return ", ".join(goals)

    def predicate(self, name):
        rng = self.rng
        if rng.random() < 0.25:
            step = rng.choice(self.draws).format(i="I", o="J")
            walk = f"{name}_walk(M,J,O)"
            self.lines += [
                f"{name}(I,O) :- {name}_walk(2,I,O).",
                f"{name}_walk(N,O,O) :- N =< {rng.randrange(2)}.",
                f"{name}_walk(N,I,O) :- N > 0, M is N - 1, {step}, {walk}.",
            ]
            if rng.random() < 0.6:  # a second way round the loop
                guard = self.test(["I"], 0)
                turn = rng.choice([f"J = N, {walk}", f"J = I, {walk}, \\+ {name}_walk(M,O,0)"])
                self.lines.append(f"{name}_walk(N,I,O) :- N > 0, M is N - 1, {guard}, {turn}.")
        else:
            for _ in range(rng.randint(1, 3)):
                first = rng.choice(["I", "I", "I", "0", "1"])
                bound = ["I"] if first == "I" else []
                if rng.random() < 0.15:
                    draw = rng.choice(self.draws).format(i=first, o="O")
                    self.lines.append(f"{name}({first},O):0.7 :- {draw}.")
                else:
                    self.lines.append(f"{name}({first},O) :- {self.body(bound, 'O', 1, True)}.")
        self.draws.append(name + "({i},{o})")

    def cycle(self, names, negation):
        """Predicates that call one another in any order; with `negation`, negatively too."""
        rng = self.rng
        for name in names:
            start = rng.randrange(3)
            self.lines.append(f"{name}({start}) :- {self.test([str(start)], 0)}.")
            for _ in range(rng.randint(1, 2)):
                # A goal with a cut may answer differently if its output is bound, so it never is.
                goals = [f"{rng.choice(names)}(I)", self.binder(["I"], "J", 0), "O = J"]
                if rng.random() < 0.4:
                    goals = ["member(O,[0,1,2])", self.binder(["O"], "I", 0), goals[0]]
                if rng.random() < 0.5:
                    goals.append(self.test(["I", "O"], 0))
                if negation and rng.random() < 0.5:
                    goals.append(f"\\+ {rng.choice(names)}({self.known(['I', 'O'])})")
                self.lines.append(f"{name}(O) :- {', '.join(goals)}.")


def _attempt(rng, cycles, negation, extra):
    writer = _Writer(rng, 1 if cycles else 2, extra)
    for number in range(1 if cycles else 2 if extra else 3):
        writer.predicate(f"p{number}")
    cyclic = ("r", "s") if cycles else ()
    writer.cycle(cyclic, negation)
    if cycles:
        condition = rng.choice(["true", "s(_)", "\\+ s(X)"])
        writer.lines.append(f"q(X) :- r(X), {condition}.")
        writer.lines.append(f"e :- s({rng.randrange(3)}).")
    else:
        writer.lines.append(
            f"q(X) :- p{number}({rng.randrange(3)},I), {writer.body(['I'], 'X', 1)}."
        )
        writer.lines.append(f"e :- {writer.body([], 'Y', 1)}, {writer.test(['Y'], 1)}.")
    text = "\n".join(writer.lines) + "\n"
    return Generated(text, "q(X)", "e", cyclic, Enumeration(text, cyclic, most_steps=20_000))


@cache
def program(seed, cycles=False, negation=False, extra=None):
    """A model with a few answers. With `cycles` their order and duplicates mean nothing.

    With `negation` too, a cycle may pass through negation, and some worlds may be undefined.
    `extra` is "constraints", "effects" or "switches".
    """
    rng = random.Random(seed)
    while True:
        generated = _attempt(rng, cycles, negation, extra)
        try:
            chance = generated.enumeration.probability(generated.evidence)
            if chance == UNDEFINED:
                generated.enumeration.steps_left = 10**8
                return generated
            if 0.05 < chance < 0.95:
                answers = generated.enumeration.distribution(generated.goal, "X", "e")
                if len(answers) > 1 and max(map(len, answers)) < 30:
                    generated.enumeration.steps_left = 10**8
                    return generated
        except TooLong:
            continue


_STEPS = [
    "reach(X,Y) :- link(X,Z), reach(Z,Y).",
    "reach(X,Y) :- link(X,Z), reach(Z,Y).",
    "reach(X,Y) :- reach(X,Z), link(Z,Y).",
    "reach(X,Y) :- link(X,Z), onward(Z,Y).",
]


def counting(seed):
    """`q(X)` counts what a recursion finds in a small graph, which some worlds may make cyclic."""
    rng = random.Random(seed)
    edges = [(a, b) for a in range(4) for b in range(a + 1, 4) if rng.random() < 0.85]
    edges += [(rng.randrange(1, 4), rng.randrange(3)) for _ in range(rng.randrange(3))]
    chances = rng.choice([[""], [":0.5", ":0.7", ""], [":0.6"]])
    lines = [f"link({a},{b}){rng.choice(chances)}." for a, b in rng.sample(edges, len(edges))]
    lines += rng.sample(["reach(X,Y) :- link(X,Y).", rng.choice(_STEPS)], 2)
    lines += ["onward(X,Y) :- reach(X,Y).", "start(0):0.7 ; start(1):0.3.", "e."]
    asked = rng.choice(["reach(S,_)", "reach(S,_)", "reach(S,3)", "(member(T,[2,3]), reach(S,T))"])
    lines.append(f"q(X) :- start(S), findall(x, {asked}, L), length(L,X).")
    text = "\n".join(lines) + "\n"
    return Generated(text, "q(X)", "e", (), Enumeration(text, guarded=("reach", "onward")))


def rare_cause(seed):
    """Evidence with two causes of about 1 in 10,000 each. The goal is the first."""
    rng = random.Random(seed)
    writer = _Writer(rng, 1)
    first, second = rng.sample(sorted(_RARE), 2)
    lines = [*writer.lines, first, second, f"q :- {_RARE[first]}."]
    lines += [f"e :- {test.format(i=0)}, {cause}." for test, cause in
              zip(writer.tests, rng.sample(["q", _RARE[second]], 2), strict=True)]  # fmt: skip
    text = "\n".join(lines) + "\n"
    return Generated(text, "q", "e", (), Enumeration(text))


def hierarchy(seed):
    """A mean, a few groups about it and a close reading of each; and the mean's posterior.

    Returns the text, with evidence `e`, and the posterior mean and deviation of `mu/1`.
    """
    rng = random.Random(seed)
    prior, spread, noise = rng.choice([4, 100]), rng.choice([0.5, 1, 2]), rng.choice([0.01, 0.1])
    readings = [round(rng.gauss(1, spread**0.5), 2) for _ in range(rng.randint(3, 6))]
    evidence = ", ".join(f"y({i},{y})" for i, y in enumerate(readings))
    text = (
        f"mu(M):gaussian(M,0,{prior}).\ngroup(_,T):gaussian(T,M,{spread}) :- mu(M).\n"
        f"y(I,Y):gaussian(Y,T,{noise}) :- group(I,T).\ne :- {evidence}.\n"
    )
    precision = 1 / prior + len(readings) / (spread + noise)
    return text, sum(readings) / (spread + noise) / precision, precision**-0.5
