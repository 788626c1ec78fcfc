"""`dt_solve`: the best plan, proved if it can be, and otherwise the best that a search finds."""

from contextlib import suppress
from random import Random
from typing import NamedTuple

from ...prolog.registry import builtin
from ...terms.errors import explained
from ...terms.term import NIL, Term, deref, is_compound, list_items, make_list
from ...terms.walk import copy
from ...worlds.diagrams.choices import TooLarge
from ...worlds.machine import WorldsMachine
from ..exact.grounding import is_outermost, show
from ..exact.wording import instance
from .problem import Plan, Problem, ground_problem
from .proving import proved_best

_SHARED_WORLDS, _FRESH_WORLDS = 1024, 4096
_FEW_WORLDS = 256  # for a search that could not afford more
_SHARE_OF_LIMIT = 5
_CUT_SHORT = "The search reached its limit while the plan was still improving."


class Solution(NamedTuple):
    value: float
    plan: Plan
    is_proved: bool
    interval: tuple[float, float] | None = None  # of a value that is sampled
    is_cut_short: bool = False


@builtin("dt_solve(-Strategy, -Value) is det", pure=True)
def dt_solve(machine: WorldsMachine) -> tuple[Term, float]:
    """Strategy lists the decisions, `? :: Atom`, to take for the highest expected Value of the
    `utility/2` facts. Each decision comes in a list of its own. The answer says whether the plan
    is proved best, or is only the best that a search found."""
    return dt_solve_with(machine, NIL)


@builtin("dt_solve(-Strategy, -Value, +Options) is det", pure=True)
def dt_solve_with(machine: WorldsMachine, options: Term) -> tuple[Term, float]:
    """As dt_solve/2. The option `budget(K)` allows at most K decisions."""
    problem = ground_problem(machine, _budget(machine, options))
    best = proved_best(problem)
    seed = 0 if best else machine.randomness.generator.getrandbits(64)
    solution = Solution(*best, is_proved=True) if best else _searched(problem, Random(seed))
    if is_outermost(machine):
        machine.report(_report(solution))
    variables = [problem.sets.variables[problem.decisions[i]] for i in sorted(solution.plan)]
    atoms = [make_list([copy(instance(variable).heads[0])]) for variable in variables]
    return make_list(atoms), solution.value


def _budget(machine: WorldsMachine, options: Term) -> int | None:
    budget = None
    for option in list_items(options):
        budget = deref(option[1]) if is_compound(option, "budget", 1) else None
        if type(budget) is not int or budget < 0:
            message = (
                "The one option of dt_solve/3 is budget(K), with a whole number of decisions from"
                f" 0 up, not {show(machine, option)}."
            )
            raise explained(("domain_error", "dt_solve_option", option), message)
    return budget


def _searched(problem: Problem, random: Random) -> Solution:
    from .circuit import CircuitJudge
    from .search import Search

    if problem.sets.cycle_width:
        return _sampled(problem, random)
    problem.sets.limit //= _SHARE_OF_LIMIT
    with suppress(TooLarge):
        judge = CircuitJudge(problem)
        if best := judge.best_of_all():
            return Solution(*best, is_proved=True)
        if judge.steps > problem.budget:
            search = Search(judge, random)
            return Solution(search.value, search.plan, False, None, search.is_cut_short)
    return _sampled(problem, random)


def _sampled(problem: Problem, random: Random) -> Solution:
    from .coverage import CoverageJudge, spreading_gates
    from .sampled import Gates, SampledJudge
    from .search import Judge, Search

    gates = Gates(problem)
    judge: Judge
    judge = shared = SampledJudge(problem, gates, _SHARED_WORLDS, random.getrandbits(64))
    if shared.steps < 10 * problem.budget:
        if spreading := spreading_gates(problem, gates.groups):
            judge = CoverageJudge(shared, spreading, random.getrandbits(64))
        elif shared.steps <= problem.budget:
            judge = SampledJudge(problem, gates, _FEW_WORLDS, random.getrandbits(64))
    search = Search(judge, random)
    # The worlds that a plan was chosen in flatter it.
    fresh = SampledJudge(problem, gates, _FRESH_WORLDS, random.getrandbits(64))
    [utilities] = fresh.utilities([search.plan])
    mean, margin = float(utilities.mean()), 1.96 * float(utilities.std(ddof=1)) / _FRESH_WORLDS**0.5
    return Solution(mean, search.plan, False, (mean - margin, mean + margin), search.is_cut_short)


def _report(solution: Solution) -> dict[str, object]:
    summary = "This plan is proved best, and its value is exact."
    if not solution.is_proved:
        summary = "This is the best plan found; it is not proved best. Its value is exact."
    if solution.interval:
        low, high = solution.interval
        summary = (
            "This is the best plan found; it is not proved best. Its value is from"
            f" {_FRESH_WORLDS:,} fresh samples, with a 95% interval from {low:.5g} to {high:.5g}."
        )
    return {
        "type": "decision",
        "summary": summary,
        "proved": solution.is_proved,
        "value": solution.value,
        "interval": solution.interval and list(solution.interval),
        "warnings": [_CUT_SHORT] if solution.is_cut_short else [],
    }
