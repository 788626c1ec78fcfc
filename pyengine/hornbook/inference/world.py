"""The former home of `worlds.single`."""

from ..worlds.single import choices
from ..worlds.single.drawing import numpy_generator
from ..worlds.single.world import Values, World

__all__ = ["Values", "World", "choices", "numpy_generator"]
