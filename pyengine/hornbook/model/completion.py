"""What is done to a model once all its clauses are known."""

from ..prolog.clauses import Clause, Predicate, TablePlan
from ..prolog.database import make_clause
from ..terms.term import Term, indicator, is_compound, most_general
from .analysis import analysis_of
from .depth import bound_depth
from .grammars import choose_among_rules
from .machine import ModelMachine
from .notation import denial, denied_name


def complete(machine: ModelMachine) -> None:
    model = machine.model
    _apply_negated_heads(machine)
    if machine.switches.has_grammar:
        choose_among_rules(machine)
    if model.rules or model.members or model.is_problog or ("values", 2) in machine.predicates:
        if model.is_set("depth_bound"):
            bound_depth(machine, [predicate.key for predicate in _model_predicates(machine)])
        _plan_tables(machine)


def _plan_tables(machine: ModelMachine) -> None:
    """Guard the cycles in which a call may meet itself, and tell each table what it must keep."""
    analysis = analysis_of(machine)
    every = machine.model.is_all_tabled
    cycles = {
        member: cycle[0].key
        for cycle in analysis.cycles_to_table(_model_predicates(machine), every)
        for member in cycle
        if member.module is None and not member.is_declared_tabled
    }
    plans = {}
    for predicate in machine.predicates.values():
        if predicate in cycles or predicate.is_declared_tabled:
            traits = analysis.of_predicate(predicate)
            plans[predicate.key] = TablePlan(cycles.get(predicate), traits.counts, traits.switches)
    for key, plan in plans.items():
        predicate = machine.database.redefine(key)
        predicate.tabled, predicate.table_plan = True, plan
    machine.analysis = analysis.after_tabling()


def _model_predicates(machine: ModelMachine) -> list[Predicate]:
    """Those of the LPAD sections and the random ones; with no section, all that these call."""
    model, analysis = machine.model, analysis_of(machine)
    defined = list(machine.predicates.values())
    if model.is_all_tabled:
        return defined
    found = [p for p in defined if p.key in model.members or analysis.of_predicate(p).chooses]
    return found if model.members else [p for p in analysis.reach_of(found) if p.module is None]


def _apply_negated_heads(machine: ModelMachine) -> None:
    """An atom holds if a clause gives it and no clause with a negated head takes it away."""
    for name, arity in list(machine.predicates):
        denied = denied_name(name)
        if denied is None:
            continue
        predicate = machine.predicates.get((denied, arity))
        clauses = []
        for clause in predicate.clauses if predicate else ():
            test = ("\\+", denial(clause.head))
            has_test = is_compound(clause.body, ",", 2) and _tests_denial(clause.body[2], name)
            body = clause.body if has_test else (",", clause.body, test)
            clauses.append(make_clause((":-", clause.head, body), clause.origin))
        machine.database.replace((denied, arity), clauses or [_never(denied, arity)])


def _tests_denial(goal: Term, name: str) -> bool:
    return is_compound(goal, "\\+", 1) and indicator(goal[1])[0] == name


def _never(name: str, arity: int) -> Clause:
    return make_clause((":-", most_general(name, arity), "fail"))
