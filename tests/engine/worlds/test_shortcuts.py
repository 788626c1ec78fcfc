"""The fast paths of a batch give what the plain ones give, world by world."""

import os
import random

import numpy as np
import pytest
from batches import (
    answers_by_world,
    assert_as_enumerated,
    assert_frequencies,
    batch_of,
    regrouped,
    term,
)

from enumeration import Enumeration
from generated import program
from hornbook.model.visited import without_visited_list
from hornbook.worlds.arrays import packed
from hornbook.worlds.local import tables
from hornbook.worlds.masks import coins
from hornbook.worlds.masks.coins import tossed
from hornbook.worlds.masks.column import Column
from hornbook.worlds.masks.ground import GroundProgram
from hornbook.worlds.masks.rows import joint_codes
from hornbook.worlds.masks.space import Space
from hornbook.worlds.masks.trend import Trend
from models import Loaded, checks, run_check

RECURSIONS = [
    "r(0).\nr(Y) :- r(X), e(X,Y).",
    "r(0).\nr(Y) :- e(X,Y), r(X).",
    "r(0).\nr(Y) :- r(X), e(X,Y), \\+ e(Y,X).",
    "r(0).\nr(1).\nr(Y) :- r(X), e(X,Y), r(Z), Z > X, e(Z,Y).",
    "r(0).\nr(Y) :- s(Y).\ns(Y) :- e(X,Y), (e(Y,0) -> r(X) ; X < 4, r(X)).",
]
SEARCHES = {
    "p(X,X,_).\np(X,Y,V) :- e(X,Z), \\+ member(Z,V), p(Z,Y,[Z|V]).": True,
    "p(X,Y,_) :- e(X,Y), !.\np(X,Y,V) :- e(X,Z), \\+ member(Z,V), p(Z,Y,[X|V]).": True,
    "p(X,X,_).\np(X,Y,V) :- \\+ member(X,V), e(X,Z), p(Z,Y,[X|V]).": True,
    "p(X,X,_).\np(X,Y,V) :- \\+ member(X,V), e(X,Z), p(Z,Y,[Z|V]).": False,
    "p(X,X,[_,_,_]).\np(X,Y,V) :- e(X,Z), \\+ member(Z,V), p(Z,Y,[Z|V]).": False,
    "p(X,X,_).\np(X,Y,V) :- e(X,Z), \\+ member(Z,V), !, p(Z,Y,[Z|V]).": False,
    "p(X,X,_).\np(X,Y,V) :- e(X,Z), \\+ member(Z,V), p(Y,Z,[Z|V]).": False,
}


def graph(seed, nodes, edges):
    pairs = [(a, b) for a in range(nodes) for b in range(nodes)]
    return "".join(f"e({a},{b}):0.6.\n" for a, b in random.Random(seed).sample(pairs, edges))


@pytest.mark.parametrize("clauses", RECURSIONS)
@pytest.mark.parametrize("seed", range(2))
def test_spreading_gives_each_world_what_iterating_its_tables_does(monkeypatch, seed, clauses):
    batch = batch_of(graph(seed, 8, 26) + clauses, 4200, hand_over=True)
    monkeypatch.setattr(tables, "_LONG", 0)
    batch.observe(term("(member(N,[7,6,5,4,3,2,1,0]), r(N), fail ; true)"))
    spread = [batch.holds(term(f"r({node})")).tolist() for node in range(8)]
    assert batch.machine.programs[GroundProgram].pieces[0]
    monkeypatch.setattr(tables, "_LONG", 10**9)
    monkeypatch.setattr(batch, "_hands_over", False)
    assert spread == [batch.holds(term(f"r({node})")).tolist() for node in range(8)]


@pytest.mark.parametrize(("text", "check"), checks("hard_cascade_*.pl"))
def test_a_cascade_asked_backward_has_its_value(text, check):
    run_check(Loaded(text), check)


@pytest.mark.parametrize(("clauses", "is_plain_search"), SEARCHES.items())
def test_a_visited_list_is_left_out_only_where_that_changes_nothing(clauses, is_plain_search):
    for seed in range(2):
        text = graph(seed, 4, 9) + clauses
        loaded = Loaded(text)
        twin = without_visited_list(loaded.machine, loaded.machine.predicates["p", 3])
        assert (twin is not None) == is_plain_search
        for goal in ("p(0,3,[0])", "p(1,0,[])", "p(2,1,[3])"):
            truth = Enumeration(text).probability(goal)
            assert loaded.ask(f"prob({goal}, X)") == pytest.approx(truth)
            holds = batch_of(text, 500).holds(term(goal)).tolist()
            assert_frequencies(holds, {True: truth, False: 1 - truth})


@pytest.mark.parametrize("size", [100, 70_001])
def test_tossed_coins_have_their_shares_and_exclude_each_other(size):
    space, shares = Space(size), [0.001, 0.0, 0.002, 0.5, 0.3]
    for heads in tossed(space, np.random.default_rng(1), shares, 3):
        assert sum(heads) == space.everything == np.bitwise_or.reduce(np.array(heads, object))
        drawn = [at for at, part in enumerate(heads) for _ in range(part.bit_count())]
        assert_frequencies(drawn, {0: 0.001, 2: 0.002, 3: 0.5, 4: 0.3, 5: 0.197})


@pytest.mark.parametrize("chance", [2e-6, 0.003, 1 / 3, 0.25, 0.5, 0.62, 0.999, 1.0])
def test_coins_tossed_by_the_word_are_independent(chance):
    space = Space(1_000_003)
    (first, _), (second, _) = tossed(space, np.random.default_rng(1), [chance], 2)
    for both, share in [
        (first, chance),
        (first & second, chance**2),
        *[(first & (first >> gap) & int("01" * 500_000, 2), chance**2 / 2) for gap in (1, 7, 63)],
    ]:
        expected = space.size * share
        assert abs(both.bit_count() - expected) <= 5 * expected**0.5 + 3 + 63 * share


def test_the_recipe_of_a_coin_gives_its_chance():
    for chance in 0.5 * np.random.default_rng(1).random(500) ** 4:
        digits, rate = coins._recipe(chance)
        leading = sum(digit / 2**place for place, digit in enumerate(reversed(digits), 1))
        assert digits[:1] != (0,)
        assert leading - (1 - leading) * np.expm1(-rate) == pytest.approx(chance, rel=1e-12)


@pytest.mark.parametrize("size", [5, 4096, 10_003])
def test_a_mask_is_packed_as_numpy_packs_it(size):
    whole = np.random.default_rng(1).random(2 * size) < 0.5
    for mask in (whole[:size], whole[3 : size + 3], whole[::2]):
        assert packed(mask) == np.packbits(mask, bitorder="little").tobytes()


@pytest.mark.parametrize("seed", range(20))
def test_joint_codes_rank_the_rows_as_sorting_does(seed):
    rng = np.random.default_rng(seed)
    size = int(rng.choice([1, 7, 500]))
    arrays = [
        rng.choice(rng.integers(-span, span, 5) * scale, size)
        for span in rng.choice([1, 3, 900, 2**62], rng.integers(1, 9))
        for scale in [1 if rng.random() < 0.8 else 0.5]
    ]
    rows = list(zip(*[array.tolist() for array in arrays], strict=True))
    ranked = sorted(set(rows))
    count, codes = joint_codes(arrays, Space(size).whole)
    assert (count, codes.tolist()) == (len(ranked), [ranked.index(row) for row in rows])


@pytest.mark.parametrize("share", [0.0001, 0.01, 0.5])
def test_a_thin_set_has_the_same_rows_as_a_dense_one_would(share):
    space = Space(20_001)
    mask = np.random.default_rng(1).random(space.size) < share
    rows = space.members(space.of_mask(mask)).rows
    assert rows.tolist() == mask.nonzero()[0].tolist()
    assert space.of_rows(rows) == space.of_mask(mask)


def test_a_trend_never_calls_a_repeated_name_new():
    space, rng, longest = Space(3), np.random.default_rng(1), 0
    for _ in range(400):
        trend, values, seen = Trend(space, 2), np.zeros((2, 3), np.int64), set()
        steps = [rng.choice([[0, 1, 1], [0, -1, -1], [0, 1, -1]]) for _ in range(2)]
        for length in range(12):
            values = values + [rng.choice(step, 3) for step in steps]
            worlds = int(rng.integers(1, 8))
            if not trend.continues([Column(space, int, space.whole, v) for v in values], worlds):
                break
            names = {(row, *values[:, row]) for row in space.members(worlds).rows}
            assert not names & seen
            seen |= names
            longest = max(longest, length)
    assert longest > 6


COLLECTOR = """pick(_,I):uniform(I,[a,b,c]).
fill(0,_,0).
fill(N,T,S) :- N > 0, pick(N,I), mark(I,T), M is N - 1, fill(M,T,S).
mark(a,t(x,_,_)).
mark(b,t(_,x,_)).
mark(c,t(_,_,x)).
"""


@pytest.mark.parametrize("more", ["", "mark(c,t(y,_,_)).", "fill(2,t(x,_,_),1)."])
def test_rounds_of_a_loop_keep_each_worlds_answers_in_order(more):
    assert_as_enumerated(COLLECTOR + more, "fill(4,T,S)", "T-S")


def test_worlds_whose_terms_come_to_be_alike_go_on_together():
    batch = batch_of(COLLECTOR)
    assert batch.holds(term("fill(30,_,_)")).all()
    assert batch.steps < 30 * 150


def test_a_long_count_or_sum_is_that_of_the_list():
    text = "a(_):0.4.\nb(I) :- between(1,20,I), a(I).\n"
    goal = "findall(I,b(I),L), aggregate_all(count,b(_),N), aggregate_all(sum(J),b(J),S)"
    for ((items, count, total),) in answers_by_world(batch_of(text, 200), goal, "[L,N,S]"):
        assert (count, total) == (len(items), sum(items))


@pytest.mark.parametrize("seed", range(int(os.environ.get("HORNBOOK_PROGRAMS", 3))))
def test_a_generated_cycle_means_the_same_when_it_is_offered_for_spreading(monkeypatch, seed):
    monkeypatch.setattr(tables, "_LONG", 0)
    generated = program(seed, cycles=True)
    loaded = Loaded(generated.text, worlds="batch")
    pairs = loaded.ask("mc_rejection_sample_arg(q(V), e, 2000, V, X)")
    found = [frozenset(answers) for _, answers, times in pairs for _ in range(times)]
    expected = generated.enumeration.distribution("q(X)", "X", "e")
    assert_frequencies(found, regrouped(expected, frozenset))
