"""Answering probabilistic queries: by sampling here, and exactly in `exact`."""
