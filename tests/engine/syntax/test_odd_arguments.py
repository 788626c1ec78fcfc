import random

import pytest

from hornbook.prolog.loader import Loader, Source
from hornbook.prolog.machine import Machine
from hornbook.prolog.messages import describe
from hornbook.prolog.registry import BUILTINS, load_builtins
from hornbook.terms.errors import PrologError
from hornbook.terms.reader import read_term

MODULES = (
    "atoms characters dicts directives listing reading reporting stream_control subtext writing"
)
ARGUMENTS = r"""
    _ a '' [] "" "s" 0 1 -1 1.5 1.0Inf 99999999999999999999 1114112 55296 f(_) f() [a] [_] [a|_]
    [a|b] [1,a] [-1] [f(x)] [a=1] [_=_] [1-2] [max_depth(a)] [variable_names([1])] [alias(1)]
    [double_quotes(_)] t{a:1} _{} atom(_) codes(_,_) user_output user_input '$stream'(9) read
    write a/1 _/_ a//b (a-->b) (_:-_) (a,_) m:_ library(_) get(_) get(a/_) put(a) put(1.5,2)
    upper(_) digit(a) to_lower(-1) "~w" "~a" "~s" "~c" "~2f" "~e" "~d" "~*c" "~99999999999t" "~W"
    "~" "~`" "~@" "~99r" "0'" "f(" xfx 700 error(_,_) format(_,_) [nl,_] '\0\' '$VAR'(_)
"""


@pytest.mark.parametrize("module", MODULES.split())
def test_odd_arguments_give_an_answer_or_a_prolog_error(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    load_builtins()
    rng = random.Random(1)
    for (name, arity), builtin in BUILTINS.items():
        if builtin.function.__module__ != f"hornbook.prolog.builtins.{module}":
            continue
        machine = Machine()
        machine.output = lambda text: None
        for _ in range(60 if arity else 1):
            texts = rng.choices(ARGUMENTS.split(), k=arity)
            goal = (name, *[read_term(text).term for text in texts]) if arity else name
            try:
                machine.once(goal)
            except PrologError as error:
                assert describe(machine, error).message, (name, texts)
        machine.once(("forall", *read_term("f(stream_property(S, mode(_)), close(S))").term[1:]))


def test_a_clause_of_any_depth_loads_and_is_listed():
    depth = 20_000
    deep = "f(" * depth + "D.a" + ")" * depth
    long = ", ".join(["[a]"] * depth)
    machine, written = Machine(), []
    machine.output = written.append
    text = f"p(D, {deep}).\nq --> {long}.\n:- listing(p/2), listing(q//0)."
    assert Loader(machine).load([Source("p1", text)]) == []
    assert "".join(written).count("f(") == depth
