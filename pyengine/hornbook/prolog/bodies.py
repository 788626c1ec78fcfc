"""Looking inside clause bodies, by what the mode lines say of goal arguments."""

from collections.abc import Callable, Container, Iterator
from functools import cache

from ..terms.term import (
    Term,
    Var,
    conjunction,
    deref,
    extended,
    indicator,
    is_compound,
    new_var,
    operands,
    split_list,
)
from .catalogue import declaration_of, predicates_with
from .core import CONTROL_CONSTRUCTS
from .modes import ANY_NUMBER, Argument, Declaration, Effect, Key


def goal_positions(goal: Term) -> tuple[int, ...]:
    """Which arguments of a call to a builtin or a library are goals, called as they stand."""
    declaration = declaration_of(indicator(goal)) if type(goal) is tuple else None
    return declaration.goal_positions if declaration else ()


def joined(goals: list[Term]) -> Term:
    """One flat conjunction of goals that may be conjunctions."""
    return conjunction([part for goal in goals for part in operands(goal, ",")])


def map_goals(body: Term, change: Callable[[Term], Term], own: Container[Key] = ()) -> Term:
    """The body with each goal changed, the inner ones first.

    `own` holds the predicates that the program defines, whose arguments are not looked into.
    What is untouched stays the same object, by which the reader finds its place.
    """
    old = operands(body, ",")
    new = []
    for goal in old:
        if indicator(goal) not in own and (positions := goal_positions(goal)):
            parts = list(goal)
            for position in positions:
                parts[position] = map_goals(goal[position], change, own)
            if any(parts[position] is not goal[position] for position in positions):
                goal = tuple(parts)
        new.append(change(goal) if type(goal) is tuple or type(goal) is str else goal)
    return body if all(a is b for a, b in zip(old, new, strict=True)) else joined(new)


def conjuncts_and_branches(body: Term) -> Iterator[Term]:
    """The goals of a body that only `,`, `;` and `->` enclose, from left to right."""
    pending = [body]
    while pending:
        goal = deref(pending.pop())
        if type(goal) is tuple and indicator(goal) in CONTROL_CONSTRUCTS:
            pending += (goal[2], goal[1])
        else:
            yield goal


def has_cut(body: Term) -> bool:
    return any(type(goal) is str and goal == "!" for goal in conjuncts_and_branches(body))


@cache
def _names_with(effect: Effect) -> frozenset[str]:
    return frozenset(name for name, _ in predicates_with(effect))


def mentioned(term: Term, effect: Effect) -> set[Key]:
    """The predicates with an effect that a term may call, as it is or as a closure."""
    names, seen = _names_with(effect), set()
    found: set[Key] = set()
    parts = [term]
    for part in parts:  # `subterms` written out, as every rule that is loaded comes here
        if type(part) is tuple:
            parts += part
            if part[0] in names:
                known, name, arity = predicates_with(effect), part[0], len(part) - 1
                is_closure = arity == 1 and (name, arity) not in known
                found |= {(name, arity + is_closure)} & known
        elif type(part) is Var and part.ref is not None and part not in seen:
            seen.add(part)
            parts.append(part.ref)
    return found


def called_goals(goal: Term, declaration: Declaration) -> Iterator[tuple[Term, Argument]]:
    """The goals that a call may run for its arguments. A variable is one that is not known."""
    for position, argument in enumerate(declaration.arguments, 1):
        if not argument.is_goal:
            continue
        if goal[0] == ">>":
            yield _lambda_body(goal), argument
        elif goal[0] in ("call", "/"):
            yield _applied(goal[position], goal[position + 1 :]), argument
        elif argument.further == ANY_NUMBER:
            yield new_var(), argument
        else:
            further = tuple([new_var() for _ in range(argument.further)])
            yield _applied(goal[position], further), argument


def _applied(closure: Term, arguments: tuple[Term, ...]) -> Term:
    closure = deref(closure)
    if is_compound(closure, ":", 2):
        return (":", closure[1], _applied(closure[2], arguments))
    return extended(closure, arguments) if type(closure) in (str, tuple) else closure


def _lambda_body(call: Term) -> Term:
    parameters = deref(call[1])
    if is_compound(parameters, "/", 2):
        parameters = parameters[2]
    named, tail = split_list(parameters)
    return tail if type(tail) is Var else _applied(call[2], call[3 + len(named) :])
