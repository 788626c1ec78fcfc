"""cplint's settings. Its libraries each keep their own; here they share one set."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..prolog.registry import builtin, generator
from ..terms.errors import explained
from ..terms.term import Term
from ..terms.writer import format_term
from .completion import complete
from .rules import DEFAULT_SETTINGS

if TYPE_CHECKING:
    from .machine import ModelMachine

MEANINGS = {
    "epsilon_parsing": "By how much the heads of a clause may add up to more than 1.",
    "single_var": "Whether a clause has one random variable, whatever its variables' values.",
    "depth_bound": "Whether proofs are cut off at `depth`.",
    "depth": "How many clauses with bodies a proof may nest, under `depth_bound`.",
    "prism_memoization": "Whether a switch has one outcome in a world, and not a sequence.",
    "node_limit": "The size at which exact inference gives up.",
    "k": "`mc_prob/2` stops only at a multiple of this many samples.",
    "min_error": "The width of interval at which `mc_prob/2` stops.",
    "max_samples": "`mc_prob/2` stops here in any case.",
    "max_tries": "Evidence that has not been met in this many tries is an error.",
    "worlds": "`single` samples world by world, and `batch` uses batches wherever possible.",
    "exact": "Whether exact inference uses `tables` or `diagrams`, or whichever is cheaper.",
    "or": "With `exc`, `prob_ind/2` takes the clauses of an atom to exclude each other.",
}
_CHOICES = {
    "worlds": ("auto", "single", "batch"),
    "or": ("ind", "exc"),
    "exact": ("auto", "tables", "diagrams"),
}
# These choose between shortcuts of cplint's, which no answer here depends on.
_IGNORED = {"tabling", "bagof", "compiling", "prob_bound", "prob_step"}


def change(machine: "ModelMachine", name: str, value: Term) -> bool:
    """Change a setting, such as `depth_bound`, `depth`, `single_var` or `min_error`."""
    model = machine.model
    if name in _IGNORED:
        return True
    if name not in DEFAULT_SETTINGS:
        message = f"There is no setting {name}. The settings are {', '.join(DEFAULT_SETTINGS)}."
        raise explained(("domain_error", "setting", name), message)
    value = _checked(name, value)
    is_late = not model.is_loading and value != model.settings[name]
    if is_late and (name == "single_var" or (name, value) == ("depth_bound", "false")):
        message = f"{name} changes how clauses are read, so set it in the program, above them."
        raise explained(("permission_error", "modify", "setting", name), message)
    model.settings[name] = value
    if is_late and name == "depth_bound":
        complete(machine)
    return True


def _checked(name: str, value: Term) -> Term:
    default = DEFAULT_SETTINGS[name]
    if type(default) is str:
        allowed = _CHOICES.get(name, ("true", "false"))
        if type(value) is str and value in allowed:
            return value
        expected = " or ".join(allowed)
    elif type(default) is int:
        if type(value) in (int, float) and value >= 1 and value % 1 == 0:
            return int(value)
        expected = "a whole number, at least 1"
    else:
        if type(value) in (int, float) and 0 <= value < 1:
            return value
        expected = "a number from 0 to below 1"
    message = f"The setting {name} must be {expected}, not {format_term(value)}."
    raise explained(("domain_error", name, value), message)


def current(machine: "ModelMachine", _name: Term, _value: Term) -> Iterable[tuple[str, Term]]:
    """A setting and its value."""
    return list(machine.model.settings.items())


for _library in ("pita", "mc", "pitaind", "vit", "kbest"):
    builtin(f"set_{_library}(+Name:atom, +Value)")(change)
    generator(f"setting_{_library}(?Name, ?Value)")(current)
