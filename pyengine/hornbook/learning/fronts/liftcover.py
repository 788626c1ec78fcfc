"""Asking a learnt program about the atoms of a model, as liftcover offers it."""

from typing import TYPE_CHECKING

from ...prolog.registry import builtin
from ...terms.errors import explained
from ...terms.term import Term, indicator, make_list
from ...terms.walk import is_ground, variant_key
from ...terms.writer import format_term
from .. import supervised
from ..keyed import all_solutions, keyed_body, with_key
from .cplint import given_program, input_program

if TYPE_CHECKING:
    from ..machine import LearningMachine


@builtin("'$input_program'(-Program) is det, looks")
def program(machine: "LearningMachine") -> Term:
    return make_list(input_program(machine))


def _proofs(machine: "LearningMachine", atom: Term, program: list[Term]) -> list[Term]:
    """An instance of the atom, a probability and a body, for each grounding of each clause."""
    if type(atom) is not tuple:
        message = f"The first argument names the model, as in {format_term(atom)}(Model)."
        raise explained(("type_error", "compound", atom), message)
    found: list[Term] = []
    for clause in given_program(program):
        body = keyed_body(machine, clause.body, atom[1])
        chances = [chance.value for chance in clause.chances] or [1.0]
        for head, chance in zip(clause.heads, chances, strict=True):
            goal = (",", ("=", with_key(head, atom[1]), atom), body)
            if indicator(goal[1][1]) == indicator(atom):
                proofs = all_solutions(machine, ("", atom, chance, body), goal)
                found += {variant_key(proof): proof for proof in proofs}.values()
    return found


@builtin("'$lifted_answers'(+Atom:callable, +Program:list, -Pairs) is det, changes")
def answers(machine: "LearningMachine", atom: Term, program: list[Term]) -> Term:
    (atom,) = all_solutions(machine, atom, "true")
    atoms = [atom]
    if type(atom) is not tuple or not is_ground(atom):
        proved = [proof[1] for proof in _proofs(machine, atom, program) if is_ground(proof[1])]
        atoms = list({variant_key(each): each for each in proved}.values())
    predicted = supervised.predict(machine, given_program(program), atoms).tolist()
    return make_list([("-", *pair) for pair in zip(atoms, predicted, strict=True)])


@builtin("explain_lift(+Atom:callable, +Program:list, -Explanation) is det, changes")
def explain(machine: "LearningMachine", atom: Term, program: list[Term]) -> Term:
    """Explanation holds `Probability-Body` for each grounding of a clause that gives Atom."""
    return make_list([("-", *proof[2:]) for proof in _proofs(machine, atom, program)])
