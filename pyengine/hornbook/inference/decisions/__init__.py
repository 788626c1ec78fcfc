"""The decisions with the highest expected utility.

A `problem` is grounded once. `proving` finds the best plan for certain where it can. Otherwise
`search` improves a plan step by step, on a `circuit`, on `sampled` worlds, or by `coverage`.
"""
