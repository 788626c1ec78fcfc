"""Sets of worlds as decision diagrams, for exact inference.

A diagram's size depends on the order of its variables, and a good order needs the whole ground
query. So the solver's sets are formulas (`formulas`, `choices`), which cost nothing to combine.
`compiler` then turns the few that matter into diagrams: `cycles` solves recursive equations,
`ordering` proposes orders, and `sweep` builds a `diagram` under each until one is done.
"""
