"""A variable has one name, however long its key and whichever way its world is run."""

from random import Random

import pytest
from batches import answers_by_world, batch_of, term

from enumeration import plain
from hornbook.model.rules import variable_key
from hornbook.terms.term import String, make_list, new_var
from hornbook.terms.unify import bind, mark, undo
from hornbook.terms.walk import copy
from hornbook.worlds.naming import LONGEST, Namer, digest
from models import Loaded

HISTORY = """step(_,S):uniform(S,[a,b]).
run(0,Past,Past).
run(N,Past,All) :- N > 0, step(Past,S), M is N - 1, run(M,[S|Past],All).
"""


@pytest.mark.parametrize("length", [1, 15, 200])
def test_a_remembered_key_is_named_anew_when_a_variable_in_it_changes(length):
    machine, var = Loaded("").machine, new_var()
    history = make_list([1.0, String("a")] * length + [("step", var)])
    names = set()
    for value in (1, 1.0, ("f", "x"), 1):
        start = mark()
        bind(var, value)
        for key in (make_list([history]), make_list([("next", history), var, history])):
            names.add(name := machine.namer.name(machine, 3, key))
            assert name == Namer(digest).name(machine, 3, copy(key))
            assert name == variable_key(machine, 3, key) or length * 4 > LONGEST
            assert len(name) < 3 * LONGEST
        undo(start)
    assert len(names) == 6
    assert not machine.namer.known


def test_a_long_history_names_the_same_variable_when_it_is_built_again():
    batch = batch_of(HISTORY, 50)
    answers = answers_by_world(batch, "run(120,[],A), run(120,[],B), X = A-B")
    assert all(first == second for ((_, first, second),) in answers)
    assert len(set(answers)) == 50


def test_a_world_that_leaves_its_batch_keeps_the_variables_with_long_names():
    batch = batch_of(HISTORY, 4)
    batch.observe(term("run(70,[],_)"))
    expected = answers_by_world(batch, "run(70,[],X)")
    batch._hand_over(0b1111)
    for row, values, *_ in batch.handed:
        batch.machine.world.values = values
        goal = term("run(70,[],X)")
        assert batch.machine.once(goal)
        assert (plain(copy(goal[3])),) == expected[row]


def test_a_part_that_comes_again_is_named_by_what_it_holds_now():
    program = Loaded("c(_):0.5. both :- K = f(g(X)), findall(X, (member(X,[1,2]), c(K)), [_]).")
    program.machine.model.settings["worlds"] = "single"
    assert abs(program.ask("mc_sample(both, 400, X)") - 0.5) < 0.1  # 4 standard errors


def test_a_name_written_in_place_is_the_namers():
    parts = ["1", "a", "'[]'", "[]", "1.0", '"a"', "f(1)", "[1,a]", "1r3", str(2**70)]
    program = Loaded(
        "c(_,_):0.5. d(_,_,V):uniform(V,[1,2]). e:0.5."
        f" part(X) :- member(X, [{','.join(parts)}])."
        " ask :- forall((part(X), part(Y)), (ignore(c(X,Y)), d(X,Y,_), ignore(e)))."
    )
    machine = program.machine
    keys = [term(f"[{x},{y}]") for x in parts for y in parts]
    expected = {variable_key(machine, rule, key) for rule in (0, 1) for key in keys}
    for _ in range(4):  # the first calls are interpreted, and later ones compiled
        machine.world.values = {}
        assert machine.once("ask")
        assert machine.world.values.keys() == expected | {variable_key(machine, 2, term("[]"))}


def test_short_parts_that_are_remembered_give_the_plain_name():
    machine, random, made = Loaded("").machine, Random(1), [0, 1.0, "a"]
    for _ in range(2000):
        made.append((random.choice("fg"), *random.choices(made[:3] + made[-3:], k=2)))
        key = make_list(random.choices(made[-8:], k=2))
        assert machine.namer.name(machine, 0, key) == Namer(digest).name(machine, 0, key)
        del made[3 : 3 if random.random() < 0.7 and len(made) < 9 else None]
