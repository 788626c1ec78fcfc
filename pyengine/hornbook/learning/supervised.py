"""Fitting and testing a program on cplint's examples, each of which is one atom."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..relations.codes import Declined, Floats
from ..terms.term import Term
from . import scores
from .annotated import Annotated
from .cases import Cases
from .declared import Example
from .derived import Program
from .fitting.noisy_or import NoisyOr, probabilities_of, strengths_of
from .groundings import Calls
from .lifted import Instance, instances
from .listing import standing_alone
from .results import Learnt, Line, clause_line, counted
from .settings import Settings

if TYPE_CHECKING:
    from .machine import LearningMachine


class Fitted(NamedTuple):
    clauses: list[Annotated]
    learnt: Learnt


def predict(machine: "LearningMachine", clauses: Sequence[Annotated], atoms: list[Term]) -> Floats:
    """Each keyed atom's probability under a program whose probabilities are all given."""
    program = Program(machine, clauses)
    found = _lifted(program, atoms)
    if found is not None:
        return probabilities_of(_given_strengths(found) @ _matrix(found, len(atoms)))
    from .fitting.grounded import probabilities

    with program.loaded():
        return probabilities(machine, [program.goal(atom) for atom in atoms])


def fit(
    machine: "LearningMachine", clauses: Sequence[Annotated], cases: Cases, seed: int
) -> Fitted:
    program, settings = Program(machine, clauses), Settings(machine)
    found = _lifted(program, cases.atoms)
    if found is None:
        return _fit_on_circuit(program, cases, seed)
    counts, strengths = _matrix(found, len(cases)), _given_strengths(found)
    free = np.array([each.clause.is_tunable for each in found], bool) & counts.any(axis=1)
    if free.any():
        smoothing = np.full(free.sum(), settings["smoothing"])
        given = strengths[~free] @ counts[~free]
        model = NoisyOr(counts[free], cases.positive, cases.weights, smoothing, smoothing, given)
        steps = {"most_steps": settings["iter"]} if settings["iter"] >= 0 else {}
        strengths[free] = model.solve(**steps).strengths
    fitted = lifted_result(machine, cases, found, strengths)
    if unseen := sum(each.clause.is_tunable and not each.counts.any() for each in found):
        fitted.learnt.notes.append(f"No example bears on {counted(unseen, 'clause')}.")
    return fitted


def _lifted(program: Program, atoms: list[Term]) -> list[Instance] | None:
    if program.is_liftable:
        single_var = Settings(program.machine).is_set("single_var")
        with suppress(Declined):
            return instances(Calls(program.machine), program.clauses, atoms, single_var)
    return None


def _matrix(found: Sequence[Instance], size: int) -> Floats:
    return np.array([each.counts for each in found]).reshape(len(found), size)


def _given_strengths(found: Sequence[Instance]) -> Floats:
    values = [each.clause.chances[0].value if each.clause.chances else 1.0 for each in found]
    return strengths_of(np.array([0.5 if value is None else value for value in values], float))


def lifted_result(
    machine: "LearningMachine", cases: Cases, found: Sequence[Instance], strengths: Floats
) -> Fitted:
    """A clause's support is the positive examples that it covers, and against it, the negative."""
    counts = _matrix(found, len(cases))
    predicted = probabilities_of(strengths @ counts)
    errors = _standard_errors(counts, strengths, predicted, cases.weights, found)
    clauses, lines = [], []
    for each, probability, error in zip(found, probabilities_of(strengths), errors, strict=True):
        clause = each.clause
        if clause.is_tunable:
            clause = clause.fitted(each.values, [round(probability, 10)])
        covered = cases.weights * (each.counts > 0)
        support = (float(covered @ cases.positive), float(covered @ ~cases.positive))
        text = clause_line(clause, machine.operators, problog=False)
        clauses.append(clause)
        lines.append(Line(text, *support, [error] if np.isfinite(error) else []))
    unexplained = int((predicted == ~cases.positive).sum())
    log_zero = Settings(machine)["logzero"]
    likelihood = scores.log_likelihood(predicted, cases.positive, cases.weights, log_zero)
    return Fitted(clauses, _learnt(machine, cases, clauses, lines, likelihood, unexplained))


def _standard_errors(
    counts: Floats, strengths: Floats, predicted: Floats, weights: Floats, found: Sequence[Instance]
) -> Floats:
    """From the Fisher information; NaN for a probability that is fixed, or at 0 or 1."""
    inner = np.array([each.clause.is_tunable for each in found], bool) & counts.any(axis=1)
    inner &= (strengths > 1e-9) & (strengths < 15)
    odds = (1 - predicted) / np.maximum(predicted, 1e-12)
    information = (counts[inner] * (weights * odds)) @ counts[inner].T
    errors = np.full(len(found), np.nan)
    variances = np.linalg.inv(information + 1e-9 * np.eye(len(information))).diagonal()
    errors[inner] = np.minimum(np.sqrt(np.abs(variances)) * np.exp(-strengths[inner]), 0.5)
    return errors


def _fit_on_circuit(program: Program, cases: Cases, seed: int) -> Fitted:
    from .fitting.fitter import Fitter

    machine = program.machine
    examples = [
        Example([(program.goal(atom), positive)], "", None, weight)
        for atom, positive, weight in zip(
            cases.atoms, cases.positive.tolist(), cases.weights.tolist(), strict=True
        )
    ]

    def result(fitter: Fitter) -> Fitted:
        numbers = {clause: number for number, clause in program.sources.items()}
        clauses, lines = [], []
        for source in program.clauses:
            if source not in numbers:
                clauses.append(source)
                lines.append(Line(clause_line(source, machine.operators, problog=False)))
            for estimate in fitter.of_clause(numbers[source]) if source in numbers else ():
                clauses.append(source.fitted(estimate.values, estimate.probabilities))
                text = clause_line(clauses[-1], machine.operators, problog=False)
                lines.append(estimate.line(text))
        learnt = _learnt(machine, cases, clauses, lines, fitter.log_likelihood, fitter.unexplained)
        return Fitted(clauses, fitter.described(learnt))

    with program.loaded():
        log_zero = Settings(machine)["logzero"]
        fitter = Fitter(machine, program.tunables, examples, log_zero=log_zero)
        fitter.run(seed, lambda: result(fitter).learnt)
    return result(fitter)


def _learnt(
    machine: "LearningMachine",
    cases: Cases,
    clauses: list[Annotated],
    lines: list[Line],
    likelihood: float,
    unexplained: int,
) -> Learnt:
    settings, positives = Settings(machine), int(cases.positive.sum())
    summary = (
        f"{counted(len(lines), 'clause')} from {positives:,} positive and"
        f" {len(cases) - positives:,} negative examples, log-likelihood {likelihood:.6g}"
    )
    learnt = Learnt(lines, summary, settings.notes(), figures={"logLikelihood": likelihood})
    learnt.text = standing_alone(machine, clauses, [line.text for line in lines])
    if unexplained:
        learnt.notes.append(
            f"The program cannot explain {counted(unexplained, 'example')}; each counts as logzero."
        )
    if positives == len(cases):
        learnt.notes.append("There is no negative example: see neg/1, modeh/2 and neg_ex.")
    return learnt
