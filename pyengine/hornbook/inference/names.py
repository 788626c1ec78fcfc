"""The former home of `worlds.single.names`."""

from ..worlds.single.names import Name, name_of, parts_of

__all__ = ["Name", "name_of", "parts_of"]
