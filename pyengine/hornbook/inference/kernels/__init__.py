"""One step of many Markov chains, apart from the drivers that repeat it."""
