"""library(clpfd), held to brute force in Python. HORNBOOK_FD_PROBLEMS asks for more problems."""

import os
import random
from contextlib import suppress
from itertools import combinations, product

import pytest

from hornbook import Prolog
from hornbook.terms.errors import PrologError
from prolog_session import Session

PROBLEMS = int(os.getenv("HORNBOOK_FD_PROBLEMS", "20"))
NAMES = "ABCD"


def towards_zero(x, y):
    return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


def power(x, y):
    if y < 0 and abs(x) != 1:
        raise ZeroDivisionError
    return x ** abs(y)


FUNCTIONS = {
    "({} + {})": lambda x, y: x + y,
    "({} - {})": lambda x, y: x - y,
    "({} * {})": lambda x, y: x * y,
    "({} // {})": towards_zero,
    "({} div {})": lambda x, y: x // y,
    "({} mod {})": lambda x, y: x % y,
    "({} rem {})": lambda x, y: x - y * towards_zero(x, y),
    "({} ^ min({}, 3))": lambda x, y: power(x, min(y, 3)),
    "min({}, {})": min,
    "max({}, {})": max,
    "abs({} - {})": lambda x, y: abs(x - y),
    "({} /\\ {})": lambda x, y: x & y,
}
RELATIONS = {
    "#=": lambda x, y: x == y,
    "#\\=": lambda x, y: x != y,
    "#<": lambda x, y: x < y,
    "#=<": lambda x, y: x <= y,
    "#>": lambda x, y: x > y,
    "#>=": lambda x, y: x >= y,
}
CONNECTIVES = {
    "({} #/\\ {})": lambda p, q: p and q,
    "({} #\\/ {})": lambda p, q: p or q,
    "({} #\\ {})": lambda p, q: p != q,
    "({} #==> {})": lambda p, q: q or not p,
    "({} #<== {})": lambda p, q: p or not q,
    "((#\\ {}) #<==> {})": lambda p, q: p != q,
}


class Maker:
    """Each method gives a piece of Prolog, and its meaning as a function of the four values."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def leaf(self):
        if self.random.random() < 0.25:
            number = self.random.randint(-2, 4)
            return f"({number})", lambda _: number
        index = self.random.randrange(len(NAMES))
        return NAMES[index], lambda values: values[index]

    def joined(self, table, part):
        form = self.random.choice(list(table))
        (left, f), (right, g) = part(), part()
        return form.format(left, right), lambda values: table[form](f(values), g(values))

    def expression(self, depth=2):
        if not depth or self.random.random() < 0.4:
            return self.leaf()
        return self.joined(FUNCTIONS, lambda: self.expression(depth - 1))

    def comparison(self):
        relations = {f"({{}} {name} {{}})": test for name, test in RELATIONS.items()}
        text, test = self.joined(relations, self.expression)

        def holds(values):
            try:
                return test(values)
            except ZeroDivisionError:
                return False

        return text, holds

    def domain(self):
        members = self.random.sample(range(-3, 6), self.random.randint(3, 6))
        return " \\/ ".join(f"({value})" for value in members), members

    def logical(self, depth=2):
        if depth and self.random.random() < 0.6:
            return self.joined(CONNECTIVES, lambda: self.logical(depth - 1))
        if self.random.random() < 0.8:
            return self.comparison()
        (name, f), (text, members) = self.leaf(), self.domain()
        return f"({name} in {text})", lambda values: f(values) in members

    def over_a_list(self):
        names, parts = zip(*[self.leaf() for _ in range(3)], strict=True)
        if self.random.random() < 0.6:
            order = self.random.sample(range(4), 3)
            names, parts = [NAMES[i] for i in order], [lambda v, i=i: v[i] for i in order]
        (x, y, z), xs = names, f"[{','.join(names)}]"
        (w, fourth), relation = self.leaf(), self.random.choice(list(RELATIONS))
        rows = [[self.random.randint(-1, 4) for _ in range(3)] for _ in range(40)]
        kinds = {
            f"all_different({xs})": lambda v, _: len(set(v)) == 3,
            f"all_distinct([{w}|{xs}])": lambda v, w: len({*v, w}) == 4,
            f"sum({xs}, {relation}, {w})": lambda v, w: RELATIONS[relation](sum(v), w),
            f"scalar_product([2,-4,6], {xs}, {relation}, {w})": lambda v, w: RELATIONS[relation](
                2 * v[0] - 4 * v[1] + 6 * v[2], w
            ),
            f"tuples_in([{xs}], {rows})": lambda v, _: v in rows,
            f"element({w}, [{x},{y},2], {z})": lambda v, w: (
                1 <= w <= 3 and [v[0], v[1], 2][w - 1] == v[2]
            ),
            f"global_cardinality({xs}, [0-_, 1-{w}, 2-_, 3-_])": lambda v, w: (
                set(v) <= {0, 1, 2, 3} and v.count(1) == w
            ),
            f"circuit({xs})": lambda v, _: v in ([2, 3, 1], [3, 1, 2]),
            f"serialized({xs}, [1,2,0])": lambda v, _: all(
                s + d <= t or t + e <= s
                for (s, d), (t, e) in combinations(zip(v, [1, 2, 0], strict=True), 2)
            ),
            f"cumulative([task({x},2,_,1,a), task({y},{w},_,2,b), task({z},3,_,{w},c)], "
            "[limit(3)])": lambda v, w: (
                w > 0
                and all(
                    (0 <= t - v[0] < 2) + 2 * (0 <= t - v[1] < w) + w * (0 <= t - v[2] < 3) <= 3
                    for t in range(-3, 12)
                )
            ),
            f"lex_chain([[{x},{y}], [{z},{w}]])": lambda v, w: v[:2] <= [v[2], w],
            f"chain({xs}, #=<)": lambda v, _: v == sorted(v),
            f"disjoint2([r({x},2,{y},2), r({z},1,{w},3)])": lambda v, w: (
                not (-1 < v[2] - v[0] < 2 and -3 < w - v[1] < 2)
            ),
            f"{x} = {y}": lambda v, _: v[0] == v[1],
            f"[{x},{y}] = [{z},{w}]": lambda v, w: v[:2] == [v[2], w],
            f"abs({x} - {y}) #\\= 1, {y} #\\= {z}, {z} #\\= {x} + 1": lambda v, _: (
                abs(v[0] - v[1]) != 1 and v[1] != v[2] != v[0] + 1
            ),
            f"dif({x}, {y})": lambda v, _: v[0] != v[1],
        }
        text = self.random.choice(list(kinds))
        return text, lambda values: kinds[text]([f(values) for f in parts], fourth(values))

    def problem(self):
        """Goals in any order, so that some meet infinite domains, and all the solutions."""
        domains = [self.domain() for _ in NAMES]
        makers = [self.comparison, self.logical, self.over_a_list]
        made = [self.random.choice(makers)() for _ in range(self.random.randint(1, 3))]
        goals = [f"{name} in {text}" for name, (text, _) in zip(NAMES, domains, strict=True)]
        goals += [text for text, _ in made]
        self.random.shuffle(goals)
        candidates = product(*[sorted(members) for _, members in domains])
        return ", ".join(goals), [list(v) for v in candidates if all(f(v) for _, f in made)]


@pytest.fixture(scope="module")
def prolog():
    return Session(":- use_module(library(clpfd)).")


def solutions(prolog, goal):
    [found] = prolog.answers(f"findall(Xs, ({goal}), X)")
    return [[int(n) for n in row.split(",")] for row in found[2:-2].split("],[") if row]


WAYS = [
    "label([A,B,C,D]), Xs = [A,B,C,D]",
    "Xs = [A,B,C,D], labeling([ff, down], Xs)",
    "Xs = [A,B,C,D], labeling([ffc, enum], Xs)",
    "Xs = [A,B,C,D], labeling([max, bisect], Xs)",
    "Xs = [A,B,C,D], maplist(between(-3, 5), Xs)",
    "copy_term([A,B,C,D], Xs), label(Xs)",
    "findall([A,B,C,D], true, [Xs]), label(Xs)",
    "copy_term([A,B,C,D], Xs, Goals), maplist(call, Goals), label(Xs)",
]


@pytest.mark.parametrize("way", WAYS)
def test_random_problems_have_the_solutions_of_brute_force(prolog, way):
    for seed in range(PROBLEMS):
        goal, expected = Maker(f"{way} {seed}").problem()
        found = solutions(prolog, f"{goal}, {way}")
        assert (found if way is WAYS[0] else sorted(found)) == expected, goal


def test_optimising_gives_every_solution_with_the_best_first(prolog):
    for seed in range(PROBLEMS // 4):
        goal, expected = Maker(seed).problem()
        found = solutions(prolog, f"{goal}, Xs = [A,B,C,D], labeling([max(A*B), min(C)], Xs)")
        assert found == sorted(expected, key=lambda v: (-v[0] * v[1], v[2])), goal


def test_all_distinct_leaves_just_the_values_of_its_solutions(prolog):
    generator = random.Random(1)
    for _ in range(PROBLEMS):
        sets = [generator.sample(range(6), generator.choice([2, 2, 3, 5])) for _ in range(5)]
        rows = [row for row in product(*sets) if len(set(row)) == 5]
        domains = ",".join("\\/".join(map(str, members)) for members in sets)
        goal = f"maplist(in, L, [{domains}]), all_distinct(L), maplist(fd_size, L, Xs)"
        sizes = [len(set(column)) for column in zip(*rows, strict=True)]
        assert solutions(prolog, goal) == ([sizes] if rows else [])


@pytest.mark.parametrize("form", FUNCTIONS)
def test_reasoning_by_bounds_loses_no_solution(prolog, form):
    generator = random.Random(form)

    def around(value):
        low = generator.choice(["inf", value, value - 1, value - 70, value - 500])
        return f"{low}.. {generator.choice(['sup', value, value + 1, value + 70, value + 500])}"

    for _ in range(PROBLEMS):
        x, y = (generator.choice([-150, -7, -2, -1, 0, 1, 2, 3, 71]) for _ in "xy")
        with suppress(ZeroDivisionError):
            z = FUNCTIONS[form](x, y)
            domains = f"A in {around(x)}, B in {around(y)}, X in {around(z)}"
            goal = f"X #= {form.format('A', 'B')}, {domains}, A = {x}, B = {y}"
            assert prolog.answers(goal) == [str(z)], goal


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("Y #= 2*X + 1, Y = 15", "7"),
        ("2^X #= 2^300", "300"),
        ("A*A #= 10^400, A #> 0, X is A - 10^200", "0"),
        ("A #> 3, A #\\= 7, fd_dom(A, X)", "..(4,6)\\/ ..(8,sup)"),
        ("A #> B, B #> A, A #> 0, X = ends", "ends"),
        ("A #> A*A, A #> 1, X = no ; X = ends", "ends"),
        ("A #\\= B, A = B", None),
        ("( A in 1..3, A #> 5 -> X = no ; fd_dom(A, X) )", "..(inf,sup)"),
        ("A in 1..3, \\+ A #> 1 ; \\+ \\+ A #> 1, fd_inf(A, X)", "inf"),
        ("A #> 0 #/\\ A #< 2, fail ; \\+ attvar(A), X = plain", "plain"),
        ("freeze(A, X = woken), A in 1..2, A #> 1", "woken"),
        ("zcompare(X, A, 3), A in 5..6", ">"),
        ("1 // 0 #= 1 #<==> X", "0"),
        ("A in 1..1000000000, once(labeling([max(A)], [A])), X = A", "1000000000"),
        ("global_cardinality([2,1], [1-_,2-_], [cost(X, [[1,20],[300,4]])])", "320"),
        (
            "automaton([1,0,1], _, [1,0,1], [source(s), sink(s)], [arc(s,0,s), arc(s,1,s,[C+1])],"
            " [C], [0], [X])",
            "2",
        ),
        (
            "length(X, 3), automaton(X, [source(a), sink(b)], [arc(a,0,a), arc(a,1,b)])",
            "[0,0,1]",
        ),
    ],
)
def test_single_goals(prolog, goal, expected):
    assert prolog.answers(goal)[-1:] == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("goal", "error"),
    [
        ("X #= 1.5", "clpfd_expression,1.5"),
        ("X #= 3/2", "divides with //"),
        ("X in 1..3, X = a", r"type_error\(integer,a\)"),
        ("X in a..3", "clpfd_domain"),
        ("X #> 1, label([X])", "needs a finite domain"),
        ("labeling([ff, ffc], [])", "consistent_labeling_options"),
        ("2 #<==> X", "clpfd_reifiable_expression"),
    ],
)
def test_errors(prolog, goal, error):
    with pytest.raises(PrologError, match=error):
        prolog.answers(goal)


def test_an_answer_shows_the_constraints_that_wait():
    answer = Prolog(":- use_module(library(clpfd)).").once("X #= Y + 2, Y in 1..3 \\/ 7")
    assert answer.residuals == ["X in 3..5\\/9", "Y+2#=X", "Y in 1..3\\/7"]


DICE = """:- use_module(library(clpfd)).
die(_, X):uniform(X, [1,2,3,4,5,6]).
before :- X + Y #= 7, die(1, X), die(2, Y).
after :- die(1, X), die(2, Y), X #= 7 - Y.
searched :- die(1, S), [A,B] ins 1..3, A #< B, A + B #= S, label([A,B]).
negated :- die(1, X), \\+ (Y in 1..9, Y*Y #= X, label([Y])).
either :- X in 1..6, (X #< 3 ; X #> 5), die(1, X).
"""


@pytest.mark.parametrize(
    ("goal", "chance"),
    [("before", 1 / 6), ("after", 1 / 6), ("searched", 1 / 2), ("negated", 2 / 3), ("either", 0.5)],
)
def test_constraints_hold_in_each_world(goal, chance):
    prolog = Prolog(DICE, seed=1)
    assert prolog.once(f"prob({goal}, P)")["P"] == pytest.approx(chance)
    error = (chance * (1 - chance) / 2000) ** 0.5
    assert prolog.once(f"mc_sample({goal}, 2000, P)")["P"] == pytest.approx(chance, abs=4 * error)


def test_a_table_neither_keeps_a_callers_constraints_nor_loses_its_own():
    text = (
        ":- use_module(library(clpfd)).\n:- table u/1, t/1.\nu(f(1)). u(f(2)).\nt(X) :- X in 1..3."
    )
    prolog = Session(text)
    assert prolog.answers("X #> 1, u(f(X)) ; u(f(X))") == ["2", "1", "2"]
    with pytest.raises(PrologError, match="still has constraints"):
        prolog.answers("t(X)")


def test_the_variables_between_constraints_get_short_names():
    answer = Prolog(":- use_module(library(clpfd)).").once("_A*Y + 1 #= Z")
    assert sorted(answer.residuals) == ["_B*Y#=_C", "_C+1#=Z"]
