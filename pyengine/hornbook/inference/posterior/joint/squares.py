"""A linear regression's rows, reduced to one for each unknown.

A sum of squared linear residuals is unchanged by rotating them, and the QR decomposition rotates
all but a few to 0. The density then costs the same for any number of rows.
"""

import numpy as np

from ....circuits.tape.nodes import Node, Number, Tape

_MOST_TERMS = 150


def rotated(tape: Tape, values: list[float], means: list[Node]) -> list[Number] | None:
    """Fewer residuals with the same sum of squares; None if they would not be many fewer."""
    columns: dict[Node, int] = {}
    most = min(_MOST_TERMS, len(means) // 2 - 1)
    rows: list[int] = []
    cells: list[int] = []
    factors: list[float] = []
    for row, mean in enumerate(means):
        parts = mean.parts if mean.factors else (mean,)
        cells += [columns.setdefault(part, len(columns)) for part in parts]
        rows += [row] * len(parts)
        factors += mean.factors or (1.0,)
        if len(columns) > most:
            return None
    matrix = np.zeros((len(means), len(columns) + 1))
    matrix[rows, cells] = factors
    matrix[:, -1] = np.array([mean.constant for mean in means]) - values
    return [
        tape.sum_of(constant, dict(zip(columns, row_factors, strict=True)))
        for *row_factors, constant in np.asarray(np.linalg.qr(matrix, mode="r")).tolist()
    ]
