"""The former home of `Name`."""

from ..naming import Name

__all__ = ["Name"]
