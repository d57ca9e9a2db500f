"""Several correlated inputs, like gauges that each misread one quantity: Y = f(their mean) + ε.

The mean and the response are a `CurvePopulation`'s own draws, so only the inputs differ from it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.populations.curves import CurvePopulation
from biasvariance.streams import stream

GAUGES = 5
SPREAD = 0.4  # The width of a gauge's uniform error, as a share of the curve's domain.


class GaugePopulation(NamedTuple):
    base: CurvePopulation

    @property
    def sigma(self) -> float:
        return self.base.sigma

    def samples(self, seed: int, n: int, sets: int, block: int) -> Iterator[tuple[Floats, Floats]]:
        """Yield x, (n, gauges, size), and y, (n, size). More points or sets extend the draws."""
        done = 0
        for mean, y in self.base.samples(seed, n, sets, block):
            places = range(done, done + y.shape[1])
            shares = [stream(seed, "gauge errors", place).random((n, GAUGES)) for place in places]
            yield self._readings(mean, np.stack(shares, axis=-1)), y
            done += y.shape[1]

    def test_points(self, count: int) -> tuple[Floats, Floats]:
        """Readings whose means are evenly spaced, the same for every seed, and f at them."""
        mean, truth = self.base.test_points(count)
        return self._readings(mean, stream(0, "gauge test errors").random((count, GAUGES))), truth

    def _readings(self, mean: Floats, shares: Floats) -> Floats:
        errors = shares - shares.sum(axis=1, keepdims=True) / GAUGES
        curve = self.base.curve
        readings: Floats = mean[:, None] + SPREAD * (curve.high - curve.low) * errors
        return readings
