"""Cross-validation in one call."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...prolog.registry import builtin
from ...terms.errors import explained
from ...terms.term import Term, list_items
from ...terms.walk import variant_key
from ...terms.writer import format_term
from .. import scores, supervised
from ..cases import gather, models_in
from ..keyed import declarations
from .cplint import LEARNERS, likelihood_of

if TYPE_CHECKING:
    from ..machine import LearningMachine

_COLUMNS = ["Fold", "Examples", "Clauses", "Log-likelihood", "Area under ROC", "Area under PR"]


@builtin("cross_validate(+Learner:atom, +Folds, -LL, -AUCROC, -AUCPR) is det, changes")
def cross_validate(machine: "LearningMachine", name: str, folds: Term) -> tuple[float, ...]:
    """Test on each fold what Learner, such as `induce` or `induce_par`, learns from the others,
    and show a table. Folds lists their names, or is a number of folds to deal all the models
    into. LL is the sum over the folds, and the areas are means."""
    if name not in LEARNERS:
        message = f"There is no learner {name}. The learners are {', '.join(LEARNERS)}."
        raise explained(("domain_error", "learner", name), message)
    parts = _dealt(machine, folds) if type(folds) is int else _named(machine, list_items(folds))
    if len(parts) < 2:
        message = "Cross-validation needs at least two folds, each with a model in it."
        raise explained(("domain_error", "folds", folds), message)
    rows: list[list[Term]] = []
    for label, held_out in parts.items():
        progress = {"label": "Validating", "done": len(rows), "total": len(parts), "unit": "folds"}
        machine.report({"type": "progress", **progress})
        unseen = set(map(variant_key, held_out))
        training = [m for part in parts.values() for m in part if variant_key(m) not in unseen]
        clauses, cases = LEARNERS[name](machine, training).clauses, gather(machine, held_out)
        predicted = supervised.predict(machine, clauses, cases.atoms)
        curves = [
            curve(predicted, cases.positive) for curve in (scores.roc, scores.precision_recall)
        ]
        areas = [curve.area if curves[0].points else None for curve in curves]
        rows.append(
            [label, len(cases), len(clauses), likelihood_of(machine, cases, predicted), *areas]
        )
    shown = [[round(cell, 3) if type(cell) is float else cell for cell in row] for row in rows]
    machine.report({"type": "table", "columns": _COLUMNS, "rows": shown, "total": len(rows)})
    scored = np.array([row[4:] for row in rows if row[4] is not None]).reshape(-1, 2)
    if len(scored) < 2:
        message = "Fewer than two folds have both positive and negative examples. Use fewer folds."
        raise explained(("domain_error", "folds", folds), message)
    means, error = scored.mean(axis=0), scored[:, 0].std(ddof=1) / np.sqrt(len(scored))
    summary = f"Mean area under ROC {means[0]:.3f}, standard error {error:.3f}, {len(scored)} folds"
    machine.report({"type": "learnt", "summary": summary})
    return sum(row[3] for row in rows), *means.tolist()


def _named(machine: "LearningMachine", folds: Sequence[Term]) -> dict[str, list[Term]]:
    return {format_term(fold): models_in(machine, [fold]) for fold in folds}


def _dealt(machine: "LearningMachine", count: int) -> dict[str, list[Term]]:
    """Models with a positive example are dealt first, so that each fold gets its share."""
    listed = [model for fact in declarations(machine, "fold", 2) for model in list_items(fact[2])]
    listed += [fact[1] for fact in declarations(machine, "int", 1)]
    models = list({variant_key(model): model for model in listed}.values())
    machine.randomness.generator.shuffle(models)
    cases = gather(machine, models)
    pairs = zip(cases.atoms, cases.positive, strict=True)
    positive = {variant_key(atom[1]) for atom, is_positive in pairs if is_positive}
    models.sort(key=lambda model: variant_key(model) not in positive)
    return {str(fold + 1): models[fold::count] for fold in range(min(count, len(models)))}
