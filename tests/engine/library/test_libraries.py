import math
import random
import re
from collections import Counter

import pytest

from hornbook.prolog.catalogue import everything_documented
from hornbook.prolog.machine import Machine
from hornbook.terms.errors import PrologError


def test_an_association_list_stays_balanced_and_agrees_with_a_dict(session):
    rng = random.Random(3)
    expected, steps = {}, []
    for value in range(400):
        key = rng.randrange(60)
        if key in expected and rng.random() < 0.6:
            steps.append(f"delete({key}, {expected.pop(key)})")
        else:
            steps.append(f"put({key}, {value})")
            expected[key] = value
    program = f"""
        steps([{", ".join(steps)}]).
        step(put(K, V), Old, New) :- put_assoc(K, Old, V, New), is_assoc(New).
        step(delete(K, V), Old, New) :- del_assoc(K, Old, V, New), is_assoc(New).
    """
    query = "steps(Steps), foldl(step, Steps, t, Assoc), gen_assoc(K, Assoc, V), X = K-V"
    assert session(program).answers(query) == [f"{k}-{v}" for k, v in sorted(expected.items())]


@pytest.mark.parametrize(
    ("draw", "outcomes"),
    [
        ("random_between(1, 4, X)", 4),
        ("random(0, 3, X)", 3),
        ("random_member(X, [a,b,c])", 3),
        ("random_select(X, [a,b,c], _)", 3),
        ("random_permutation([a,b,c], X)", 6),
        ("randseq(2, 3, X)", 6),
        ("randset(2, 4, X)", 6),
        ("random_subseq([a,b], X, _)", 4),
        ("(maybe(1, 2) -> X = yes ; X = no)", 2),
    ],
)
def test_random_choices_are_uniform(session, draw, outcomes):
    draws, chance = 1500, 1 / outcomes
    counts = Counter(session().answers(f"set_random(seed(1)), between(1, {draws}, _), {draw}"))
    assert len(counts) == outcomes
    for count in counts.values():
        assert abs(count - draws * chance) < 5 * math.sqrt(draws * chance * (1 - chance))


def test_each_seed_gives_its_own_digits_on_any_machine(session):
    def digits(seed):
        return session().answers(f"set_random(seed({seed})), random(X)")[0]

    assert digits(1) == digits(1)
    assert len({digits(seed) for seed in (1, -1, 2, 1.5, "word")}) == 5


def test_a_program_that_redefines_a_library_predicate_leaves_the_others_working(session):
    program = """
        append(_, _, mine).  member(_, mine).  must_be(_, _) :- fail.  reverse(_, mine).
        ord_union(_, _) :- fail.  ord_intersection(_, _, mine).  maplist(_, _, mine).
    """
    prolog = session(program)
    assert prolog.answers("append([a], [b], X)") == ["mine"]
    assert prolog.answers("append([[a], [b]], X)") == ["[a,b]"]
    assert prolog.answers("bagof(V, nth1(_, [a,b], V), X)") == ["[a]", "[b]"]
    assert prolog.answers("ord_intersection([[a,b], [b]], X)") == ["[b]"]
    assert prolog.answers("ugraph_union([a-[]], [a-[a]], X)") == ["[a-[a]]"]
    assert prolog.answers("dif(X, a), nth1(_, [a,b], X)") == ["b"]


@pytest.mark.parametrize(
    "goal",
    [
        "length(L, X)",
        "reverse(L, [X|_])",
        "last(L, X)",
        "append(L, [], M), max_list(M, X)",
        "maplist(succ, M, L), foldl([_,A,B]>>true, [], 0, _), length(M, X)",
        "flatten([L], M), msort(M, S), last(S, X)",
        "pairs_keys_values(P, L, L), list_to_assoc(P, A), max_assoc(A, X, _)",
        "aggregate_all(count, member(_, L), X)",
        "setof(Y, member(Y, L), S), length(S, X)",
    ],
)
def test_list_predicates_take_a_long_list(session, goal):
    assert session().answers(f"numlist(1, 30000, L), {goal}") == ["30000"]


@pytest.mark.parametrize(
    "goal",
    [
        "msort(L, _)",
        "flatten(L, _)",
        "list_to_set(L, _)",
        "length(L, _)",
        "sub_term(_, L)",
        "term_hash(L, _)",
        "{L = 1}",
    ],
)
def test_a_cyclic_list_is_an_error_and_not_a_hang(session, goal):
    with pytest.raises(PrologError):
        session().answers(f"L = [1|L], {goal}")


@pytest.mark.parametrize(
    "goal",
    ["numlist(1, 1000000000000, _)", "length(_, 1000000000000)", "functor(_, f, 10000000000)"],
)
def test_a_term_too_large_for_memory_is_refused_at_once(session, goal):
    with pytest.raises(PrologError, match=r"resource_error.*at most 10,000,000"):
        session().answers(goal)


def test_global_variables_flags_and_records_are_rolled_back_with_the_machine(session):
    prolog = session(":- nb_setval(v, 1), flag(f, _, 1), recordz(r, 1).")
    checkpoint = prolog.machine.checkpoint()
    prolog.answers("nb_setval(v, 2), flag(f, _, 2), recordz(r, 2), gensym(g, _)")
    prolog.machine.rollback(checkpoint)
    query = "nb_getval(v, V), flag(f, F, F), recorded(r, R), gensym(g, G), X = [V,F,R,G]"
    assert prolog.answers(query) == ["[1,1,1,g1]"]


def test_every_library_export_is_defined_and_documented():
    libraries, documented = Machine().libraries, everything_documented()
    for (name, arity), module in libraries.exports().items():
        assert libraries.exported((name, arity)), f"{module}:{name}/{arity}"
        assert name.startswith("$") or documented[name, arity][0].text, f"{module}:{name}"


def test_time_reports_at_each_answer_on_failure_and_on_an_error(session):
    prolog = session()
    assert prolog.answers("time(member(X, [a,b]))") == ["a", "b"]
    assert prolog.answers("time(fail)") == []
    assert prolog.answers("catch(time(throw(oops)), X, true)") == ["oops"]
    assert re.fullmatch(r"(% [\d.]+ CPU in [\d.]+ seconds\n){4}", "".join(prolog.written))
