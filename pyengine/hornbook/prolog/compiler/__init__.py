"""Prolog to Python. docs/compiler.md tells the whole way.

    clause --normalise--> goal form --lowering/--> instruction form --code/--> Python

The `linker` compiles a predicate on its first call, for the modes of that call:

    i   the argument is passed
    o   the argument is a fresh variable, so its value is returned
    _   the argument is a fresh variable that the caller never looks at
"""
