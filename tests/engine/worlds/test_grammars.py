"""Grammars and PRISM programs: inside probabilities, the likeliest parse, and sampling."""

import random
from functools import cache
from itertools import product
from math import comb, log

import pytest
from batches import term

from hornbook.worlds.forests.grounding import forest_of
from models import Loaded, checks, run_check

PAIRS = "0.4::s --> s, s.\n0.6::s --> [a].\n"
TREES = "0.4::s(n(A,B)) --> s(A), s(B).\n0.5::s(a) --> [a].\n0.1::s(two) --> [a,a].\n"
SWITCH = "values(c,[h,t]).\n:- set_sw(c,[0.6,0.4]).\n"


def words(count):
    return f"[{','.join('a' * count)}]"


def forest(text, goal):
    machine = Loaded(text).machine
    with machine.running():
        return forest_of(machine, term(goal))


@pytest.mark.parametrize(("text", "check"), checks("large_grammar_*.pl"))
def test_a_given_case_has_its_value(text, check):
    run_check(Loaded(text), check)


def test_a_long_ambiguous_sentence_has_a_cubic_forest():
    inside = comb(78, 39) / 40 * 0.4**39 * 0.6**40
    assert Loaded(PAIRS).ask(f"prob(phrase(s,{words(40)}), X)") == pytest.approx(inside, rel=1e-12)
    assert sum(map(len, forest(PAIRS, f"phrase(s,{words(20)})").alternatives.values())) < 20**3 / 5


def test_the_likeliest_parse_builds_only_its_own_tree():
    tree, chance = Loaded(TREES.replace("0.4", "0.3").replace("0.1", "0.2")).ask(
        f"viterbi(phrase(s(T),{words(30)}), P, _), X = [T,P]"
    )
    assert str(tree).count("two") == 15
    assert chance == pytest.approx(0.2**15 * 0.3**14)


def random_grammar(seed):
    rng = random.Random(seed)
    rules = {}
    for head in "stu":
        bodies = {
            (rng.choice("ab"),),
            ("s", "t"),
            *[tuple(rng.choices("stuab", k=rng.randint(2, 3))) for _ in "12"],
        }
        shares = [0.55, *[0.15] * 3]
        rules[head] = list(zip(shares, sorted(bodies, key=lambda b: (len(b), b)), strict=False))
    return rules


@pytest.mark.parametrize("seed", range(6))
def test_a_random_grammar_has_its_inside_probabilities_under_every_method(seed):
    rules = random_grammar(seed)

    @cache
    def inside(symbols, text, combine=sum):
        if not symbols or len(symbols) > len(text):
            return float(symbols == text)
        if len(symbols) > 1:
            cuts = range(1, len(text))
            return combine(
                inside(symbols[:1], text[:i], combine) * inside(symbols[1:], text[i:], combine)
                for i in cuts
            )
        if symbols[0] in rules:
            return combine(p * inside(body, text, combine) for p, body in rules[symbols[0]])
        return float(symbols == text)

    program = "".join(
        f"{p}::{head} --> {', '.join(x if x in rules else f'[{x}]' for x in body)}.\n"
        for head in rules
        for p, body in rules[head]
    )
    sentences = [s for n in (3, 4, 5) for s in product("ab", repeat=n)]
    for sentence in sorted(sentences, key=lambda s: -inside(("s",), s) * 4 ** len(s))[:2]:
        goal, truth = f"phrase(s,[{','.join(sentence)}])", inside(("s",), sentence)
        assert Loaded(program).ask(f"prob({goal}, X)") == pytest.approx(truth)
        best = Loaded(program).ask(f"viterbi({goal}, X, _)")
        assert best == pytest.approx(inside(("s",), sentence, max))
    for worlds in ("auto", "single"):
        estimate = Loaded(program, worlds=worlds).ask(f"mc_sample({goal}, 2000, X)")
        assert estimate == pytest.approx(truth, abs=4 * (truth / 2000) ** 0.5 + 1e-3)


@pytest.mark.parametrize("worlds", ["batch", "single"])
@pytest.mark.parametrize("table", ["", ":- table np//0.\n"])
@pytest.mark.parametrize("rule", ["{msw(c,t)}, np, [p]", "np, [p], {msw(c,t)}"])
def test_a_left_recursive_grammar_needs_no_declaration(rule, table, worlds):
    loaded = Loaded(f"{SWITCH}{table}np --> {rule}.\nnp --> [n], {{msw(c,h)}}.", worlds=worlds)
    chance = 0.6 * 0.4**2
    assert loaded.ask("prob(phrase(np,[n,p,p]), X)") == pytest.approx(chance)
    estimate = loaded.ask("mc_sample(phrase(np,[n,p,p]), 1000, X)")
    assert estimate == pytest.approx(chance, abs=4 * (chance / 1000) ** 0.5)


@pytest.mark.parametrize(
    ("clauses", "chance"),
    [
        ("q :- msw(c,h).\nq :- msw(d,h).", 0.8),
        ("q :- msw(c,h).\nq :- msw(c,h), msw(c,t).", 0.6),
        ("p.\np :- msw(c,h).\nq :- p, msw(c,t).", 0.64),
        ("q :- \\+ msw(c,t), msw(c,h).", 0.6),
        ("q :- msw(c,X), X = h, !.\nq :- msw(d,h).", 0.8),
        ("a:0.5.\nq :- a, msw(c,h), a.", 0.3),
        ("q :- msw(c,h), catch((msw(c,h), throw(x)), x, true).", 0.36),
    ],
)
def test_proofs_that_may_overlap_make_no_forest_and_are_still_counted_rightly(clauses, chance):
    text = f"{SWITCH}values(d,[h,t]).\n{clauses}"
    assert forest(text, "q") is None
    assert Loaded(text).ask("prob(q, X)") == pytest.approx(chance)


@pytest.mark.parametrize(
    ("text", "goal", "chance"),
    [
        ("0.5::a --> b.\n0.5::a --> [x].\n0.5::b --> a.\n0.5::b --> [y].", "phrase(a,[x])", 2 / 3),
        ("0.5::n(sg) --> [x].\n0.5::n(sg) --> [y].\n1.0::n(pl) --> [x].", "phrase(n(sg),[x])", 0.5),
        ("s --> w, w.\nw:1/4 --> [x].\nw:3/4 --> [].", "phrase(s,[x])", 3 / 8),
        (PAIRS, "phrase(s,[b])", 0),
        (TREES + "ok(W) :- phrase(s(_),W).", "ok([a,a])", 0.2),
    ],
)
def test_a_grammar_in_another_style_has_its_probability(text, goal, chance):
    assert Loaded(text).ask(f"prob({goal}, X)") == pytest.approx(chance)


def test_expected_counts_are_those_of_the_parses():
    found = forest(TREES + "ok :- phrase(s(_),[a,a]).", "ok")
    assert found.expected_counts(found.inside, [1.0]) == [pytest.approx([0.5, 1.0, 0.5])]


def test_a_long_chain_of_readings_keeps_its_tiny_probability():
    text = SWITCH + "run([]).\nrun([X|Xs]) :- msw(c,X), run(Xs)."
    found = Loaded(text).ask("findall(t, between(1,2000,_), L), log_prob(run(L), X)")
    assert found == pytest.approx(2000 * log(0.4))


def test_rules_that_add_up_to_more_than_one_are_an_error_that_names_the_nonterminal():
    error = Loaded("0.7::s --> [a].\n0.6::s --> [b].").error("prob(phrase(s,[a]), X)")
    assert "s//0 add up to 1.3" in error.message


def test_endless_proofs_without_a_forest_are_refused_at_once():
    error = Loaded(PAIRS + "fine:0.5.").error("prob(phrase(s,[a,a]), fine, X)")
    assert "s/2 calls itself" in error.message
    assert "Sampling" in error.message


def test_a_table_that_keeps_one_answer_cannot_read_a_switch():
    text = SWITCH + ":- table best(max).\nbest(1) :- msw(c,h).\nbest(0)."
    assert "best/1" in Loaded(text).error("mc_sample(best(1), 10, X)").message


def test_a_sentence_left_unbound_meets_the_limit():
    loaded = Loaded("0.3::l --> l, [a].\n0.7::l --> [].", node_limit=20_000)
    assert "leaves a sentence unbound" in loaded.error("prob(phrase(l,_), X)").message
