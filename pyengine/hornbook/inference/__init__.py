"""Answering probabilistic queries. A sampling query goes through these folders in order:

`predicates.py`, `methods/`, `drivers/`, `parallel/`, `proposals/`, `kernels/`, `populations/` and
`estimates/`. `automatic.py` is the way in for a caller that names no method.
"""
