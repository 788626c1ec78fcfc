"""Seeded chunks of samples, and the workers that may run them."""
