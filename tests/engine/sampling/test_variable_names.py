from hornbook.model.rules import variable_key
from hornbook.prolog.machine import Machine
from hornbook.terms.term import String, make_list, new_var
from hornbook.terms.unify import bind, mark, undo
from hornbook.worlds.single.names import name_of


def test_a_remembered_key_is_named_anew_when_a_variable_in_it_changes():
    machine, var = Machine(), new_var()
    history = make_list([("step", var), 1.0, String("a")])
    longer = ("next", history)
    for value in (1, 1.0, ("f", "x"), 1):
        start = mark()
        bind(var, value)
        for key in (make_list([history]), make_list([longer, var, history])):
            assert name_of(machine, 3, key) == variable_key(machine, 3, key)
        undo(start)
