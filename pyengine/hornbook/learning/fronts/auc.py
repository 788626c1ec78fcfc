"""The predicates of the `auc` pack."""

import numpy as np

from ...prolog.registry import KINDS, builtin
from ...relations.codes import Floats, Mask
from ...terms.errors import domain_error, type_error
from ...terms.term import DICT, Term, deref, is_compound, make_list, new_var
from .. import scores


def _scored(pairs: list[Term]) -> tuple[Floats, Mask]:
    if not pairs:
        raise domain_error("non_empty_list", "[]")
    for pair in pairs:
        if not is_compound(pair, "-", 2):
            raise type_error("pair", pair)
    probabilities = np.array([KINDS["number"](deref(pair[1])) for pair in pairs], float)
    return probabilities, np.array([not is_compound(deref(pair[2]), "\\+", 1) for pair in pairs])


def _dict(tag: Term = None, /, **entries: Term) -> Term:
    return (
        DICT,
        tag or new_var(),
        *[part for key in sorted(entries) for part in (key, entries[key])],
    )


def _points(curve: scores.Curve) -> list[Term]:
    return [("-", x, y) for x, y in curve.points]


def _chart(curve: scores.Curve, name: str, x: str, y: str) -> Term:
    def axis(label: str) -> Term:
        return _dict(min=0.0, max=1.0, label=label)

    data = _dict(x="x", rows=make_list([("-", "x", name), *_points(curve)]))
    return _dict("c3", data=data, axis=_dict(x=axis(x), y=axis(y)))


def diagrams(probabilities: Floats, positive: Mask) -> tuple[float, Term, float, Term]:
    roc, recall = (
        scores.roc(probabilities, positive),
        scores.precision_recall(probabilities, positive),
    )
    return (
        *(roc.area, _chart(roc, "ROC", "false positive rate", "true positive rate")),
        *(recall.area, _chart(recall, "PR", "recall", "precision")),
    )


@builtin("compute_areas(+Scored:list, -AUCROC, -ROC, -AUCPR, -PR) is det, pure")
def compute_areas(pairs: list[Term]) -> tuple[float, Term, float, Term]:
    """The ROC and precision-recall curves, as lists of `X-Y`, and their areas. Scored holds
    `Probability-Atom` for a positive example, and `Probability-(\\+Atom)` for a negative one."""
    roc, recall = scores.roc(*_scored(pairs)), scores.precision_recall(*_scored(pairs))
    return roc.area, make_list(_points(roc)), recall.area, make_list(_points(recall))


@builtin("compute_areas_diagrams(+Scored:list, -AUCROC, -ROC, -AUCPR, -PR) is det, pure")
def compute_areas_diagrams(pairs: list[Term]) -> tuple[float, Term, float, Term]:
    """As compute_areas/5, with the curves as charts."""
    return diagrams(*_scored(pairs))


@builtin("compute_maxacc(+Scored:list, -Accuracy) is det, pure")
def compute_maxacc(pairs: list[Term]) -> float:
    """The accuracy at the best threshold."""
    return scores.best_accuracy(*_scored(pairs))
