"""The predicates of ISO core, which a program may not redefine. It may redefine any other."""

# A cut inside one of these, outside a condition, cuts the clause.
CONTROL_CONSTRUCTS = frozenset({(",", 2), (";", 2), ("|", 2), ("->", 2), ("*->", 2)})

_BY_ARITY = (
    "! true fail false halt nl repeat flush_output",
    """call \\+ once throw halt var nonvar atom number integer float atomic compound callable ground
    asserta assertz retract retractall abolish write writeq write_canonical nl put_char get_char
    peek_char read close current_input current_output set_input set_output current_predicate
    dynamic discontiguous initialization acyclic_term flush_output""",
    """call = \\= == \\== @< @> @=< @>= =.. is < > =< >= =:= =\\= : copy_term clause atom_length
    atom_chars atom_codes char_code number_chars number_codes write writeq write_term read_term
    sort keysort length term_variables unify_with_occurs_check subsumes_term set_prolog_flag
    current_prolog_flag phrase""",
    "call catch findall bagof setof functor arg compare atom_concat op current_op open phrase",
    "call open",
    "call sub_atom",
    "call",
    "call",
    "call",
)

_PROTECTED = CONTROL_CONSTRUCTS | {
    (name, arity) for arity, names in enumerate(_BY_ARITY) for name in names.split()
}


def is_protected(key: tuple[str, int]) -> bool:
    return key in _PROTECTED
