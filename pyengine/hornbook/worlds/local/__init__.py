"""The strategy for sampled worlds: a goal is solved only in the worlds that call it.

It relies on sets that are masks, with `&`, `|` and `~`.
"""
