"""Linear constraints over the reals, for `{}/1`."""
