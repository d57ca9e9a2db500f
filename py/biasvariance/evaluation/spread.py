"""How a measured error varies over training sets, and how sure its mean is."""

from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Flags, Floats

SETTLED_ERROR = 0.05  # Monte Carlo error as a share of the mean.
SETTLED_WORST_SHARE = 0.05


class Spread(NamedTuple):
    """`error` is the mean's Monte Carlo standard error; `low` to `high` holds the middle 80%."""

    mean: Floats
    error: Floats
    median: Floats
    low: Floats
    high: Floats
    worst_share: Floats

    @property
    def settled(self) -> Flags:
        """Whether another run would give much the same mean.

        One wild set can make the standard error itself unreliable, so its share counts too.
        """
        precise = self.error <= SETTLED_ERROR * np.abs(self.mean)
        return precise & (self.worst_share <= SETTLED_WORST_SHARE)


def spread(errors: Floats) -> Spread:
    """Summarise `errors` over its last axis, which has one entry per training set."""
    sets = errors.shape[-1]
    total = errors.sum(axis=-1)
    mean = total / sets
    deviations = errors - mean[..., None]
    variance = (deviations * deviations).sum(axis=-1) / max(sets - 1, 1)
    ordered = np.sort(errors, axis=-1)
    low, median, high = (quantile(ordered, share) for share in (0.1, 0.5, 0.9))
    worst_share = ordered[..., -1] / np.where(total > 0, total, np.inf)
    return Spread(mean, np.sqrt(variance / sets), median, low, high, worst_share)


def quantile(ordered: Floats, share: float) -> Floats:
    """`np.quantile` for data already sorted on the last axis, so that one sort serves several."""
    position = share * (ordered.shape[-1] - 1)
    below, above = ordered[..., int(position)], ordered[..., int(np.ceil(position))]
    between: Floats = below + (position % 1) * (above - below)
    return between
