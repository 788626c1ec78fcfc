"""The former home of `worlds.single`."""

from ..worlds.single import choices
from ..worlds.single.drawing import numpy_generator
from ..worlds.single.world import Pull, Values, World

__all__ = ["Pull", "Values", "World", "choices", "numpy_generator"]
