"""The values that a query's `parameters/1` is given."""

from collections.abc import Mapping
from typing import NamedTuple

from ..terms.term import Var


class Form(NamedTuple):
    variables: Mapping[str, Var]  # the query's own, by name
    values: Mapping[str, str]  # as they were typed, by variable name
