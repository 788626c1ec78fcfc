"""Arithmetic on unknown numbers, recorded once and then run on arrays.

`nodes` records it, a number at a time. `gathering` groups the nodes of one shape, such as one from
each row of a table, and `gradient` runs those groups forward and backward as NumPy calls.
"""
