"""Two correlated inputs: Y = effect·X₁ + X₂ + bend·(X₁² − 1) + ε."""

import math
from typing import NamedTuple

from biasvariance.arrays import Floats


class Pair(NamedTuple):
    x1: Floats
    x2: Floats
    y: Floats


class CorrelatedPair(NamedTuple):
    """The inputs are standard normal. The bend is uncorrelated with both, so `effect` is both the
    average slope in X₁ and the coefficient of the best plane."""

    correlation: float
    effect: float
    bend: float
    sigma: float

    def pair(self, normals: Floats) -> Pair:
        """Turn three arrays of independent standard normals into points."""
        x1, apart, noise = normals
        x2 = self.correlation * x1 + math.sqrt(self._unshared) * apart
        y = self.effect * x1 + x2 + self.sigma * noise
        if self.bend:
            y += self.bend * (x1 * x1 - 1)
        return Pair(x1, x2, y)

    def expected_coefficient(self, inputs: int) -> float:
        """Left out, X₂ lends X₁ the part of its effect that goes with X₁."""
        return self.effect + (self.correlation if inputs == 1 else 0)

    def coefficient_deviation(self, inputs: int, n: int) -> float:
        """The standard deviation of X₁'s coefficient over training sets, if there is no bend."""
        own = self._unshared if inputs == 2 else 1
        return math.sqrt(self._unexplained(inputs) / (own * (n - inputs - 2)))

    def test_mse(self, inputs: int, n: int) -> float:
        """The linear model's expected test error, if there is no bend."""
        return self._unexplained(inputs) * (1 + 1 / n) * (n - 2) / (n - inputs - 2)

    @property
    def _unshared(self) -> float:
        return 1 - self.correlation * self.correlation

    def _unexplained(self, inputs: int) -> float:
        if self.bend:
            return math.nan
        return self.sigma * self.sigma + (self._unshared if inputs == 1 else 0)
