"""Plain Prolog, compiled to Python."""
