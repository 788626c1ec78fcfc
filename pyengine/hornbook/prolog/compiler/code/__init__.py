"""The instruction form, the passes over it, and the printer that makes it a Python function."""
