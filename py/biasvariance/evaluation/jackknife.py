"""Monte Carlo errors for figures that are not plain means, such as bias² and variance.

The sets are split into batches, and the figure is worked out again without each batch in turn.
Only each batch's sums are kept, so memory does not grow with the number of sets.
"""

from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats

BATCHES = 20


class Estimate(NamedTuple):
    """`versions[0]` is a figure from all the sets. Each later row leaves one batch out."""

    versions: Floats

    @property
    def value(self) -> Floats:
        value: Floats = self.versions[0]
        return value

    @property
    def error(self) -> Floats:
        """The Monte Carlo standard error. It is NaN until there are two batches."""
        partial = self.versions[1:]
        if not len(partial):
            return self.value * np.nan
        gaps = partial - partial.mean(axis=0)
        error: Floats = np.sqrt((gaps * gaps).sum(axis=0) * (1 - 1 / len(partial)))
        return error

    def at(self, knob: int) -> "Estimate":
        return Estimate(self.versions[:, knob])

    def minus(self, other: "Estimate") -> "Estimate":
        """The difference from a figure measured on the same draws. Its error is paired."""
        return Estimate(self.versions - other.versions)


class BatchSums:
    """Sums over the last axis of blocks that will hold `sets` sets in all, kept batch by batch."""

    def __init__(self, sets: int, batches: int = BATCHES) -> None:
        self._size = -(-sets // batches)
        self._sums: list[Floats] = []
        self._added = 0

    def add(self, block: Floats) -> None:
        while block.shape[-1]:
            if not (filled := self._added % self._size):
                self._sums.append(np.zeros(block.shape[:-1]))
            part, block = block[..., : self._size - filled], block[..., self._size - filled :]
            self._sums[-1] += part.sum(axis=-1)
            self._added += part.shape[-1]

    def versions(self) -> Floats:
        """The whole sum and then the sum without each batch, along a new first axis."""
        if len(self._sums) == 1:
            return self._sums[0][None].copy()
        versions = np.stack([np.zeros_like(self._sums[0]), *self._sums])
        np.subtract(versions.sum(axis=0), versions, out=versions)
        return versions

    def means(self) -> Floats:
        """`versions`, each divided by the number of sets in it."""
        sums = self.versions()
        sizes = np.minimum(self._size, self._added - self._size * np.arange(len(sums) - 1))
        counts = self._added - np.append(0.0, sizes)
        sums /= counts.reshape(-1, *[1] * (sums.ndim - 1))
        return sums
