"""Scores polynomials on a grid of test inputs without visiting the grid.

In a basis that is orthonormal over the grid, a mean squared difference across all the test inputs
is a squared distance between coordinates. A fit of degree d has only d + 1 of those.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.models.polynomial import PolynomialFits, fit_polynomials
from biasvariance.populations.curves import Curve, Sample
from biasvariance.streams import stream

TEST_INPUTS = 400
MAX_DEGREE = 30


class PolynomialGrid:
    """A curve on its test grid.

    `basis` is (degrees, inputs), with mean square 1; `truth` is the curve's coordinates; and
    `best_error[d]` is the least mean squared error that any polynomial of degree d can have.
    """

    def __init__(self, curve: Curve) -> None:
        self.curve = curve
        self.x = curve.midpoints(TEST_INPUTS)
        self.f = curve.f(self.x)
        best = self.fit(Sample(self.x[:, None], self.f[:, None]), MAX_DEGREE)
        self.basis: Floats = best.basis[..., 0] * np.sqrt(TEST_INPUTS)
        self.truth: Floats = best.weights[:, 0] / np.sqrt(TEST_INPUTS)
        self.best_error: Floats = best.rss[:, 0] / TEST_INPUTS
        # On a symmetric grid, x·pₖ = bₖ·pₖ₊₁ + bₖ₋₁·pₖ₋₁.
        rising = self.centred(self.x) * self.basis[:-1] * self.basis[1:]
        self._couplings = rising.mean(axis=1, keepdims=True)

    def centred(self, x: Floats) -> Floats:
        """Map the curve's domain to [−1, 1]."""
        low, high = self.curve.low, self.curve.high
        return (x - (low + high) / 2) * (2 / (high - low))

    def fit(self, sample: Sample, max_degree: int) -> PolynomialFits:
        return fit_polynomials(self.centred(sample.x), sample.y, max_degree, evenly_spread=True)

    def coordinates(self, fits: PolynomialFits) -> Iterator[Floats]:
        """Yield each degree's coordinates, of shape (degree + 1, sets)."""
        return fits.expand(np.ones((1, fits.weights.shape[1])), self._times_factor)

    def distance(self, coordinates: Floats) -> Floats:
        """Each fit's mean squared distance from the true curve."""
        gap = coordinates - self.truth[: len(coordinates), None]
        distance: Floats = (gap * gap).sum(axis=0) + self.best_error[len(coordinates) - 1]
        return distance

    def variance_times_n(self, degree: int, sigma: float) -> float:
        """The limit of n × the fits' variance. What the degree misses of f acts as more noise."""
        basis = self.basis[: degree + 1]
        missed = self.f - (self.truth[: degree + 1, None] * basis).sum(axis=0)
        return float(((sigma * sigma + missed * missed) * (basis * basis).sum(axis=0)).mean())

    def _times_factor(self, coordinates: Floats, root: Floats | float) -> Floats:
        size, sets = coordinates.shape
        product = np.zeros((size + 1, sets))
        np.multiply(self._couplings[:size], coordinates, out=product[1:])
        product[: size - 1] += self._couplings[: size - 1] * coordinates[1:]
        if np.ndim(root) or root:
            product[:size] -= root * coordinates
        return product


class Responses(NamedTuple):
    """Test responses for a block of sets. `beyond[d]` is the mean square that degree d misses."""

    coordinates: Floats
    beyond: Floats

    def mse(self, fits: Floats) -> Floats:
        """Each fit's mean squared error against its own responses."""
        gap = fits - self.coordinates[: len(fits)]
        gap *= gap
        mse: Floats = gap.sum(axis=0) + self.beyond[len(fits) - 1]
        return mse


class FreshResponses:
    """Draws a new noisy response at every test input, for one training set after another.

    Independent Gaussian noise stays so in any orthonormal basis, so it is drawn as coordinates.
    Of the part that no polynomial reaches, only the squared length matters: one direction holds
    what is left of the curve, and the others sum to a chi-squared variable.
    """

    def __init__(self, grid: PolynomialGrid, sigma: float, seed: int) -> None:
        self._truth = np.append(grid.truth, np.sqrt(grid.best_error[-1]))
        self._scale = sigma / np.sqrt(TEST_INPUTS)
        self._within = stream(seed, "fresh noise")
        self._outside = stream(seed, "fresh noise beyond polynomials")

    def draw(self, sets: int) -> Responses:
        size = len(self._truth)
        noise = self._within.standard_normal((sets, size))
        coordinates = np.ascontiguousarray((self._truth + self._scale * noise).T)
        squares = coordinates[1:] * coordinates[1:]
        squares[-1] += self._scale * self._scale * self._outside.chisquare(TEST_INPUTS - size, sets)
        return Responses(coordinates, np.cumsum(squares[::-1], axis=0)[::-1])


polynomial_grid = cache(PolynomialGrid)
