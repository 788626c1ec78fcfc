"""Posteriors: the engine chooses a method, runs it until it is accurate, and reports on it.

`joint/` turns traced evidence into a log density, `samplers/` draws from that, `worlds.py` runs a
query in the worlds so drawn, and `routes.py` chooses between all this and the other methods.
"""
