"""Runs the goal form as it stands, and notes what it meets. See `profile` for when."""
