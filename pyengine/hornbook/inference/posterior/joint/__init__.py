"""The log density of the unknown numbers given the evidence, on unbounded coordinates."""
