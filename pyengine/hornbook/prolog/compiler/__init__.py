"""Prolog to Python.

`normalise` turns clauses into `goals`. `procedure` emits a predicate's function, through `body`
for control, `steps` for single goals, and `matching` and `expressions` for terms, into a `source`
function. `scan` emits the functions of predicates that are held as data. The `linker` compiles
each on its first call, for the modes of that call:

    i   the argument is passed
    o   the argument is a fresh variable, so its value is returned
    _   the argument is a fresh variable that the caller never looks at
"""
