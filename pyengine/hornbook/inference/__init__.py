"""Answering probabilistic queries. A sampling query goes through these folders in order:

`predicates.py`, `methods/`, `drivers/`, `parallel/`, `proposals/`, `populations/`, `estimates/`.
"""
