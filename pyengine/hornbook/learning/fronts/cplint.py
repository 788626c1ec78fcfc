"""Learning and testing on folds, as cplint's SLIPCOVER and LEMUR and liftcover offer it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ...prolog.registry import builtin
from ...relations.codes import Floats
from ...terms.errors import explained
from ...terms.term import Term, list_items, make_list
from ...terms.walk import copy
from .. import annotated, scores, supervised
from ..annotated import Annotated, Chance
from ..cases import Cases, gather, models_in
from ..keyed import declarations
from ..results import counted
from ..settings import Settings, seed_for
from ..supervised import Fitted
from .auc import diagrams

if TYPE_CHECKING:
    from ..machine import LearningMachine

Learner = Callable[["LearningMachine", Sequence[Term]], Fitted]


def input_program(machine: "LearningMachine") -> list[Term]:
    found = [item for fact in declarations(machine, "in", 1) for item in list_items(fact[1])]
    if not found:
        message = "There is no input program. Give one between `:- begin_in.` and `:- end_in.`"
        raise explained(("existence_error", "procedure", ("/", "in", 1)), message)
    return found


def given_program(clauses: Sequence[Term]) -> list[Annotated]:
    """A program to test, whose probabilities stand as they are."""
    program = []
    for term in clauses:
        clause = annotated.read(copy(term), numbers_tune=True)
        if any(chance.value is None for chance in clause.chances):
            message = "This program has a t(_) with no value. Fit it first, with induce_par/2."
            raise explained("instantiation_error", message)
        chances = tuple(Chance(chance.value) for chance in clause.chances)
        program.append(replace(clause, chances=chances, arguments=()))
    return program


def _training(machine: "LearningMachine", models: Sequence[Term]) -> Cases:
    cases = gather(machine, models)
    if message := cases.contradiction():
        raise explained(("domain_error", "consistent_examples", "contradiction"), message)
    return cases


def learn_parameters(machine: "LearningMachine", models: Sequence[Term]) -> Fitted:
    program = [annotated.read(copy(term), numbers_tune=True) for term in input_program(machine)]
    return supervised.fit(machine, program, _training(machine, models), seed_for(machine))


def learn_rules(machine: "LearningMachine", models: Sequence[Term]) -> Fitted:
    from ..rules.learning import RuleLearner

    return RuleLearner(machine, _training(machine, models), seed_for(machine)).learn()


def _shown(machine: "LearningMachine", fitted: Fitted) -> Term:
    machine.report(fitted.learnt.item())
    return make_list([clause.cplint_term() for clause in fitted.clauses])


def induce_par(machine: "LearningMachine", folds: list[Term]) -> Term:
    """Program is the input program, with its probabilities fitted to the examples of Folds."""
    return _shown(machine, learn_parameters(machine, models_in(machine, folds)))


def induce(machine: "LearningMachine", folds: list[Term]) -> Term:
    """Program holds rules and their probabilities, learnt from the examples of Folds within the
    language of modeh/2, modeb/2, determination/2 and lookahead/2."""
    return _shown(machine, learn_rules(machine, models_in(machine, folds)))


def likelihood_of(machine: "LearningMachine", cases: Cases, predicted: Floats) -> float:
    log_zero = Settings(machine)["logzero"]
    return scores.log_likelihood(predicted, cases.positive, cases.weights, log_zero)


def _tested(
    machine: "LearningMachine", program: list[Term], folds: list[Term]
) -> tuple[Cases, Floats, float]:
    cases = gather(machine, models_in(machine, folds))
    predicted = supervised.predict(machine, given_program(program), cases.atoms)
    return cases, predicted, likelihood_of(machine, cases, predicted)


def test(machine: "LearningMachine", program: list[Term], folds: list[Term]) -> tuple[Term, ...]:
    """The log-likelihood of the examples of Folds under Program, and the ROC and precision-recall
    curves, as charts, with their areas."""
    cases, predicted, likelihood = _tested(machine, program, folds)
    found = diagrams(predicted, cases.positive)
    positives, negatives = int(cases.positive.sum()), int((~cases.positive).sum())
    summary = f"Tested on {positives:,} positive and {counted(negatives, 'negative example')}"
    warnings = [f"{message} Both count."] if (message := cases.contradiction()) else []
    if positives and negatives:
        error = scores.roc_error(found[0], positives, negatives)
        summary += f": area under ROC {found[0]:.3f}, standard error {error:.3f}"
    else:
        warnings.append("The examples are all of one kind, so the areas say nothing.")
    machine.report({"type": "learnt", "summary": summary, "warnings": warnings})
    return likelihood, *found


def test_prob(
    machine: "LearningMachine", program: list[Term], folds: list[Term]
) -> tuple[Term, ...]:
    """Scored holds `Probability-Atom` for each positive example of Folds under Program, and
    `Probability-(\\+Atom)` for each negative one, the least probable first."""
    cases, predicted, likelihood = _tested(machine, program, folds)
    rows = zip(predicted.tolist(), cases.atoms, cases.positive.tolist(), strict=True)
    pairs = [("-", p, atom if positive else ("\\+", atom)) for p, atom, positive in rows]
    pairs.sort(key=lambda pair: pair[1])
    return int(cases.positive.sum()), int((~cases.positive).sum()), likelihood, make_list(pairs)


LEARNERS: dict[str, Learner] = {
    **dict.fromkeys(["induce", "induce_lm", "induce_lift"], learn_rules),
    **dict.fromkeys(["induce_par", "induce_par_lift"], learn_parameters),
}

for _name, _learner in LEARNERS.items():
    _function = induce if _learner is learn_rules else induce_par
    builtin(f"{_name}(+Folds:list, -Program) is det, changes")(_function)
for _suffix in ("", "_lift"):
    _given = "+Program:list, +Folds:list"
    builtin(f"test{_suffix}({_given}, -LL, -AUCROC, -ROC, -AUCPR, -PR) is det, changes")(test)
    builtin(f"test_prob{_suffix}({_given}, -NPos, -NNeg, -LL, -Scored) is det, changes")(test_prob)
