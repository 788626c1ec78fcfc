"""The probability distributions, each declared once for single values and for arrays.

`read` turns a term such as `gaussian(0,1)` into a declaration and its parameters. `single` then
draws and scores one value, and `batch` an array of them. `scores` inverts distribution functions.
Declarations and `single` do not import NumPy on loading.
"""

from . import continuous, counts, finite, positive, vectors  # noqa: F401 - importing declares them
from .declaration import DISTRIBUTIONS, Distribution, Support
from .reading import is_distribution, read

__all__ = ["DISTRIBUTIONS", "Distribution", "Support", "is_distribution", "read"]
