"""cplint's sampling predicates: each crosses a method with a form of result.

NumPy is not imported until one of them is called.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..prolog.arithmetic import evaluate
from ..prolog.registry import builtin, wrong_type
from ..terms.errors import explained
from ..terms.term import CONS, NIL, Term, Var, deref, is_compound, list_items, make_list, new_var
from ..terms.unify import unify
from ..terms.writer import format_term
from ..worlds.single import choices  # noqa: F401 - it declares the builtins that models call
from .forms import LOG_WEIGHTED, Form
from .methods import all_methods
from .methods.method import Method, Signature
from .question import Keep, Question

if TYPE_CHECKING:
    from .machine import InferenceMachine

_OUTPUT_OPTIONS = ("successes", "failures", "bar")
_METHODS = all_methods()
_OPTIONS = {*_OUTPUT_OPTIONS, *(name for method in _METHODS for name in method.options)}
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
        if type(name) is not str or name not in _OPTIONS:
            known = ", ".join(f"{n}/1" for n in (*method.options, *_OUTPUT_OPTIONS))
            message = (
                f"{format_term(option)} is not an option of {method.name}. These are: {known}."
            )
            raise explained(("domain_error", "sampling_option", option), message)
        if name in _OUTPUT_OPTIONS or name in method.options:
            options.setdefault(name, option[1])
    return options


def _goal(term: Term) -> Term:
    if type(term) is not tuple and type(term) is not str:
        raise wrong_type("callable", term)
    return term


def _is_list(term: Term) -> bool:
    return is_compound(term, CONS, 2) or (type(term) is str and term == NIL)


def _given(query: Term, evidence: Term) -> tuple[Term, Term]:
    """The query and the evidence, with `A | B` read as A given B."""
    if not is_compound(query, "|", 2):
        return query, evidence
    query, condition = _goal(deref(query[1])), _goal(deref(query[2]))
    if _is_list(evidence):
        return query, make_list([*list_items(evidence), condition])
    return query, condition if type(evidence) is str and evidence == "true" else (
        ",",
        evidence,
        condition,
    )


def _answer(machine: InferenceMachine, method: Method, form: Form, given: dict[str, Term]) -> bool:
    query, evidence = _given(_goal(given["Query"]), _goal(given.get("Evidence", "true")))
    if "Evidence" not in given and query is not given["Query"]:
        method = method.with_evidence()
    options = _options(given.get("Options", NIL), method)
    # The older predicates have these options as arguments.
    options |= {name.lower(): given[name] for name in given.keys() & _AS_ARGUMENTS}
    question = Question(
        method,
        form.take,
        form.keep,
        _count(given["Samples"], "The number of samples", 1) if "Samples" in given else 0,
        query,
        given.get("Arg", "true"),
        evidence,
        mix=_count(options.get("mix", 0), "The option mix", 0),
        block=_count(options.get("lag", options.get("block", 1)), "A lag or block", 1),
        raw_weights=form is LOG_WEIGHTED,
    )
    answered = method.answer(machine, question)
    if _is_list(question.query):
        return unify(given[form.output], make_list([form.present(*pair) for pair in answered]))
    [(question, summary)] = answered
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
_MODES = {
    **{name: f":{name}:apart" for name in ("Query", "Evidence")},
    **{name: f"+{name}" for name in ("Samples", "Options", "Mix", "Lag")},
}


def _declare(method: Method, signature: Signature) -> None:
    names = signature.arguments.replace("Result", signature.form.output).split()
    for arguments in [names, [*names, "Options"]] if signature.takes_options else [names]:
        modes = ", ".join(_MODES.get(name, f"?{name}") for name in arguments)
        declare = builtin(f"{signature.name}({modes}) is semidet, draws")
        declare(_predicate(method, signature.form, arguments))


def _predicate(method: Method, form: Form, names: list[str]) -> Callable[..., bool]:
    def predicate(machine: InferenceMachine, *arguments: Term) -> bool:
        named = names
        if "lag" in method.options and names[-1] == "Options" and type(arguments[-1]) is Var:
            named = [*names[:3], "Lag", *names[3:-1]]  # an older form, of the same arity
        return _answer(machine, method, form, dict(zip(named, arguments, strict=True)))

    condition = ", given Evidence" if "Evidence" in names else ""
    doc = f"{form.doc}{condition}. Estimated by {method.name}"
    doc += "." if "Samples" in names else ", until the 95% interval is narrower than min_error."
    if method.help:
        doc += f" {method.help}"
    if "Options" in names:
        known = (*method.options, *_OUTPUT_OPTIONS)
        doc += f" Options: {', '.join(f'{name}/1' for name in known)}."
    predicate.__doc__ = doc
    return predicate


for _method in _METHODS:
    for _signature in _method.signatures():
        _declare(_method, _signature)
