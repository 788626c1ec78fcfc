"""An exact probability under many settings of the model's probabilities, from one circuit."""

from collections.abc import Sequence
from dataclasses import replace
from math import fsum

from ...inference.exact.grounding import grounding, question
from ...inference.exact.routes import circuit_for, weights_of
from ...model.analysis import analysis_of
from ...model.rules import Rule, remainder
from ...prolog.catalogue import exporters
from ...prolog.registry import BUILTINS
from ...terms.errors import PrologError
from ...terms.term import Term, Var, deref, indicator, new_var
from ...terms.walk import copy, is_ground
from ..machine import NotebookMachine
from ..mentions import Mentions
from .knobs import with_rules

_MOST_CELLS = 4_000_000  # of the circuit, in one batch of settings


def probabilities(
    machine: NotebookMachine, goal: Term, settings: Sequence[list[Rule]]
) -> list[float] | None:
    """What a ground call of `prob/2,3` gives with each list of rules in place of the model's.

    None where only asking each time is known to be right, or would give an error to be shown.
    """
    asked = _question(machine, goal)
    if asked is None or _reads_probabilities(machine, ("", *asked)):
        return None
    # Under the settings' mean, an outcome is possible just where some setting makes it so.
    means = [_mean(versions) for versions in zip(*settings, strict=True)]
    try:
        with with_rules(machine, means), grounding(machine, *asked) as ground:
            given = ground.holds(ground.evidence)
            sets, both = ground.sets, ground.sets.both(given, ground.holds(asked[0]))
            if sets.has_side_effects:
                return None
            circuit = circuit_for(sets, [given, both], batch=len(settings))
    except PrologError:
        return None
    import numpy as np

    usual, found = weights_of(sets, circuit), []
    position = {rule.id: index for index, rule in enumerate(means)}
    turned = [variable for variable in sets.variables if variable.rule.id in position]
    size = max(_MOST_CELLS // circuit.size, 1)
    for start in range(0, len(settings), size):
        batch = settings[start : start + size]
        weights = np.repeat(usual[:, None], len(batch), axis=1)
        tables = [
            np.array([_chances(rules[index]) for rules in batch]).T for index in position.values()
        ]
        for variable in turned:
            heads = list(variable.outcomes)  # -1 for none, whose row is the last
            weights[list(variable.slots)] = tables[position[variable.rule.id]][heads]
        logs = circuit.run(weights).logs
        if not np.isfinite(logs[0]).all():
            return None
        found += np.minimum(np.exp(logs[1] - logs[0]), 1).tolist()
    return found


def _question(machine: NotebookMachine, goal: Term) -> tuple[Term, Term] | None:
    key, model = indicator(goal), machine.model
    if key not in (("prob", 2), ("prob", 3)) or type(deref(goal[-1])) is not Var:
        return None
    if model.is_set("depth_bound") or model.settings["or"] != "ind":
        return None
    evidence = goal[2] if key == ("prob", 3) else "true"
    if own := machine.predicates.get(key):  # the user's, or that which adds a file's evidence
        is_ours = model.is_all_tabled and not own.dynamic and own.clauses[0].origin is None
        if not (is_ours and machine.once(("$file_evidence", goal[1], evidence := new_var()))):
            return None
    asked = copy(("", *question(goal[1], evidence)))
    is_plain = is_ground(asked) and not analysis_of(machine).of_goal((",", *asked[1:])).switches
    return (asked[1], asked[2]) if is_plain else None


def _reads_probabilities(machine: NotebookMachine, goal: Term) -> bool:
    """Whether the model asks a query of its own, or looks at its clauses."""
    readers = {key for key, each in BUILTINS.items() if ".inference" in each.function.__module__}
    readers |= {key for key, home in exporters().items() if "inference" in home.path.parts}
    readers -= machine.predicates.keys() - {("prob", 2)}
    names = {name for name, _ in readers} | {"subquery", "clause", "clause_as_written"}
    return not names.isdisjoint(Mentions(machine, (), ()).behind(goal))


def _mean(versions: Sequence[Rule]) -> Rule:
    columns = zip(*[rule.probabilities or () for rule in versions], strict=True)
    mean = tuple(fsum(column) / len(versions) for column in columns)
    return replace(versions[0], probabilities=mean, annotations=mean)


def _chances(rule: Rule) -> list[float]:
    """Of each head, and last of none."""
    heads = rule.probabilities or ()
    return [*heads, remainder(heads)]
