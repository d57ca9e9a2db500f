"""Responses at one fixed input whose noise is skewed, contaminated by outliers, or both."""

import math
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.streams import stream

CENTRE = 3.0
WIDTH = 1.5  # The spread of the ordinary responses before they are skewed.
OUTLIER_WIDTH = 0.7


def _normal_below(z: float) -> float:
    return math.erfc(-z / math.sqrt(2)) / 2


class Lopsided(NamedTuple):
    """Y = CENTRE + WIDTH·(exp(skew·Z) − 1)/skew for a standard normal Z, except that a share
    `outliers` of the responses is normal about CENTRE + `distance` instead."""

    skew: float
    outliers: float
    distance: float

    def draw(self, seed: int, purpose: str, *shape: int) -> Floats:
        z = stream(seed, f"{purpose} noise").standard_normal(shape)
        responses: Floats = np.expm1(self.skew * z) * (WIDTH / self.skew) + CENTRE
        if self.outliers:
            wild = stream(seed, f"{purpose} outliers").random(shape) < self.outliers
            responses[wild] = CENTRE + self.distance + OUTLIER_WIDTH * z[wild]
        return responses

    @property
    def mean(self) -> float:
        return CENTRE + self._mixed(self._shift, self.distance)

    @property
    def variance(self) -> float:
        square = self.skew * self.skew
        ordinary = WIDTH * WIDTH * math.exp(square) * math.expm1(square) / square
        between = self.outliers * (1 - self.outliers) * (self.distance - self._shift) ** 2
        return self._mixed(ordinary, OUTLIER_WIDTH * OUTLIER_WIDTH) + between

    @property
    def median(self) -> float:
        low, high = CENTRE - 1, CENTRE + self.distance + 1
        while low < (middle := (low + high) / 2) < high:
            low, high = (middle, high) if self.below(middle) < 0.5 else (low, middle)
        return middle

    def below(self, value: float) -> float:
        """P(Y ≤ value)."""
        return self._mixed(*map(_normal_below, self._scores(value)))

    def mean_distance(self, value: float) -> float:
        """E|Y − value|, which is E[Y − value] plus twice the expected shortfall below it."""
        z, wild = self._scores(value)
        gap, skew = value - CENTRE, self.skew
        tilted = math.exp(skew * skew / 2) * _normal_below(z - skew)
        ordinary = gap * _normal_below(z) - WIDTH / skew * (tilted - _normal_below(z))
        density = math.exp(-wild * wild / 2) / math.sqrt(2 * math.pi)
        outlying = OUTLIER_WIDTH * (wild * _normal_below(wild) + density)
        return self.mean - value + 2 * self._mixed(ordinary, outlying)

    @property
    def _shift(self) -> float:
        return WIDTH * math.expm1(self.skew * self.skew / 2) / self.skew

    def _mixed(self, ordinary: float, outlying: float) -> float:
        return (1 - self.outliers) * ordinary + self.outliers * outlying

    def _scores(self, value: float) -> tuple[float, float]:
        """The Z at which an ordinary response, and an outlier, would equal `value`."""
        growth = (value - CENTRE) * self.skew / WIDTH
        ordinary = math.log1p(growth) / self.skew if growth > -1 else -math.inf
        return ordinary, (value - CENTRE - self.distance) / OUTLIER_WIDTH
