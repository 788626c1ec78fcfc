"""Every probabilistic notation, reduced to ordinary clauses that end in one of two primitives."""
