"""The risk of linear fits to the first p of many independent standard normal features, by p.

The features that a fit leaves out act on it exactly as more noise would.
"""

from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.populations.gaussian_features import Signal


class Theory(NamedTuple):
    """`kept` is the share of its features' coefficients that the average fit recovers."""

    signal: Signal
    kept: Floats
    variance: Floats

    @property
    def bias2(self) -> Floats:
        lost = 1 - self.kept
        return self.signal.missed + self.signal.held * lost * lost

    @property
    def norm2(self) -> Floats:
        """The mean of ‖β̂‖²."""
        return self.signal.held * self.kept * self.kept + self.variance


def least_squares(signal: Signal, sigma: float, n: int) -> Theory:
    """Exact at every n, for least squares with the minimum norm past p = n."""
    p = np.arange(1, len(signal.beta) + 1, dtype=np.float64)
    kept = np.minimum(n / p, 1)
    spare = np.abs(p - n) - 1
    amplified = np.minimum(p, n) / np.maximum(spare, 1)
    variance = signal.held * kept * (1 - kept) + _noise(signal, sigma) * amplified
    return Theory(signal, kept, np.where(spare > 0, variance, np.inf))


def ridge_limit(signal: Signal, sigma: float, n: int, penalties: Floats) -> Theory:
    """Asymptotic: the limit as n, p and the penalty grow in proportion. Zero needs p > n."""
    p = np.arange(1, len(signal.beta) + 1, dtype=np.float64)
    # The effective penalty κ solves n·κ = penalty + p·κ/(1 + κ). Neither form of it cancels.
    excess = p - n + penalties
    root = np.sqrt(excess * excess + 4 * n * penalties)
    larger = np.abs(excess) + root
    kappa = np.where(excess >= 0, larger / (2 * n), 2 * penalties / larger)
    kept = 1 / (1 + kappa)
    lost = kappa * kept
    # The factor p·kept² ÷ (n − p·kept²) equals p·kept ÷ root.
    variance = (_noise(signal, sigma) + signal.held * lost * lost) * p * kept / root
    return Theory(signal, kept, variance)


def optimal_penalties(signal: Signal, sigma: float) -> Floats:
    """The ridge penalty with the least expected test error at each p. It is exact at every n."""
    return np.arange(1, len(signal.beta) + 1) * _noise(signal, sigma) / signal.held


def _noise(signal: Signal, sigma: float) -> Floats:
    return signal.missed + sigma * sigma
