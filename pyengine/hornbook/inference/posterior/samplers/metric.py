"""The shape of a posterior, as a linear map under which it looks like white noise."""

from typing import Literal

import numpy as np

from ....circuits.tape.operations import Array

MOST_DENSE = 200  # coordinates; beyond that only their scales are learnt

Evidence = Literal["points", "slopes", "both"]


def power(matrix: Array, exponent: float) -> Array:
    sizes, axes = np.linalg.eigh(matrix)
    return (axes * np.maximum(sizes, sizes[-1] * 1e-16) ** exponent) @ axes.T


class Metric:
    """`root` is a square root of the covariance: a matrix, or a column for a diagonal one."""

    def __init__(self, root: Array) -> None:
        self.root = root
        self.is_dense = root.shape[1] > 1
        self._transposed = np.ascontiguousarray(root.T)

    @classmethod
    def unit(cls, size: int) -> "Metric":
        return cls(np.ones((size, 1)))

    def colour(self, noise: Array) -> Array:
        return self.root @ noise if self.is_dense else self.root * noise

    def whiten(self, offsets: Array) -> Array:
        return np.linalg.solve(self.root, offsets) if self.is_dense else offsets / self.root

    def pull(self, slopes: Array) -> Array:
        """A gradient, with respect to the white coordinates."""
        return self._transposed @ slopes if self.is_dense else self.root * slopes

    def log_volume(self) -> float:
        logs = np.linalg.slogdet(self.root)[1] if self.is_dense else np.log(abs(self.root)).sum()
        return float(logs)

    def times(self, root: Array) -> "Metric":
        """This metric, refined by one that was found in its white coordinates."""
        return Metric(self.colour(root) if root.shape[1] > 1 else self._scaled(root))

    def _scaled(self, scales: Array) -> Array:
        return self.root * (scales.T if self.is_dense else scales)

    def refitted(self, points: Array, slopes: Array, evidence: Evidence) -> tuple["Metric", float]:
        """A metric for these points, and the logarithm of the largest change of scale.

        For a Gaussian, the points' covariance and the inverse of their gradients' are the same,
        and the geometric mean of the two is exact however few or ill-placed the points are.
        Jumps hide from gradients, and the distance between modes swamps the points' covariance.
        """
        size, count = points.shape
        x = self.whiten(points - points.mean(1, keepdims=True))
        g = self.pull(slopes - slopes.mean(1, keepdims=True))
        own, implied = x.std(1, keepdims=True), 1 / g.std(1, keepdims=True)
        scales = {"points": own, "slopes": implied, "both": np.sqrt(own * implied)}[evidence]
        scales = np.where(np.isfinite(scales) & (scales > 0), scales, 1.0).clip(1e-6, 1e4)
        metric, change = self.times(scales), float(abs(np.log(scales)).max())
        if not 1 < size <= MOST_DENSE:
            return metric, change
        shrink = 1e-4 + (0.05 if evidence == "both" else 2) * size / count
        spread, stiffness = (
            a @ a.T / count + shrink * np.eye(size) for a in (x / scales, g * scales)
        )
        try:
            if evidence == "both":
                half, inverse = power(stiffness, 0.5), power(stiffness, -0.5)
                covariance = inverse @ power(half @ spread @ half, 0.5) @ inverse
            else:
                covariance = spread if evidence == "points" else np.linalg.inv(stiffness)
            sizes, axes = np.linalg.eigh(covariance)
        except np.linalg.LinAlgError:
            return metric, change
        if not sizes[0] > 0:
            return metric, change
        noise = np.sqrt(size / count)  # what chance alone would change
        change = max(change, float(abs(np.log(sizes)).max()) / 2 - noise)
        return metric.times(axes * np.sqrt(sizes)), change
