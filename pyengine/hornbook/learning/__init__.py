"""Learning probabilities and rules from examples."""
