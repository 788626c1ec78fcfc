"""Every builtin, on drawn values of every type, does in each world what it does on constants."""

import random
from contextlib import suppress

import numpy as np
import pytest
from batches import term

from hornbook.inference.exact.grounding import grounding
from hornbook.prolog.modes import Effect
from hornbook.prolog.registry import BUILTINS
from hornbook.terms.term import list_items
from hornbook.terms.walk import copy, variant_key
from hornbook.worlds.batch import Batch
from hornbook.worlds.sets import Unbatchable
from models import Loaded

VALUES = {
    "int": ["0", "1", "2"],
    "real": ["-1.5", "0.0", "2.0"],
    "word": ["a", "ab", "'1'"],
    "maybe": ["[]", "a", "'{}'"],
    "mixed": ["1", "1.0", '"s"'],
    "shape": ["f(a)", "[1]", "k-1"],
}
# D and E are drawn, and V is unbound.
ARGUMENTS = ["D", "D", "E", "V", "_", "[D,E]", "[a|D]", "f(D,V)", "[D-1,E-2]", "D+E", "1", "a"]
TRIED, KEPT = 8, 3

MODEL = "".join(
    f"{kind}(_,X):uniform(X,[{listed}]).\nsome_{kind}(X) :- member(X,[{listed}]).\n"
    for kind, values in VALUES.items()
    for listed in [",".join(values)]
)


def is_pure(builtin):
    if builtin.name == "throw" or builtin.name.startswith("$linear"):
        return False  # the solver runs these itself
    return not builtin.effects & ~Effect.CONSTRAINS and not any(
        argument.mode == ":" for argument in builtin.arguments
    )


def builtins(keep):
    Loaded(":- use_module(library(clpfd)).").ask("Y in 1..2")  # which declares them
    core = [b for b in BUILTINS.values() if b.function.__module__.startswith("hornbook.prolog")]
    return [builtin for builtin in core if builtin.arity and keep(builtin)]


def outcome(goal):
    """A goal that binds X to the drawn values and all that came of the call."""
    return (
        f"catch(({goal} -> G = {goal} ; G = no), error(F,_), functor(F,G,_)),"
        " (acyclic_term(G) -> R = G ; R = cyclic), copy_term_nat(x(D,E,R), X)"
    )


def quoted(name):
    return "'" + name.replace("\\", "\\\\") + "'"


@pytest.fixture(scope="module")
def loaded():
    return Loaded(MODEL)


def answers_of(loaded, goal):
    found = term(f"findall(X, ({goal}), L)")
    assert loaded.machine.once(found)
    return [copy(answer) for answer in list_items(found[3])]


@pytest.mark.parametrize("part", range(4))
def test_a_pure_builtin_does_on_drawn_values_what_it_does_in_each_world(loaded, part):
    machine = loaded.machine
    for builtin in builtins(is_pure)[part::4]:
        rng = random.Random(f"{builtin.name}/{builtin.arity}")
        calls = []
        for _ in range(TRIED):
            arguments = [
                "_" if a.mode == "-" and rng.random() < 0.7 else rng.choice(ARGUMENTS)
                for a in builtin.arguments
            ]
            if not any("D" in argument for argument in arguments):
                arguments[0] = "D"
            named = [f"U{i}" if x == "_" else x for i, x in enumerate(arguments)]
            goal, kinds = f"{quoted(builtin.name)}({','.join(named)})", rng.choices([*VALUES], k=2)
            constants = f"some_{kinds[0]}(D), some_{kinds[1]}(E), {outcome(goal)}"
            # The libraries' own builtins do not check their arguments.
            faults = (TypeError, ValueError, LookupError, AttributeError)
            with suppress(*faults if builtin.name[0] == "$" else ()):
                calls.append((goal, kinds, answers_of(loaded, constants)))
        # A variable's name, once written, differs from run to run.
        calls = [call for call in calls if "_G" not in str(call[2])]
        calls.sort(key=lambda call: -sum(type(answer[3]) is tuple for answer in call[2]))
        for goal, kinds, expected in [*calls[: KEPT - 1], *calls[-1:]]:
            drawn = f"{kinds[0]}(1,D), {kinds[1]}(2,E), {outcome(goal)}"
            _, template, query = term(f"X - ({drawn})")
            batched = Batch(machine, 200, np.random.default_rng(1)).all(query, template)
            found = {variant_key(one) for answer in batched for one in answer.distinct()[0]}
            assert found == set(map(variant_key, expected)), drawn
            with grounding(machine, query) as ground:
                exact = ground.solver.answers(query, template, ground.sets.everything)
            assert {variant_key(answer) for answer, _ in exact} == found, drawn


def test_a_builtin_with_an_effect_is_left_to_single_worlds(loaded):
    for builtin in builtins(lambda builtin: builtin.effects & ~Effect.CONSTRAINS & ~Effect.ENDLESS):
        goal = term(f"int(1,D), {quoted(builtin.name)}({','.join('D' * builtin.arity)})")
        with pytest.raises(Unbatchable):
            Batch(loaded.machine, 8, np.random.default_rng(1)).holds(goal)


@pytest.mark.parametrize(
    ("goal", "chance"),
    [
        ("dif(A,Y), int(1,A), int(2,Y)", 2 / 3),
        ("int(1,A), dif(A,Y), between(1,1,Y)", 2 / 3),
        ("int(1,A), dif(A,Y), atom_length(a,Y)", 2 / 3),
        ("int(1,A), freeze(Y, A > Y), call_cleanup(Y = 1, true)", 1 / 3),
        ("int(1,A), dif(A,Y), copy_term(Y,Z), Z = 1", 2 / 3),
        ("when(?=(A,Y), A == Y), word(1,A), word(2,Y)", 1 / 3),
        ("maybe(1,A), is_list([a|A])", 1 / 3),
        ("(int(1,0) -> A = [] ; A = none), is_list(A)", 1 / 3),
    ],
)
def test_a_constraint_on_a_drawn_value_holds_however_it_is_woken(loaded, goal, chance):
    error = (chance * (1 - chance) / 2000) ** 0.5
    assert loaded.ask(f"mc_sample(({goal}), 2000, X)") == pytest.approx(chance, abs=4 * error)
