"""Python beside Prolog: the API, values that cross over, and Python cells."""
