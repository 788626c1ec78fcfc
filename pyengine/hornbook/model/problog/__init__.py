"""ProbLog's meaning, for a file that is ProbLog's, where that differs from Prolog's."""
