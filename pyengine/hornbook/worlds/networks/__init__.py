"""Finding the Bayesian network in a ground formula, so that it can be summed on tables.

`proofs` reads the gates as rules, and `groups` finds the atoms that are one variable. `nodes`
makes each group's table, `network` puts them together, and `tabulation` applies evidence.
"""
