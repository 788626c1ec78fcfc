"""Rows of sampled worlds, run one by one or in a batch, behind one interface."""
