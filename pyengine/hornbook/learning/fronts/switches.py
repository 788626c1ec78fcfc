"""PRISM's ways to hold a switch still while learning, and to read one."""

from typing import TYPE_CHECKING

from ...model.distributions.single import outcomes
from ...model.prism import switch_distribution
from ...prolog.arithmetic import evaluate
from ...prolog.registry import builtin, generator
from ...terms.errors import explained
from ...terms.term import CONS, Term, indicator, list_items, make_list, new_var
from ...terms.unify import unifiable
from ...terms.walk import copy, is_ground, variant_key
from ...terms.writer import format_term
from .. import settings
from ..keyed import solutions

if TYPE_CHECKING:
    from ..machine import LearningMachine

_FLAGS = {"restart": "restarts", "max_iterate": "iter", "default_sw_d": "smoothing"}


@builtin("fix_sw(+Switch) is det, changes")
def fix(machine: "LearningMachine", switch: Term) -> bool:
    """Keep learn/1 from changing the switches that match."""
    machine.declared.fixed_switches += (copy(switch),)
    return True


@builtin("unfix_sw(+Switch) is det, changes")
def unfix(machine: "LearningMachine", switch: Term) -> bool:
    """Undo fix_sw/1."""
    declared = machine.declared
    declared.fixed_switches = tuple(s for s in declared.fixed_switches if not unifiable(s, switch))
    return True


@builtin("set_prism_flag(+Flag:atom, +Value) is det, changes")
def set_flag(machine: "LearningMachine", flag: str, value: Term) -> bool:
    """PRISM's `restart`, `max_iterate` and `default_sw_d` are the settings `restarts`, `iter` and
    `smoothing` of learning. Its other flags are accepted, and not used."""
    if flag not in _FLAGS:
        machine.declared.settings[f"PRISM's {flag}"] = copy(value)
    elif type(value) is not str or value not in ("inf", "default"):
        settings.change(machine, _FLAGS[flag], value)
    return True


@generator("learn_statistics(?Name, ?Value) is nondet, looks")
def statistics(machine: "LearningMachine", _name: Term, _value: Term) -> list[tuple[str, Term]]:
    """Of this query's last learn/1: `log_likelihood`, `bic`, `num_parameters`, `num_iterations`."""
    return list(machine.declared.statistics.items())


@builtin("'$switch_names'(-Names) is det, looks")
def names(machine: "LearningMachine") -> Term:
    facts = solutions(machine, ("values", new_var(), new_var()))
    pairs = [fact[1:] for fact in facts] + [r.annotations for r in machine.switches.declared[::-1]]
    named = [name for name, listed in pairs if indicator(listed) == (CONS, 2)]
    return make_list({variant_key(name): name for name in named if is_ground(name)}.values())


@builtin("'$switch_state'(+Switch, -Status, -Values, -Probabilities) is det, looks")
def state(machine: "LearningMachine", switch: Term) -> tuple[Term, Term, Term]:
    listed = outcomes(copy(switch_distribution(machine, switch)[1]), evaluate)
    if listed is None:
        message = f"The switch {format_term(switch)} has no finite list of outcomes."
        raise explained(("domain_error", "finite_distribution", copy(switch)), message)
    chances = {variant_key(value): float(chance) for value, chance in listed}
    values = list_items(solutions(machine, ("values", switch, new_var()))[0][2])
    is_fixed = any(unifiable(copy(name), switch) for name in machine.declared.fixed_switches)
    probabilities = make_list([chances.get(variant_key(value), 0.0) for value in values])
    return "fixed" if is_fixed else "unfixed", make_list(values), probabilities
