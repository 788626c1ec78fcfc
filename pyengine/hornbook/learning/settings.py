"""The learners' settings. The peers' libraries each keep their own; here they share one set."""

from math import isfinite, log
from typing import TYPE_CHECKING, Any, NamedTuple

from ..prolog.arithmetic import evaluate
from ..terms.errors import PrologError, explained
from ..terms.term import Term, deref, is_compound
from ..terms.walk import copy
from ..terms.writer import format_term

if TYPE_CHECKING:
    from .machine import LearningMachine

_BOOLEAN = ("true", "false")


class _Setting(NamedTuple):
    default: Term
    least: float = 0
    choices: tuple[str, ...] = ()


_SETTINGS = {
    "neg_ex": _Setting("cw", choices=("given", "cw")),
    "single_var": _Setting("false", choices=_BOOLEAN),
    "depth_bound": _Setting("false", choices=_BOOLEAN),
    "depth": _Setting(2, 1),
    "logzero": _Setting(log(1e-6), -1e300),
    "seed": _Setting(("seed", 3032)),
    "smoothing": _Setting(0.0),
    "random_restarts_number": _Setting(5, 1),
    "iter": _Setting(-1, -1),
    "max_var": _Setting(4),
    "maxdepth_var": _Setting(2),
    "max_body_length": _Setting(100),
    "max_iter": _Setting(10),
    "max_iter_structure": _Setting(10_000, 1),
    "max_clauses": _Setting(1000, 1),
    "max_rules": _Setting(1000, 1),
    "beamsize": _Setting(100, 1),
    "neg_literals": _Setting("false", choices=_BOOLEAN),
    "min_probability": _Setting(1e-5),
    "verbosity": _Setting(1),
}
_ALIASES = {"restarts": "random_restarts_number", "max_iterations": "iter"}
# These steer algorithms of the peers' that do not run here.
_UNUSED = frozenset(
    """ab adam_params alpha approx_value background_clauses bagof c_seed compiling d eps eps_f
    epsilon_em epsilon_em_fraction epsilon_parsing epsilon_sem eta examples gamma group
    initial_clauses_per_megaex iterREF max_initial_weight mcts_beamsize mcts_c mcts_covering
    mcts_iter mcts_max_depth mcts_maxrestarts mcts_visits megaex_bottom minus_infinity
    parameter_learning parameter_update prob_approx processor random_restarts_REFnumber
    random_restarts_number_str_learn regularization score specialization specialize_head tabling
    threads zero""".split()  # noqa: SIM905 - as a list this would fill a page
)


class Settings:
    """Read by name: `settings["max_var"]`."""

    def __init__(self, machine: "LearningMachine") -> None:
        declared = machine.declared
        self._given = declared.settings
        defaults = {name: setting.default for name, setting in _SETTINGS.items()}
        if declared.library == "slipcover":
            defaults["single_var"] = "true"  # as cplint runs, though not as its manual says
        if "depth" in self._given:
            defaults["depth_bound"] = "true"
        self.values: dict[str, Any] = defaults | self._given

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    def is_set(self, name: str) -> bool:
        return bool(self.values[name] == "true")

    def is_given(self, name: str) -> bool:
        return name in self._given

    def notes(self) -> list[str]:
        unused = ", ".join(name for name in self._given if name not in _SETTINGS)
        return [f"Not used, as they steer other algorithms: {unused}."] if unused else []


def seed_for(machine: "LearningMachine") -> int:
    seed = Settings(machine)["seed"]
    number = seed[-1] if type(seed) is tuple else seed
    return abs(number) if type(number) is int else machine.randomness.generator.getrandbits(31)


def change(machine: "LearningMachine", name: str, value: Term) -> None:
    name = _ALIASES.get(name, name)
    if name not in _SETTINGS and name not in _UNUSED:
        message = f"There is no setting {name}. Those of learning are {', '.join(_SETTINGS)}."
        raise explained(("domain_error", "setting", name), message)
    value = copy(value)
    machine.declared.settings[name] = _checked(name, value) if name in _SETTINGS else value


def _checked(name: str, value: Term) -> Term:
    default, least, choices = _SETTINGS[name]
    if choices:
        if type(value) is str and value in choices:
            return value
        expected = " or ".join(choices)
    elif name == "seed":
        has_seed = is_compound(value, "seed", 1) or is_compound(value, "rand", 3)
        seed = deref(value[-1]) if has_seed else value
        if type(seed) is int or (type(seed) is str and seed == "random"):
            return value
        expected = "seed(Integer) or seed(random)"
    else:
        number = _number(value)
        if number is not None and number >= least:
            if type(default) is float:
                return float(number)
            if number % 1 == 0:
                return int(number)
        kind = "a whole number" if type(default) is int else "a number"
        expected = f"{kind}, at least {least}" if least >= -1 else kind
    message = f"The setting {name} must be {expected}, not {format_term(value)}."
    raise explained(("domain_error", name, value), message)


def _number(value: Term) -> float | None:
    try:
        number = float(evaluate(value))
    except (PrologError, OverflowError):
        return None
    return number if isfinite(number) else None
