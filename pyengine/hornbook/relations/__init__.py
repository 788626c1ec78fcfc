"""Facts as columns of integers, and joins over them: one step for every binding at once."""
