"""Predicates for exploring a model: forms, what-if tables and drawings."""
