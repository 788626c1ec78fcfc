"""Sets of worlds in which drawn numbers stay symbolic.

Solving the evidence over them gives a formula. An observed value, a discrete choice and a
comparison of unknown numbers are each an outcome of a variable, with a weight on the tape.
"""
