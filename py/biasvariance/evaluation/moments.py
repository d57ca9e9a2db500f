"""The mean and variance of predictions over training sets, gathered a block at a time."""

import numpy as np

from biasvariance.arrays import Floats


class Moments:
    """Running moments over the last axis. Memory does not grow with the number of sets.

    The variance divides by the count, so bias² + variance is exactly the mean squared distance
    from the truth.
    """

    def __init__(self) -> None:
        self.count = 0
        self.mean: Floats = np.zeros(())
        self._squares: Floats = np.zeros(())

    def add(self, block: Floats) -> None:
        size = block.shape[-1]
        block_mean = block.sum(axis=-1) / size
        deviations = block - block_mean[..., None]
        deviations *= deviations
        shift = block_mean - self.mean
        total = self.count + size
        between = shift * shift * (self.count * size / total)
        self._squares = self._squares + deviations.sum(axis=-1) + between
        self.mean = self.mean + shift * (size / total)
        self.count = total

    @property
    def variance(self) -> Floats:
        return self._squares / self.count
