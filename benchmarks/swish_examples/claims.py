"""What an answer claims about a model, in a form that samples from another system can test."""

import re
from collections import Counter
from typing import NamedTuple

from hornbook.notebook.display.stream import Item
from hornbook.terms.errors import PrologError
from hornbook.terms.reader import names_of, read_term
from hornbook.terms.term import Term, is_compound, list_items, operands
from hornbook.terms.writer import format_term

_WIDTH_OF_INTERVAL = 2 * 1.96  # in standard errors
_SAMPLERS = {
    "forward sampling": "mc_sample_arg",
    "rejection sampling": "mc_rejection_sample_arg",
    "likelihood weighting": "mc_lw_sample_arg",
    "Metropolis-Hastings": "mc_mh_sample_arg",
    "Gibbs sampling": "mc_gibbs_sample_arg",
}
_SAMPLED_ARGUMENT = re.compile(r"mc_(\w+_)?sample_arg(_first|_raw)?")


class Question(NamedTuple):
    """Draw worlds where `evidence` holds, and in each collect `argument` from `query`'s answers."""

    query: str
    evidence: str | None
    argument: str = "true"
    all_answers: bool = False


class Number(NamedTuple):
    """A probability, or a mean if `is_mean`. An exact one has no error."""

    question: Question
    value: float
    error: float
    is_mean: bool = False


class Distribution(NamedTuple):
    """The weight of each list of answers, from a sample worth `size` independent draws."""

    question: Question
    weights: Counter[tuple[str, ...]]
    size: float


Claim = Number | Distribution


def claims_in(query: str, answer: Item) -> list[Claim]:
    claims: list[Claim] = []
    for report in answer["reports"]:
        if report["type"] not in ("probability", "estimate"):
            continue
        evidence = report.get("evidence")
        question = Question(report["query"], None if evidence == "true" else evidence)
        quantity = report.get("quantity", "probability")
        if quantity != "probability":
            question = question._replace(argument=report.get("argument") or "true")
        if quantity == "samples":
            size = report.get("effectiveSamples") or report["samples"]
            claims += _distributions(query, answer, question, size)
        elif report["value"] is not None:
            low, high = report.get("interval") or (0, 0)
            error = (high - low) / _WIDTH_OF_INTERVAL
            claims.append(Number(question, report["value"], error, quantity == "expectation"))
    return claims


def sampling_goal(answer: Item) -> str | None:
    """A goal that draws the answer's last sample again, for a query that only shows its chart."""
    drawn = [report for report in answer["reports"] if report.get("quantity") == "samples"]
    if not drawn or drawn[-1]["method"] not in _SAMPLERS:
        return None
    report = drawn[-1]
    goals = [f"once(({report['query']}))", *filter(None, [report.get("evidence")])]
    arguments = ", ".join(f"({part})" for part in [*goals, report["samples"], report["argument"]])
    return f"{_SAMPLERS[report['method']]}({arguments}, Drawn)"


def _distributions(query: str, answer: Item, question: Question, size: float) -> list[Claim]:
    """The samples, if the query has just one goal that draws any and shows what it drew."""
    try:
        parsed = read_term(query)
    except PrologError:  # it needs the program's operators
        return []
    goals = [g for g in operands(parsed.term, ",") if type(g) is tuple]
    goals = [goal for goal in goals if _SAMPLED_ARGUMENT.fullmatch(goal[0])]
    drawn = [report for report in answer["reports"] if report.get("quantity") == "samples"]
    if len(goals) != 1 or len(drawn) != 1:
        return []
    name, names = goals[0][0], names_of(parsed)
    # The page is sent only the start of a long list, with a way to get the whole.
    shown = {b["name"]: b["text"] for b in answer["bindings"] if "whole" not in b}
    results = [shown.get(names.get(arg, "")) for arg in goals[0][-2:] if type(arg) is not tuple]
    text = next((text for text in reversed(results) if text and text.startswith("[")), None)
    if text is None:
        return []
    all_answers = name.endswith("arg") and not name.startswith(("mc_lw", "mc_particle"))
    weights: Counter[tuple[str, ...]] = Counter()
    for item in list_items(read_term(text).term):
        is_pair = is_compound(item, "-", 2) and not name.endswith("raw")
        value, weight = item[1:] if is_pair else (item, 1)
        failed = type(value) is str and value == "failure"
        weights[texts(list_items(value) if all_answers else [] if failed else [value])] += weight
    return [Distribution(question._replace(all_answers=all_answers), weights, size)]


def texts(answers: list[Term]) -> tuple[str, ...]:
    """One world's answers as text, with all variables alike."""
    written = [format_term(answer, quoted=True, numbervars=False) for answer in answers]
    return tuple(re.sub(r"\b_G\d+|'\$VAR'\(\d+\)", "_", text) for text in written)


def stated_result(program: str, query: str) -> str | None:
    """The number in the `% expected result` comment that follows a query, if there is one."""
    comments = r"[ \t]*(?:%.*)?\n(?:[ \t]*%.*\n)*?"
    stated = r"[ \t]*%\s*expected result:?\s+(\d+\.?\d*(?:e-?\d+)?)\.?\s*$"
    found = re.search(r"\?-\s*" + re.escape(query) + comments + stated, program, re.I | re.M)
    return found[1] if found else None
