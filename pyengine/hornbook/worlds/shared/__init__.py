"""The strategy for sets that cost the same however many worlds they hold, as formulas do.

Each pure subgoal is solved once, for all worlds, and remembered.
"""
