"""Straight-line NumPy, with a batch axis and a backward pass. Nothing here knows of Prolog.

A `circuit` is made of `layers`, by `elimination` on tables in an order from `orders`, or by
`layering` a graph of sums and products. `derivations` lists its greatest terms.
"""
