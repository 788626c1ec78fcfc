"""Worlds drawn from a fit, and queries run in them."""
