"""From the answers of worlds to an estimate, its error and its report."""
