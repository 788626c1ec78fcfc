"""State that lives outside the clauses: global variables, flags and symbol counters."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING

from ...terms.errors import existence_error
from ...terms.term import Term, Var
from ...terms.unify import on_backtrack
from ...terms.walk import copy
from ..arithmetic import evaluate
from ..registry import builtin, generator, kind, wrong_type

if TYPE_CHECKING:
    from ..machine import Machine


@builtin("nb_setval(+Name:atom, +Value)")
def nb_setval(machine: Machine, name: str, value: Term) -> bool:
    """Give the global variable Name a copy of Value, which backtracking does not undo."""
    machine.global_state.variables[name] = value if type(value) is int else copy(value)
    return True


@builtin("b_setval(+Name:atom, +Value)")
def b_setval(machine: Machine, name: str, value: Term) -> bool:
    """Give the global variable Name this Value, until backtracking undoes it."""
    variables = machine.global_state.variables
    before = variables.get(name)
    if before is None:
        on_backtrack(lambda: variables.pop(name, None))
    else:
        on_backtrack(lambda: variables.__setitem__(name, before))
    variables[name] = value
    return True


@builtin("nb_getval(+Name:atom, -Value) is semidet, looks")
@builtin("b_getval(+Name:atom, -Value) is semidet, looks")
def getval(machine: Machine, name: str) -> Term:
    """Value is what the global variable Name holds. An unset variable is an error."""
    value = machine.global_state.variables.get(name)
    if value is None:
        raise existence_error("variable", name)
    return value


@generator("nb_current(?Name, -Value) is nondet, looks")
def nb_current(machine: Machine, name: Term) -> Iterable[tuple[str, Term]]:
    """Name is a global variable that holds Value."""
    variables = machine.global_state.variables
    if type(name) is Var:
        return list(variables.items())
    return [(name, variables[name])] if type(name) is str and name in variables else []


@builtin("nb_delete(+Name:atom)")
def nb_delete(machine: Machine, name: str) -> bool:
    """Forget the global variable Name."""
    machine.global_state.variables.pop(name, None)
    return True


@kind("key")
def _key(term: Term) -> Hashable:
    """An atom, an integer, or a compound of which only the name and arity count."""
    if type(term) is tuple:
        return (term[0], len(term) - 1)
    if type(term) is str or type(term) is int:
        return term
    raise wrong_type("key", term)


@builtin("get_flag(+Key:key, -Value) is semidet, looks")
def get_flag(machine: Machine, key: Hashable) -> Term:
    """Value is the value of the flag Key, at first 0."""
    return machine.global_state.flags.get(key, 0)


@builtin("set_flag(+Key:key, +Value)")
def set_flag(machine: Machine, key: Hashable, value: Term) -> bool:
    """Set the flag Key to an atom, or to the value of an arithmetic expression."""
    machine.global_state.flags[key] = value if type(value) is str else evaluate(value)
    return True


@builtin("gensym(+Base:atom, -Symbol)")
def gensym(machine: Machine, base: str) -> str:
    """Symbol is Base followed by a number that gensym/2 has not yet used with it."""
    symbols = machine.global_state.symbols
    symbols[base] = symbols.get(base, 0) + 1
    return f"{base}{symbols[base]}"


@builtin("reset_gensym(+Base:atom)")
def reset_gensym(machine: Machine, base: str) -> bool:
    """Make gensym/2 count from 1 again for Base."""
    machine.global_state.symbols.pop(base, None)
    return True


@builtin("reset_gensym")
def reset_every_gensym(machine: Machine) -> bool:
    """Make gensym/2 count from 1 again for every base."""
    machine.global_state.symbols.clear()
    return True
