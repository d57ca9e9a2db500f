"""The variance ρv + (1 − ρ)v/M of an average of M models, from their v and ρ."""

from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.evaluation.jackknife import BatchSums, Estimate

NEGLIGIBLE = 1e-12  # A variance below this has no correlation worth the name.


class Members(NamedTuple):
    """One member's variance v, and the covariance ρv of two, averaged over the test inputs."""

    variance: Estimate
    covariance: Estimate

    @property
    def correlation(self) -> Estimate:
        variance = self.variance.versions
        return Estimate(
            self.covariance.versions / np.where(variance > NEGLIGIBLE, variance, np.nan)
        )

    def variance_of_average(self, sizes: Floats) -> Floats:
        shared = self.covariance.value
        return shared + (self.variance.value - shared) / sizes


class MemberMoments:
    """Measures v on every member, and ρv on the pairs (1, 2), (3, 4) and so on.

    All the pairs together would restate the ensemble's own variance. These few predict it.
    """

    def __init__(self, truth: Floats, sets: int) -> None:
        self._truth = truth[:, None]
        self._gaps, self._products = BatchSums(sets), BatchSums(sets)

    def add(self, members: Floats) -> None:
        """Take a block of predictions, (an even number of members, m, sets)."""
        gaps = np.subtract(members, self._truth, order="C")
        self._gaps.add(gaps.mean(axis=0))
        products = (gaps * gaps, gaps[::2] * gaps[1::2])
        self._products.add(np.stack([part.mean(axis=0).mean(axis=0) for part in products]))

    def estimate(self) -> Members:
        gaps = self._gaps.means()
        square, product = self._products.means().T - (gaps * gaps).mean(axis=-1)
        return Members(Estimate(square), Estimate(product))
