"""What a density may call, so that one formula serves floats, arrays and symbolic numbers.

A formula uses `+ - * /` and these functions, and never compares its numbers.
"""

from typing import Any, TypeAlias

# One number, an array with a number for each world, or a symbolic number.
Numbers: TypeAlias = Any


class Functions:
    """A kind of number supplies the primitives. The rest is made of them, and may be overridden."""

    def log(self, x: Numbers) -> Numbers:
        raise NotImplementedError

    def log1p(self, x: Numbers, /) -> Numbers:
        raise NotImplementedError

    def exp(self, x: Numbers, /) -> Numbers:
        raise NotImplementedError

    def sqrt(self, x: Numbers, /) -> Numbers:
        raise NotImplementedError

    def abs(self, x: Numbers, /) -> Numbers:
        raise NotImplementedError

    def log_gamma(self, x: Numbers) -> Numbers:
        raise NotImplementedError

    # Only distribution functions need the next six.

    def expm1(self, x: Numbers, /) -> Numbers:
        raise NotImplementedError

    def atan2(self, y: Numbers, x: Numbers, /) -> Numbers:
        raise NotImplementedError

    def log_normal_cdf(self, z: Numbers) -> Numbers:
        raise NotImplementedError

    def log_gamma_below(self, shape: Numbers, x: Numbers) -> Numbers:
        """The logarithm of the regularised lower incomplete gamma function."""
        raise NotImplementedError

    def log_gamma_above(self, shape: Numbers, x: Numbers) -> Numbers:
        """The logarithm of the regularised upper incomplete gamma function."""
        raise NotImplementedError

    def log_beta_below(self, a: Numbers, b: Numbers, x: Numbers) -> Numbers:
        """The logarithm of the regularised incomplete beta function."""
        raise NotImplementedError

    def log_beta_above(self, a: Numbers, b: Numbers, x: Numbers) -> Numbers:
        """The logarithm of its complement."""
        return self.log_beta_below(b, a, 1 - x)

    def times_log(self, factor: Numbers, x: Numbers) -> Numbers:
        """factor * log(x), and 0 where the factor is 0."""
        return factor * self.log(x)

    def times_log1p(self, factor: Numbers, x: Numbers) -> Numbers:
        """factor * log(1 + x), and 0 where the factor is 0."""
        return factor * self.log1p(x)

    def softplus(self, x: Numbers) -> Numbers:
        """log(1 + exp(x)), without overflow."""
        size = self.abs(x)
        return 0.5 * (x + size) + self.log1p(self.exp(-size))

    def log_beta(self, a: Numbers, b: Numbers) -> Numbers:
        return self.log_gamma(a) + self.log_gamma(b) - self.log_gamma(a + b)

    def log_choose(self, n: Numbers, k: Numbers) -> Numbers:
        return self.log_gamma(n + 1) - self.log_gamma(k + 1) - self.log_gamma(n - k + 1)

    def total(self, numbers: list[Numbers]) -> Numbers:
        return sum(numbers[1:], numbers[0]) if numbers else 0.0

    def _dot(self, these: list[Numbers], those: list[Numbers]) -> Numbers:
        return self.total([a * b for a, b in zip(these, those, strict=False)])

    def cholesky(self, covariance: list[list[Numbers]]) -> list[list[Numbers]]:
        """The rows of the lower factor, each up to its diagonal."""
        factor: list[list[Numbers]] = []
        for given in covariance:
            row: list[Numbers] = []
            for cell, above in zip(given, factor, strict=False):
                row.append((cell - self._dot(row, above)) / above[-1])
            row.append(self.sqrt(given[len(row)] - self._dot(row, row)))
            factor.append(row)
        return factor

    def whitened(
        self, covariance: list[list[Numbers]], residuals: list[Numbers]
    ) -> tuple[Numbers, Numbers]:
        """The squared Mahalanobis length of the residuals, and half the log determinant."""
        factor = self.cholesky(covariance)
        noise: list[Numbers] = []
        for row, residual in zip(factor, residuals, strict=True):
            noise.append((residual - self._dot(row, noise)) / row[-1])
        return self._dot(noise, noise), self.total([self.log(row[-1]) for row in factor])
