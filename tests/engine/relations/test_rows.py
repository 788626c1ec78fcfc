"""Goals that run on columns give the answers, the order and the errors that Prolog gives."""

import os
import random
import re

import pytest

from hornbook.learning.loader import LearningLoader
from hornbook.learning.machine import LearningMachine
from hornbook.prolog.loader import Source
from hornbook.relations import gate, goals
from hornbook.terms.errors import PrologError
from hornbook.terms.unify import mark, undo
from hornbook.terms.walk import variables
from hornbook.terms.writer import format_term

PROGRAMS = int(os.environ.get("HORNBOOK_ROWS_PROGRAMS", "12"))
DOMAINS = [
    ["0", "1", "2", "3", "-2", "7"],
    ["0", "1", "2", "1.0", "2.5", "-0.5"],
    ["0.1", "0.2", "0.7", "3.0"],
    ["a", "b", "c", "1", "2"],
    ["a", '"a"', "f(a)", "[1,2]", "1", "1.0", "100000000000000000000"],
    ["1", "2", "4503599627370496", "3"],
]
RULES = """
:- dynamic e/2, f/3, g/1.
two(X, Z) :- e(X, Y), e(Y, Z).
some(X, Y) :- e(X, Y), X \\== Y.
some(X, X) :- g(X).
some(1, Y) :- f(_, Y, _).
lacks(X) :- \\+ g(X).
first(X, Y) :- e(X, Y), !.
:- table left/2, many/2, right/2, both/2, odd/2, even/2, flat/2, steps/2, guarded/2.
left(X, Y) :- e(X, Y).
left(X, Z) :- left(X, Y), e(Y, Z).
many(X, Z) :- many(X, Y), f(Y, Z, _).
many(X, X) :- g(X).
many(X, Z) :- many(X, Y), e(Z, Y).
many(Y, X) :- many(X, Y).
many(X, Z) :- many(X, Y), f(_, Y, Z), \\+ g(Z).
right(X, Y) :- e(X, Y).
right(X, Z) :- e(X, Y), right(Y, Z).
both(X, Y) :- e(X, Y).
both(X, Z) :- both(X, Y), both(Y, Z).
odd(X, Y) :- e(X, Y).
odd(X, Z) :- even(X, Y), e(Y, Z).
even(X, Z) :- odd(X, Y), e(Y, Z).
flat(X, Y) :- f(X, _, Y) ; left(Y, X).
steps(X, 0) :- g(X).
steps(Y, M) :- steps(X, N), N < 3, e(X, Y), M is N + 1.
guarded(X, Y) :- \\+ g(X), e(X, Y).
guarded(X, Z) :- e(X, Y), guarded(Y, Z).
"""
CALLS = ["e", "e", "e", "two", "some", "first"]
TABLED = ["left", "many", "right", "both", "odd", "flat", "steps", "guarded"]
FUNCTIONS = ["{}+{}", "{}-{}", "{}*{}", "{}/{}", "{} mod {}", "{}//{}", "{} rem {}", "{} div {}"]
FUNCTIONS += ["min({},{})", "max({},{})", "abs({})", "-({})", "floor({})", "sqrt({})", "float({})"]
FUNCTIONS += [
    "{}**2",
    "{}^(-1)",
    "2**min({},5)",
    "log({})",
    "round({})",
    "sign({})",
    "atan2({},{})",
]
TESTS = ["<", ">=", "=:=", "=\\=", "==", "\\==", "\\=", "=", "@<", "@>="]


class Goals:
    def __init__(self, source, domain):
        self.source, self.domain = source, domain
        self.bound = []

    def old(self):
        is_constant = self.source.random() < 0.15 or not self.bound
        return (
            f"({self.source.choice(self.domain)})"
            if is_constant
            else self.source.choice(self.bound)
        )

    def new(self):
        self.bound.append(f"V{len(self.bound)}")
        return self.bound[-1]

    def arguments(self, count):
        is_old = [self.source.random() < 0.45 * bool(self.bound) + 0.05 for _ in range(count)]
        return ", ".join(self.old() if old else self.new() for old in is_old)

    def expression(self):
        return self.source.choice(FUNCTIONS).format(self.old(), self.old())

    def call(self):
        if self.source.random() < 0.25:
            return f"f({self.arguments(3)})"
        names = TABLED if self.source.random() < (0.1 if self.bound else 0.4) else CALLS
        return f"{self.source.choice(names)}({self.arguments(2)})"

    def goal(self):
        pick, old = self.source.choice, self.old
        summary = pick(["count", "sum(W)", "max(W)", "min(W)"])
        return pick(
            [
                self.call,
                self.call,
                lambda: f"{old()} {pick(TESTS)} {old()}",
                lambda: f"{self.expression()} {pick(TESTS[:4])} {old()}",
                lambda: f"{self.arguments(1)} is {self.expression()}",
                lambda: f"\\+ e({old()}, _)",
                lambda: f"{pick(['integer', 'float', 'number', 'atom', 'atomic'])}({old()})",
                lambda: f"member({self.arguments(1)}, [{pick(self.domain)}, 1, a])",
                lambda: "between({}, 3, {})".format(pick(["1", old()]), self.arguments(1)),
                lambda: f"lacks({old()})",
                lambda: "(e({0}, {2}) ; f({2}, {1}, _))".format(old(), old(), self.new()),
                lambda: "(e({0}, U) -> {2} = U ; {2} = {1})".format(old(), old(), self.new()),
                lambda: f"aggregate_all({summary}, f({old()}, W, _), {self.new()})",
            ]
        )()

    def collector(self):
        body = ", ".join([self.call(), *[self.goal() for _ in range(self.source.randrange(3))]])
        x, y = self.old(), self.old()
        summary = self.source.choice(
            ["count", f"sum({x})", f"max({x})", f"min({x}, {y})", f"bag({x})", f"set({x}-{y})"]
        )
        return self.source.choice(
            [
                f"findall(t({x}, [{y}]), ({body}), R)",
                f"aggregate_all({summary}, ({body}), R)",
                f"aggregate_all({summary}, ({body}), R)",
                f"bagof({x}, {y}^({body}), R)",
                f"setof({x}-{y}, ({body}), R)",
                f"aggregate(count, {y}^({body}), R)",
                self.source.choice(TABLED) + f"({self.source.choice(['A', *self.domain])}, R)",
            ]
        )


def loaded(text, *, on_columns=True):
    machine = LearningMachine()
    loader = LearningLoader(machine)
    assert not [d for d in loader.load([Source("test", text)]) if d.severity == "error"]
    gate.gate_of(machine).is_open = on_columns
    return loader


def outcome(loader, text):
    machine, query = loader.machine, loader.read_query(text)
    found, start = [], mark()
    gate.gate_of(machine).waits.clear()
    machine.tables.abolish()
    try:
        for _ in machine.solve(query.term):
            names = {variable: f"V{n}" for n, variable in enumerate(variables(query.term))}
            found.append(format_term(query.term, quoted=True, names=names))
    except PrologError as error:
        found.append(format_term(error.term[1]))
    undo(start)
    return [re.sub(r"_G?\d+", "_", line) for line in found]


@pytest.fixture
def served(monkeypatch):
    """The results that columns gave, with no least size for them."""
    results, attempt = [], gate._attempt

    def noting(*arguments):
        if (result := attempt(*arguments)) is not None:
            results.append(result)
        return result

    monkeypatch.setattr(gate, "_attempt", noting)
    monkeypatch.setattr(gate, "MANY_FACTS", 0)
    return results


@pytest.mark.parametrize("seed", range(PROGRAMS))
def test_random_goals_are_answered_as_prolog_answers_them(seed, served, monkeypatch):
    source = random.Random(seed)
    monkeypatch.setattr(goals, "MOST_ROWS", source.choice([8, 1000]))
    domain = DOMAINS[seed % len(DOMAINS)]
    facts = [
        f"{name}({', '.join(source.choices(domain, k=arity))})."
        for name, arity, count in (("e", 2, 7), ("f", 3, 8), ("g", 1, 2))
        for _ in range(count)
    ]
    text = RULES + "\n".join(facts)
    fast, slow = loaded(text), loaded(text, on_columns=False)
    for _ in range(20):
        goal = Goals(source, domain).collector()
        assert outcome(fast, goal) == outcome(slow, goal), goal
    assert len(served) >= 2


CHAIN = ":- dynamic e/2.\n" + "".join(f"e({n}, {n * n % 101}).\n" for n in range(600))


def test_many_facts_go_to_columns_unasked_and_changes_are_seen():
    loader = loaded(CHAIN)
    count = "aggregate_all(count, (e(X, Y), Y > 50), {})"
    expected = sum(n * n % 101 > 50 for n in range(600))
    query = f"{count.format(expected)}, assertz(e(0, 99)), {count.format(expected + 1)}"
    assert loader.machine.once(loader.read_query(query).term)
    assert loader.machine.relations.store.facts_read == 600 + 601


def test_rational_division_is_left_to_prolog():
    loader = loaded(CHAIN)
    query = "set_prolog_flag(prefer_rationals, true), findall(Q, (e(X, _), Q is X / 3), [_, Q|_])"
    assert loader.machine.once(loader.read_query(query + ", rational(Q)").term)


def test_small_goals_between_asserts_do_not_rebuild_the_columns_each_time():
    loader = loaded(CHAIN)
    query = "forall(between(1, 500, N), (assertz(e(N, 0)), findall(Y, e(N, Y), [_, _])))"
    assert loader.machine.once(loader.read_query(query).term)
    assert loader.machine.relations.store.facts_read < 10 * 1100


def test_a_table_outlives_a_change_of_its_facts_as_it_does_in_prolog(served):
    text = RULES + "e(1, 2). e(2, 3)."
    query = "findall(X-Y, left(X, Y), A), assertz(e(3, 4)), findall(X-Y, left(X, Y), A), left(_, 3)"
    for loader in (loaded(text), loaded(text, on_columns=False)):
        assert loader.machine.once(loader.read_query(query).term)
    assert served
