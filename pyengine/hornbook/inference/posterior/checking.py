"""Data simulated from a fit, beside the data that it was fitted to."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ...circuits.tape.nodes import Node
from ...circuits.tape.operations import Array
from ...model.distributions import batch
from ...terms.walk import copy
from ...worlds.tracing.variables import Choice, Draw, flattened
from .fit import Fit
from .fitted.completion import Completion
from .labels import head_label, text

if TYPE_CHECKING:
    from ..machine import InferenceMachine

SIMULATIONS = 30
_MOST_VARIABLES = 3000  # of one clause; more are thinned
_MOST_PICTURES = 6
_BINS, _FEW_COUNTS = 30, 12


def checks_of(
    machine: InferenceMachine, fit: Fit, length: int, rng: np.random.Generator
) -> list[Any]:
    """For each clause whose draws were seen: their histogram, and that of each simulation."""
    worlds = fit.worlds(length, rng, SIMULATIONS)
    roles = fit.density.roles
    by_rule: dict[Any, list[Any]] = {}
    for number in (*roles.certain, *roles.outcomes):
        variable = fit.density.trace.variables[number]
        if _is_seen(variable, number in roles.certain):
            by_rule.setdefault(variable.name[0], []).append(variable)  # type: ignore[union-attr]
    checks = []
    for rule, variables in sorted(by_rule.items(), key=lambda pair: -len(pair[1]))[:_MOST_PICTURES]:
        if len(variables) > _MOST_VARIABLES:
            variables = [variables[i] for i in rng.choice(len(variables), _MOST_VARIABLES, False)]
        pairs = [pair for variable in variables if (pair := _beside(worlds, variable))]
        if pairs:
            seen, simulated = (np.concatenate(part, axis=1) for part in zip(*pairs, strict=True))
            picture = _picture(machine, variables[0], seen, simulated)
            checks.append({"label": head_label(machine, rule, {}), **picture})
    return checks


def _is_seen(variable: object, is_certain: bool) -> bool:
    if isinstance(variable, Draw):
        values = [x for seen in variable.observations for x in flattened(seen.value)]
        return (
            bool(values)
            and (is_certain or len(variable.observations) == 1)
            and Node not in map(type, values)
        )
    return is_certain and isinstance(variable, Choice)


def _beside(worlds: Completion, variable: Choice | Draw) -> tuple[Array, Array] | None:
    """The values seen and simulated, by world and item; NaN in a world that did not see them."""
    outcomes, size = worlds.outcomes(variable.number), worlds.size
    if isinstance(variable, Choice):
        edges = np.cumsum([worlds.numbers(share) for share in variable.shares], axis=0)[:-1]
        seen, drawn = outcomes % len(variable.shares), (worlds.rng.random(size) >= edges).sum(0)
        return np.take(variable.positions, seen)[:, None], np.take(variable.positions, drawn)[
            :, None
        ]
    if not (outcomes >= 0).any():
        return None
    drawn = batch.draw(variable.distribution, worlds.parameters(variable), worlds.rng, size).values
    value = np.array(variable.observations[outcomes.max()].value, float).reshape(1, -1)
    gaps = np.where(outcomes >= 0, 0.0, np.nan)[:, None]
    return value + gaps, drawn.reshape(size, -1) + gaps


def _picture(
    machine: InferenceMachine, like: Choice | Draw, seen: Array, simulated: Array
) -> dict[str, Any]:
    picture: dict[str, Any] = {"count": round(float(np.isfinite(seen).sum(1).mean()))}
    both = np.concatenate([seen[np.isfinite(seen)], simulated[np.isfinite(simulated)]])
    if isinstance(like, Choice):
        edges = np.arange(max(both.max(), like.positions[-1]) + 2) - 0.5
        picture["categories"] = [_category(machine, like, i) for i in range(len(edges) - 1)]
    else:
        low, high = np.quantile(both, [0.002, 0.998])
        low, high = min(low, np.nanmin(seen)), max(high, np.nanmax(seen))
        bins = int(np.clip(2 * picture["count"] ** 0.45, 6, _BINS))
        if like.distribution.continuous:
            edges = np.linspace(low, high if high > low else low + 1, bins + 1)
        else:
            width = -(-int(high - low + 1) // max(bins, _FEW_COUNTS))
            edges = np.arange(np.floor(low) - 0.5, high + width, width)

    def heights(numbers: Array) -> Array:
        return np.array([np.histogram(row[np.isfinite(row)], edges)[0] for row in numbers])

    return picture | {
        "range": [float(edges[0]), float(edges[-1])],
        "seen": heights(seen).mean(0).round(2).tolist(),
        "simulated": heights(simulated).tolist(),
    }


def _category(machine: InferenceMachine, choice: Choice, position: int) -> str:
    if choice.terms is not None:
        known = dict(zip(choice.positions, choice.terms, strict=True))
        return (
            text(machine, known[position], {}, 24) if position in known else f"item {position + 1}"
        )
    heads = machine.model.rules[choice.name[0]].heads  # type: ignore[call-overload]
    if len(heads) == 1:
        return "false" if position else "true"
    return text(machine, copy(heads[position]), {}, 24) if position < len(heads) else "none"
