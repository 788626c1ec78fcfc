"""Batches that are resampled again and again, at a cost that does not grow with their past."""
