"""Terms: their representation, unification, ordering, reading and writing."""
