"""Steps on arrays whose usual spelling is several times slower in WebAssembly."""

from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = Any

_FEWEST_TO_MULTIPLY = 4096
_GATHERS_BITS = np.uint64(0x0102040810204080)  # the low bit of each byte, into the top byte


def picked(array: Array, rows: Array) -> Array:
    """`array[rows]`, for rows that are known to be in range."""
    if array.itemsize == 8 and array.ndim == 1:
        return array[rows]
    return array.take(rows, axis=0, mode="wrap")


def packed(mask: Array) -> bytes:
    """A bit for each boolean, the first lowest."""
    if len(mask) < _FEWEST_TO_MULTIPLY or mask.dtype != bool or not mask.flags.c_contiguous:
        return np.packbits(mask, bitorder="little").tobytes()
    whole = len(mask) & -8
    products = mask[:whole].view(np.uint64) * _GATHERS_BITS
    return bytes(products.view(np.uint8)[7::8].tobytes()) + packed(mask[whole:])
