"""The predicates that fit a model to evidence. The engine chooses the method and the count."""

from __future__ import annotations

from collections.abc import Callable
from math import fsum
from typing import TYPE_CHECKING

import numpy as np

from ...prolog.arithmetic import evaluate
from ...prolog.registry import builtin, wrong_type
from ...terms.errors import PrologError, explained
from ...terms.term import CONS, NIL, Term, deref, list_items, make_list, new_var
from ...terms.walk import variables, variant_key
from ..automatic import draws_given, probability_given
from ..estimates.diagnostics import student_quantile
from . import exactly, reports
from .answers import Layer, Sample
from .checking import SIMULATIONS, checks_of
from .labels import labelled, names_in, text
from .marginal import log_marginal
from .mixing import WANTED_SIZE
from .quantities import Quantity, arguments_of, numbers_of, quantities_of
from .reports import Report, interval_text, new_report, sample_report
from .routes import Route, method_of
from .samplers.tempering import ISLANDS, resampled
from .table import Row, is_accurate, mean_interval, rows_of

if TYPE_CHECKING:
    from ..machine import InferenceMachine

_MOST_DRAWS = 1_000_000
_RARE_COUNT = 10
_JUDGED = 50  # quantities of a draw


def _route(machine: InferenceMachine, *goals: Term) -> Route:
    """The last goal is the evidence."""
    for goal in goals:
        if type(goal) is not tuple and type(goal) is not str:
            raise wrong_type("callable", goal)
    return Route(machine, goals[0], goals[-1])


def _say(route: Route, report: Report) -> None:
    if not route.is_nested:
        route.machine.report(report)


def _until_accurate(
    measure: Callable[[Sample], tuple[list[Quantity], list[str]]],
    finish: Callable[[Sample, list[Row], list[Quantity]], object],
) -> Callable[[Sample], bool]:
    def use(sample: Sample) -> bool:
        quantities, labels = measure(sample)
        with np.errstate(all="ignore"):
            rows = rows_of(sample, quantities)
            if not (sample.is_last or sample.is_partial or all(map(is_accurate, rows))):
                return False
            for row, label in zip(rows, labels, strict=True):
                row["label"] = label
            finish(sample, rows, quantities)
        return True

    return use


def _shown(machine: InferenceMachine, term: Term) -> str:
    return text(machine, term, names_in(machine, term))


@builtin("posterior(:Query:apart, :Evidence:apart) is det, draws")
def posterior(machine: InferenceMachine, query: Term, evidence: Term) -> bool:
    """Show a table for the answers of Query given Evidence: the mean, deviation and 95% interval
    of each number, and the probability of each discrete value."""
    route, unknowns = _route(machine, query, evidence), variables(query)
    template, names = ("answer", *unknowns), names_in(machine, query)
    if (answers := exactly.probabilities(route, query, template)) is not None:
        found = [dict(enumerate(map(tuple, arguments_of(variant_key(a))))) for a, _ in answers]
        labels = labelled(machine, query, [Quantity(bindings, None) for bindings in found])[1]
        report = new_report(
            exactly.METHOD, exactly.WHY, "", [f"{len(answers):,} answer{'s' * (len(answers) != 1)}"]
        )
        pairs = zip(labels, answers, strict=True)
        reports.add_table(
            report, [{"kind": "probability", "label": x, "mean": p} for x, (_, p) in pairs]
        )
        _say(route, report)
        return True
    hidden = {i for i, var in enumerate(unknowns) if names.get(var, "_").startswith("_")}

    def measure(sample: Sample) -> tuple[list[Quantity], list[str]]:
        quantities = quantities_of(
            sample.layers, sample.size, hidden if len(hidden) < len(unknowns) else set()
        )
        return labelled(machine, query, quantities)

    def finish(sample: Sample, rows: list[Row], quantities: list[Quantity]) -> None:
        report = sample_report(sample, rows)
        reports.add_table(report, rows)
        reports.add_pictures(report, sample, rows, quantities)
        reports.add_draws(report, sample, rows, quantities)
        if sample.weights is None:
            reports.offer_check(report, machine, evidence)
        _say(route, report)

    route.sampled(query, template, True, _until_accurate(measure, finish))
    return True


def _estimate(report: Report, value: object, interval: object) -> Report:
    return report | {"value": value, "interval": interval}


def _exact(route: Route, value: float | list[float]) -> Term:
    shown = f"{value:.10g}" if isinstance(value, float) else f"{len(value)} means"
    _say(route, _estimate(new_report(exactly.METHOD, exactly.WHY, shown, []), value, None))
    return make_list(value) if isinstance(value, list) else value


@builtin("posterior_prob(:Query:apart, :Evidence:apart, -Probability) is det, draws")
def posterior_prob(machine: InferenceMachine, query: Term, evidence: Term) -> Term:
    """The probability that Query has an answer, given Evidence."""
    route = _route(machine, query, evidence)
    if (answers := exactly.probabilities(route, ("\\+", ("\\+", query)), "true")) is not None:
        return _exact(route, fsum(probability for _, probability in answers))
    results: list[float] = []

    def measure(sample: Sample) -> tuple[list[Quantity], list[str]]:
        rows = np.concatenate([np.zeros(0, np.intp), *[layer.rows for layer in sample.layers]])
        return [Quantity({}, rows)], [_shown(machine, query)]

    def finish(sample: Sample, rows: list[Row], _: list[Quantity]) -> None:
        value, interval, count = rows[0]["mean"], rows[0]["interval"], rows[0]["count"]
        report = sample_report(sample, rows, interval_text(value, interval))
        if (rarer := min(count, sample.size - count)) < _RARE_COUNT:
            outcome = "held" if rarer == count else "failed"
            report["notes"].append(
                f"The query {outcome} in {rarer} of the draws: go by the interval."
            )
        _say(route, _estimate(report, value, interval))
        results.append(value)

    if route.from_fit(query, "true", False, _until_accurate(measure, finish)):
        return results[-1]
    chance = probability_given(machine, query, evidence)
    headline, facts = (
        interval_text(chance.value, chance.interval),
        [f"effective size {chance.effective:,.0f}"],
    )
    report = new_report(
        chance.method, route.why_not_traced(chance.why), headline, facts, chance.partial
    )
    report |= {"warnings": list(chance.warnings), "effectiveSamples": chance.effective}
    _say(route, _estimate(report, chance.value, chance.interval))
    if chance.partial:
        raise KeyboardInterrupt
    return float(chance.value)


def _never_holds(machine: InferenceMachine, query: Term) -> PrologError:
    message = f"{_shown(machine, query)} has no answer in any of the worlds that meet the evidence."
    return explained(("evaluation_error", "undefined"), message)


def _uneven() -> PrologError:
    return explained(("domain_error", "same_length", NIL), "A mean needs lists of one length.")


@builtin("posterior_mean(:Query:apart, :Evidence:apart, ?Arg:local, -Mean) is det, draws")
def posterior_mean(machine: InferenceMachine, query: Term, evidence: Term, argument: Term) -> Term:
    """The mean of Arg in the first answer of Query, over the worlds in which both Query and
    Evidence hold. Arg is arithmetic, or a list of it."""
    route, value = _route(machine, query, evidence), new_var()
    evaluated = (
        ";",
        ("->", ("is_list", argument), (":", "apply", ("maplist", "is", value, argument))),
        ("is", value, argument),
    )
    goal = (",", ("once", query), evaluated)
    if (answers := exactly.probabilities(route, goal, value)) is not None:
        return _exact(route, _exact_mean(machine, query, answers))
    results: list[Term] = []

    def measure(sample: Sample) -> tuple[list[Quantity], list[str]]:
        if not sample.layers:
            raise _never_holds(machine, query)
        if len({len(layer.items) for layer in sample.layers}) > 1:
            raise _uneven()
        quantities = numbers_of(sample.layers)
        return quantities, [_shown(machine, query) + quantity.suffix for quantity in quantities]

    def finish(sample: Sample, rows: list[Row], quantities: list[Quantity]) -> None:
        means, intervals = [row["mean"] for row in rows], [mean_interval(row) for row in rows]
        texts = [interval_text(*pair) for pair in zip(means, intervals, strict=True)]
        if (
            is_list := sample.layers[0].items[0] in ((CONS, 3), NIL)
            if len(sample.layers[0].items) > 1
            else False
        ):
            report = _estimate(sample_report(sample, rows, f"{len(rows)} means"), means, intervals)
            report["notes"].append(f"They are {'; '.join(texts[:6])}{'; ...' * (len(rows) > 6)}.")
        else:
            report = _estimate(sample_report(sample, rows, texts[0]), means[0], intervals[0])
        _note_share(report, rows[0]["share"])
        reports.add_draws(report, sample, rows, quantities)
        _say(route, report)
        results.append(make_list(means) if is_list else means[0])

    route.sampled(goal, value, False, _until_accurate(measure, finish))
    return results[-1]


def _note_share(report: Report, share: float) -> None:
    if share < 1:
        report["notes"].append(
            f"The query holds with probability {share:.3g}; other worlds are left out."
        )


def _exact_mean(
    machine: InferenceMachine, query: Term, answers: list[tuple[Term, float]]
) -> float | list[float]:
    answers = [(deref(value), p) for value, p in answers if p]
    if not answers:
        raise _never_holds(machine, query)
    is_list = type(answers[0][0]) in (tuple, str)
    rows = [list_items(value) if type(value) in (tuple, str) else [value] for value, _ in answers]
    if len({len(row) for row in rows}) > 1:
        raise _uneven()
    means: list[float] = np.average(np.array(rows, float), 0, [p for _, p in answers]).tolist()
    return means if is_list else means[0]


@builtin("posterior_sample(:Query:apart, :Evidence:apart, +N, ?Arg:local, -Draws) is det, draws")
def posterior_sample(
    machine: InferenceMachine, query: Term, evidence: Term, count: Term, argument: Term
) -> Term:
    """N equally weighted draws of Arg in the first answer of Query, from the worlds in which both
    Query and Evidence hold."""
    route, wanted = _route(machine, query, evidence), evaluate(count)
    if not (1 <= wanted <= _MOST_DRAWS and wanted == int(wanted)):
        message = f"The number of draws must be a whole number from 1 to 10^6, but it is {wanted}."
        raise explained(("domain_error", "count", wanted), message)
    wanted = int(wanted)
    draws: list[Term] = []

    def use(sample: Sample) -> bool:
        places = [(layer, i) for layer in sample.layers for i in range(len(layer.rows))]
        if len(places) < wanted and not (sample.is_last or sample.is_partial):
            return False
        if not places:
            raise _never_holds(machine, query)
        rows = np.concatenate([layer.rows for layer in sample.layers])
        order = rows.argsort()  # evenly spaced along the chains, the draws are least alike
        weights = np.ones(len(rows)) if sample.weights is None else sample.weights[rows[order]]
        with np.errstate(all="ignore"):
            chosen = route.rng.permutation(order[resampled(np.log(weights), wanted, route.rng)])
            quantities = quantities_of(
                [Layer(x.rows, [("", 2), *x.items]) for x in sample.layers], sample.size, set()
            )
            figures = rows_of(sample, quantities[:_JUDGED])
        for row in figures:
            row["label"] = _shown(machine, query)
        if not (sample.is_last or sample.is_partial or all(map(is_accurate, figures))):
            return False
        draws[:] = [places[i][0].term_at(places[i][1]) for i in chosen.tolist()]
        report = sample_report(sample, figures)
        _note_share(
            report,
            len(rows) / sample.size if sample.weights is None else round(float(weights.sum()), 9),
        )
        if (distinct := len(set(chosen.tolist()))) < wanted:
            report["notes"].append(f"The {wanted:,} draws come from {distinct:,} different worlds.")
        _say(route, report)
        return True

    route.sampled(query, argument, False, use, max(wanted, WANTED_SIZE))
    return make_list(draws)


@builtin("log_evidence(:Evidence:apart, -LogLikelihood) is det, draws")
def log_evidence(machine: InferenceMachine, evidence: Term) -> Term:
    """The logarithm of the probability of Evidence, or of its density if it observes real numbers.
    The difference between two models of the same data is their log Bayes factor."""
    route = _route(machine, evidence)
    if (value := exactly.log_evidence(route)) is not None:
        return _exact(route, float(value))
    report = None
    with route.fitting() as fit:
        if fit and fit.target is None:
            value = float(fit.density.log)
            report = _estimate(
                new_report(exactly.METHOD, method_of(fit)[1], f"{value:.10g}", []), value, None
            )
        elif fit:
            length = next(fit.lengths())[0]
            found = log_marginal(fit, length, route.rng)
            why = f"They start from the draws of a fit by {method_of(fit)[0]}."
            report = _with_error(
                value := found.log_constant, found.error, "tempered particles", why
            )
            notes, report["warnings"] = route.remarks(fit, length)
            report["notes"] += notes
    if report is None:
        draws = draws_given(machine, "true", "true", evidence)
        why = route.why_not_traced(draws.why)
        report = _with_error(
            value := draws.log_evidence, draws.log_evidence_error, draws.method, why, draws.partial
        )
        report["warnings"] += draws.warnings
    _say(route, report)
    if report["partial"]:
        raise KeyboardInterrupt
    return value


def _with_error(
    value: float, error: float, method: str, why: str, is_partial: bool = False
) -> Report:
    reach = student_quantile(ISLANDS - 1) * error
    interval = [value - reach, value + reach]
    report = new_report(method, why, interval_text(value, interval), [], is_partial)
    if error > 0.5:
        report["warnings"].append("The particles' islands disagree, so even the interval is rough.")
    return _estimate(report, value, interval) | {"error": error}


@builtin("posterior_check(:Evidence:apart) is det, draws")
def posterior_check(machine: InferenceMachine, evidence: Term) -> bool:
    """Draw the data that Evidence observes beside data simulated from the fit."""
    route, checks = _route(machine, evidence), []
    with route.fitting() as fit:
        if fit:
            checks = checks_of(machine, fit, next(fit.lengths())[0], route.rng)
    if not fit or not checks:
        cause = route.obstacle or "it observes no draw directly"
        message = f"Data cannot be simulated for this evidence: {cause}."
        raise explained(("domain_error", "observations", evidence), message)
    facts = [
        f"{SIMULATIONS} simulations of {check['count']:,} values of {check['label']}"
        for check in checks
    ]
    why = (
        "Each value is simulated from a draw of the fit, given the values that were seen before it."
    )
    _say(route, new_report(method_of(fit)[0], why, "", facts) | {"checks": checks})
    return True
