"""Families of generated models, in the syntax that ProbLog, cplint and Hornbook all read."""

from collections.abc import Callable
from itertools import product
from random import Random
from typing import NamedTuple


class Problem(NamedTuple):
    clauses: list[str]
    query: str
    evidence: list[str]

    def as_problog(self) -> str:
        observed = [f"evidence({literal})." for literal in self.evidence]
        return "\n".join([*self.clauses, *observed, f"query({self.query})."]) + "\n"

    def goal(self) -> str:
        given = f"({', '.join(self.evidence)}), " if self.evidence else ""
        return f"prob({self.query}, {given}P)"


def grid(side: int) -> Problem:
    """Is there a way from corner to corner, going right and down?"""
    clauses = [
        f"0.6::edge(n{x}_{y}, n{x + dx}_{y + dy})."
        for x, y in product(range(side), repeat=2)
        for dx, dy in ((1, 0), (0, 1))
        if x + dx < side and y + dy < side
    ]
    clauses += ["path(X, Y) :- edge(X, Y).", "path(X, Y) :- edge(X, Z), path(Z, Y)."]
    return Problem(clauses, f"path(n0_0, n{side - 1}_{side - 1})", [])


def chain(steps: int) -> Problem:
    """The state of a three-state Markov chain after so many steps."""
    states = ("sun", "cloud", "rain")
    rows = ((0.7, 0.2, 0.1), (0.3, 0.4, 0.3), (0.2, 0.3, 0.5))
    clauses = ["0.5::state(0, sun); 0.3::state(0, cloud); 0.2::state(0, rain)."]
    for before, row in zip(states, rows, strict=True):
        heads = "; ".join(f"{p}::state(T, {s})" for p, s in zip(row, states, strict=True))
        clauses.append(f"{heads} :- T > 0, S is T - 1, state(S, {before}).")
    return Problem(clauses, f"state({steps}, sun)", [])


def smokers(people: int) -> Problem:
    """A ring of friends with half as many random friendships across it. All are mutual."""
    random = Random(people)
    pairs = {(i, (i + 1) % people) for i in range(people)}
    while len(pairs) < people + people // 2:
        a, b = random.sample(range(people), 2)
        if (b, a) not in pairs:
            pairs.add((a, b))
    clauses = [f"person(p{i})." for i in range(people)]
    clauses += [f"friend(p{x}, p{y})." for a, b in sorted(pairs) for x, y in ((a, b), (b, a))]
    clauses += [
        "0.3::stress(X) :- person(X).",
        "0.2::influences(X, Y) :- person(X), person(Y).",
        "smokes(X) :- stress(X).",
        "smokes(X) :- friend(X, Y), influences(Y, X), smokes(Y).",
        "0.4::asthma(X) :- smokes(X).",
    ]
    return Problem(clauses, "asthma(p0)", [f"smokes(p{people // 2})"])


def bayesian_network(nodes: int) -> Problem:
    """Each Boolean node has up to three parents among the eight before it."""
    random = Random(nodes)
    clauses = []
    for node in range(nodes):
        earlier = range(max(0, node - 8), node)
        parents = random.sample(earlier, min(len(earlier), random.randint(2, 3)))
        for signs in product(("", "\\+ "), repeat=len(parents)):
            body = ", ".join(f"{sign}x{p}" for sign, p in zip(signs, parents, strict=True))
            clauses.append(f"{random.randint(5, 95) / 100}::x{node}{' :- ' if body else ''}{body}.")
    return Problem(clauses, f"x{nodes // 2}", [f"x{nodes - 1}", f"\\+ x{nodes - 2}"])


def grammar(phrases: int) -> Problem:
    """A sentence whose prepositional phrases can attach in very many ways, under a PCFG."""
    words = ["det", "noun", "verb", "det", "noun", *["prep", "det", "noun"] * phrases]
    clauses = [f"word({i}, {word})." for i, word in enumerate(words)]
    clauses += [
        "0.7::rule(N, np, det, noun); 0.3::rule(N, np, np, pp).",
        "0.6::rule(N, vp, verb, np); 0.4::rule(N, vp, vp, pp).",
        "rule(_, s, np, vp).",
        "rule(_, pp, prep, np).",
        "derive([], _, 0, _).",
        "derive([Word|Rest], At, Spare, N) :-"
        " word(At, Word), Next is At + 1, derive(Rest, Next, Spare, N).",
        "derive([Symbol|Rest], At, Spare, N) :- Spare > 0, rule(N, Symbol, Left, Right),"
        " Less is Spare - 1, M is N + 1, derive([Left, Right|Rest], At, Less, M).",
    ]
    return Problem(clauses, f"derive([s], 0, {len(words) - 1}, 0)", [])


FAMILIES: dict[str, tuple[Callable[[int], Problem], tuple[int, ...]]] = {
    "grid": (grid, (4, 5, 6, 7, 8, 9, 10, 11, 12)),
    "Markov chain": (chain, (20, 200, 2000)),
    "smokers": (smokers, (6, 8, 10, 12, 14, 16, 18, 20, 24)),
    "Bayesian network": (bayesian_network, (10, 15, 20, 25, 30, 40, 60, 80, 120, 200)),
    "grammar": (grammar, (1, 2, 3, 4, 5, 6, 7, 8)),
}
