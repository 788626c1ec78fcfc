"""The former home of `populations.one_by_one`."""

from .populations.one_by_one import SingleWorlds

__all__ = ["SingleWorlds"]
