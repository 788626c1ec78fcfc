"""cplint's sampling predicates: each names a method, and a way to present the samples.

The table at the end crosses the two. NumPy is not imported until one of them is called.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ..prolog.arithmetic import evaluate
from ..prolog.registry import builtin, wrong_type
from ..terms.errors import explained
from ..terms.term import CONS, NIL, Term, Var, deref, is_compound, list_items, make_list, new_var
from ..terms.unify import unify
from ..terms.writer import format_term
from . import results, world  # noqa: F401 - world declares the builtins that models call
from .question import Keep, Method, Question, Take

if TYPE_CHECKING:
    from ..prolog.machine import Machine
    from .summaries import Summary


class Form(NamedTuple):
    take: Take
    keep: Keep
    output: str
    present: Callable[[Question, Summary], Term]
    doc: str


PROBABILITY = Form(Take.TRUTH, Keep.MEAN, "Prob", results.mean, "Prob is the probability of Query")
EXPECTATION = Form(
    Take.FIRST,
    Keep.MEAN,
    "Mean",
    results.mean,
    "Mean is the mean of Arg, a number or a list of numbers, in the first answer to Query",
)
ALL_ANSWERS = Form(
    Take.ALL,
    Keep.COUNTS,
    "Values",
    results.counted,
    "Values holds Answers-Count pairs, most frequent first; Answers lists Arg in every answer to"
    " Query in one world",
)
FIRST_ANSWER = Form(
    Take.FIRST,
    Keep.COUNTS,
    "Values",
    results.counted,
    "Values holds Value-Count pairs for Arg in the first answer to Query, or `failure`",
)
ONE_ANSWER = FIRST_ANSWER._replace(
    take=Take.ONE,
    doc="Values holds Value-Count pairs for Arg in an answer to Query picked at random, or"
    " `failure`",
)
RAW = Form(
    Take.FIRST,
    Keep.EACH,
    "Values",
    results.raw,
    "Values lists Arg in the first answer to Query, or `failure`, for each sample",
)
WEIGHTED = RAW._replace(
    present=results.weighted,
    doc="Values holds Value-Weight pairs for Arg in the first answer to Query; the weights add up"
    " to Samples",
)
LOG_WEIGHTED = RAW._replace(
    present=results.log_weighted,
    doc="Values holds Value-LogWeight pairs for Arg in the first answer to Query, not normalised",
)

_OUTPUT_OPTIONS = ("successes", "failures", "bar")
_CHAIN_OPTIONS = {Method.METROPOLIS: ("mix", "lag"), Method.GIBBS: ("mix", "block")}
_MOST_SAMPLES = 10**13


def _count(term: Term, what: str, least: int) -> int:
    number = evaluate(term)
    if not (least <= number <= _MOST_SAMPLES and number == int(number)):
        message = f"{what} must be a whole number from {least} to 10^13, but it is {number}."
        raise explained(("domain_error", "count", number), message)
    return int(number)


def _options(term: Term, method: Method) -> dict[str, Term]:
    """cplint passes over an option of another method, and so do we; a misspelt one is an error."""
    options: dict[str, Term] = {}
    for option in list_items(term):
        if is_compound(option, "=", 2):
            option = (deref(option[1]), option[2])
        name = option[0] if type(option) is tuple and len(option) == 2 else None
        if type(name) is not str or name not in (*_OUTPUT_OPTIONS, "mix", "lag", "block"):
            known = ", ".join(f"{n}/1" for n in (*_CHAIN_OPTIONS.get(method, ()), *_OUTPUT_OPTIONS))
            message = (
                f"{format_term(option)} is not an option of {method.value}. These are: {known}."
            )
            raise explained(("domain_error", "sampling_option", option), message)
        if name in _OUTPUT_OPTIONS or name in _CHAIN_OPTIONS.get(method, ()):
            options.setdefault(name, option[1])
    return options


def _goal(term: Term) -> Term:
    if type(term) is not tuple and type(term) is not str:
        raise wrong_type("callable", term)
    return term


def _is_list(term: Term) -> bool:
    return is_compound(term, CONS, 2) or (type(term) is str and term == NIL)


def _answer(machine: Machine, method: Method, form: Form, given: dict[str, Term]) -> bool:
    from . import run

    options = _options(given.get("Options", NIL), method)
    # The older predicates have these options as arguments.
    options |= {name.lower(): given[name] for name in given.keys() & _AS_ARGUMENTS}
    question = Question(
        method,
        form.take,
        form.keep,
        _count(given["Samples"], "The number of samples", 1) if "Samples" in given else 0,
        _goal(given["Query"]),
        given.get("Arg", "true"),
        _goal(given.get("Evidence", "true")),
        mix=_count(options.get("mix", 0), "The option mix", 0),
        block=_count(options.get("lag", options.get("block", 1)), "A lag or block", 1),
        raw_weights=form is LOG_WEIGHTED,
    )
    if method is Method.PARTICLES:
        answered = run.filtered(machine, question)
        values = [form.present(*pair) for pair in answered]
        return unify(
            given[form.output], make_list(values) if _is_list(question.query) else values[0]
        )
    question, summary = run.sampled(machine, question)
    value = form.present(question, summary)
    successes, failures = summary.samples - summary.failed, summary.failed
    outputs: dict[str, Term] = {"successes": successes, "failures": failures}
    if "bar" in options:
        chart = outputs["bar"] = new_var()
        goal = (
            ("argbar", value, chart)
            if form.keep is Keep.COUNTS
            else ("bar", successes, failures, chart)
        )
        if not machine.once((":", "cplint_util", goal)):
            return False
    return unify(given[form.output], value) and all(
        unify(options[name], output) for name, output in outputs.items() if name in options
    )


_AS_ARGUMENTS = {"Successes", "Failures", "Mix", "Lag"}
_MODES = {"Query": ":", "Evidence": ":", "Samples": "+", "Options": "+", "Mix": "+", "Lag": "+"}


def _declare(name: str, method: Method, form: Form, *signatures: str) -> None:
    """A signature names the arguments; `Result` stands for the form's own output."""
    for signature in signatures:
        names = signature.replace("Result", form.output).split()
        modes = ", ".join(_MODES.get(argument, "?") + argument for argument in names)
        builtin(f"{name}({modes})")(_predicate(method, form, names))


def _predicate(method: Method, form: Form, names: list[str]) -> Callable[..., bool]:
    def predicate(machine: Machine, *arguments: Term) -> bool:
        named = names
        if method is Method.METROPOLIS and names[-1] == "Options" and type(arguments[-1]) is Var:
            named = [*names[:3], "Lag", *names[3:-1]]  # an older form, of the same arity
        return _answer(machine, method, form, dict(zip(named, arguments, strict=True)))

    condition = ", given Evidence" if "Evidence" in names else ""
    doc = f"{form.doc}{condition}. Estimated by {method.value}"
    doc += "." if "Samples" in names else ", until the 95% interval is narrower than min_error."
    if method is Method.PARTICLES:
        doc += " Evidence is a list of goals, observed in turn."
    if "Options" in names:
        known = (*_CHAIN_OPTIONS.get(method, ()), *_OUTPUT_OPTIONS)
        doc += f" Options: {', '.join(f'{name}/1' for name in known)}."
    predicate.__doc__ = doc
    return predicate


def _with_options(signature: str) -> tuple[str, str]:
    return signature, f"{signature} Options"


def _declare_all() -> None:
    truth, argument = "Query Samples Result", "Query Samples Arg Result"
    truth_given, argument_given = (
        "Query Evidence Samples Result",
        "Query Evidence Samples Arg Result",
    )
    counts = "Successes Failures Result"

    method = Method.FORWARD
    _declare("mc_prob", method, PROBABILITY, *_with_options("Query Result"))
    _declare("mc_sample", method, PROBABILITY, *_with_options(truth), f"Query Samples {counts}")
    _declare("mc_sample_arg", method, ALL_ANSWERS, *_with_options(argument))
    _declare("mc_sample_arg_first", method, FIRST_ANSWER, *_with_options(argument))
    _declare("mc_sample_arg_one", method, ONE_ANSWER, *_with_options(argument))
    _declare("mc_sample_arg_raw", method, RAW, argument)
    _declare("mc_expectation", method, EXPECTATION, argument)

    for prefix, method in (("mc_rejection", Method.REJECTION), ("mc_mh", Method.METROPOLIS)):
        _declare(f"{prefix}_sample", method, PROBABILITY, *_with_options(truth_given))
        _declare(f"{prefix}_sample_arg", method, ALL_ANSWERS, *_with_options(argument_given))
        _declare(f"{prefix}_expectation", method, EXPECTATION, *_with_options(argument_given))
    _declare(
        "mc_rejection_sample", Method.REJECTION, PROBABILITY, f"Query Evidence Samples {counts}"
    )
    _declare(
        "mc_mh_sample",
        Method.METROPOLIS,
        PROBABILITY,
        f"Query Evidence Samples Lag {counts}",
        f"Query Evidence Samples Mix Lag {counts}",
    )

    for name, form, plain, given in (
        ("mc_gibbs_sample", PROBABILITY, truth, truth_given),
        ("mc_gibbs_sample_arg", ALL_ANSWERS, argument, argument_given),
        ("mc_gibbs_expectation", EXPECTATION, argument, argument_given),
    ):
        _declare(name, Method.GIBBS, form, *_with_options(plain), f"{given} Options")

    for prefix, method in (("mc_lw", Method.WEIGHTING), ("mc_particle", Method.PARTICLES)):
        _declare(f"{prefix}_sample", method, PROBABILITY, truth_given)
        _declare(f"{prefix}_sample_arg", method, WEIGHTED, argument_given)
        _declare(f"{prefix}_expectation", method, EXPECTATION, argument_given)
    _declare("mc_lw_sample_arg_log", Method.WEIGHTING, LOG_WEIGHTED, argument_given)


_declare_all()
