"""Mode lines, libraries written in Python, and the table of arithmetic."""

import subprocess
import sys

import numpy as np
import pytest

from hornbook.prolog import catalogue
from hornbook.prolog.arithmetic import evaluate
from hornbook.prolog.functions import FUNCTIONS
from hornbook.prolog.machine import Machine
from hornbook.prolog.modes import Effect, read_mode_line


def test_a_mode_line_gives_goals_roles_determinism_and_effects():
    line = read_mode_line("f(+N:int, :G:negated, :C/2, :Q:apart) is det, looks, prints")
    assert line.key == ("f", 4)
    assert line.goal_positions == (2,)
    assert [argument.further for argument in line.arguments] == [0, 0, 2, 0]
    assert (line.determinism, line.effects) == ("det", Effect.LOOKS | Effect.PRINTS)
    assert line.signature == "f(+N, :G, :C, :Q)"
    with pytest.raises(ValueError, match="no effect"):
        read_mode_line("f(+X) is quick")


def test_a_predicate_of_the_user_has_no_declaration_though_a_library_has_its_name():
    machine = Machine()
    assert machine.declaration(("limit", 2)).goal_positions == (2,)
    machine.add_clause(("limit", "a", "b"))
    assert machine.declaration(("limit", 2)) is None


@pytest.mark.parametrize("call", ["limit(1, {})", "distinct({})", "once({})", "call_nth({}, 1)"])
def test_dict_access_works_inside_any_goal_argument(session, call):
    assert session().answers(call.format("(member(_D, [_{a:1}]), X = _D.a)")) == ["1"]


def test_a_library_imports_its_python_when_an_export_is_first_called(tmp_path):
    (tmp_path / "late.py").write_text(
        "from hornbook.prolog.registry import builtin\n"
        "builtin('twice(+N:int, -M)')(lambda n: 2 * n)\n"
    )
    (tmp_path / "late.pl").write_text(
        ":- module(late, [twice/2]).\n:- use_foreign_library('late').\n"
    )
    script = f"""
import sys, pathlib
sys.path[:0] = [{str(tmp_path)!r}, {str(catalogue._PACKAGE.parent)!r}]
from hornbook.prolog import catalogue, machine
catalogue.libraries()['late'] = catalogue.Library(pathlib.Path({str(tmp_path / "late.pl")!r}))
prolog = machine.Machine()
assert prolog.once(('succ', 1, 2)) and not {{'late', 'numpy'}} & set(sys.modules)
assert prolog.once(('twice', 2, 4)) and not prolog.once(('twice', 2, 5))
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def _with(term, values):
    if type(term) is tuple:
        return (term[0], *[_with(part, values) for part in term[1:]])
    return values.get(term, term)


def test_array_forms_and_derivatives_agree_with_the_scalar_forms():
    for (name, arity), function in FUNCTIONS.items():
        point = [7, 3] if function.result == "integer" else [1.3 if name == "acosh" else 0.3, 0.7]
        point = point[:arity]
        if function.array:
            found = function.array(*[np.array([x]) for x in point])[0]
            assert found == pytest.approx(function.scalar(*point)), name
        for position, partial in enumerate(function.partials or ()):
            value = function.scalar(*point)
            moved = [x + 1e-7 * (at == position) for at, x in enumerate(point)]
            found = evaluate(_with(partial, dict(zip("vxy", [value, *point], strict=False))))
            assert found == pytest.approx((function.scalar(*moved) - value) / 1e-7, abs=1e-4), name
