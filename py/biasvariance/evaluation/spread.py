"""How a measured error varies over training sets, and how sure its mean is."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Flags, Floats

SETTLED_ERROR = 0.05  # Monte Carlo error as a share of the mean.
SETTLED_WORST_SHARE = 0.05  # With few sets, three times an even share is allowed instead.
ROUNDING = 1e-12  # Errors closer than this count as equal.


class Spread(NamedTuple):
    """`error` is the mean's Monte Carlo standard error; `low` to `high` holds the middle 80%."""

    mean: Floats
    error: Floats
    median: Floats
    low: Floats
    high: Floats
    worst_share: Floats
    even_share: Floats

    @property
    def settled(self) -> Flags:
        """Whether another run would give much the same mean.

        One wild set can make the standard error itself unreliable, so its share counts too.
        """
        precise = self.error <= SETTLED_ERROR * np.abs(self.mean)
        shared = self.worst_share <= np.maximum(SETTLED_WORST_SHARE, 3 * self.even_share)
        return (precise & shared) | (np.abs(self.mean) < ROUNDING)


def spread(errors: Floats) -> Spread:
    """Summarise `errors` over its last axis, which has one entry per training set."""
    sets = errors.shape[-1]
    total = errors.sum(axis=-1)
    mean = total / sets
    deviations = errors - mean[..., None]
    variance = (deviations * deviations).sum(axis=-1) / max(sets - 1, 1)
    low, median, high, worst = quantiles(errors, (0.1, 0.5, 0.9, 1))
    worst_share = worst / np.where(total > 0, total, np.inf)
    error = np.sqrt(variance / sets)
    return Spread(mean, error, median, low, high, worst_share, np.full_like(mean, 1 / sets))


def first_lowest(errors: Floats) -> int:
    """The index of the lowest error. Of those that only rounding separates, the first."""
    return int(np.argmax(errors <= errors.min() + ROUNDING))


def bias_resolved(bias2: Floats, variance: Floats, sets: int) -> Flags:
    """Whether bias² stands clear of the variance ÷ sets that averaging leaves in it."""
    return bias2 >= 5 * variance / sets


def quantiles(values: Floats, shares: Sequence[float]) -> list[Floats]:
    """`np.quantile` along the last axis, without its cost per call."""
    positions = [share * (values.shape[-1] - 1) for share in shares]
    around = [(math.floor(position), math.ceil(position)) for position in positions]
    placed = np.partition(values, np.ravel(around), axis=-1)
    return [
        placed[..., low] + (position - low) * (placed[..., high] - placed[..., low])
        if low < high
        else placed[..., low]
        for position, (low, high) in zip(positions, around, strict=True)
    ]
