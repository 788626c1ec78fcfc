"""Predicates written in Python, a topic a file. The registry imports each by itself."""
