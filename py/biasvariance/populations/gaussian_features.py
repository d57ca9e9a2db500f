"""Independent standard normal features, a linear truth and Gaussian noise: Y = βᵀX + ε."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.streams import stream

FEATURES = 400


class Signal(NamedTuple):
    """β, and by p the part of ‖β‖² that the first p features hold, and the part that they miss."""

    beta: Floats
    held: Floats
    missed: Floats


@lru_cache(maxsize=4)
def decaying_signal(decay: float) -> Signal:
    """βⱼ ∝ j^−decay, scaled so that ‖β‖ = 1."""
    beta = 1 / _power(np.arange(1, FEATURES + 1, dtype=np.float64), decay)
    beta /= np.sqrt((beta * beta).sum())
    squares = beta * beta
    return Signal(beta, np.cumsum(squares), np.append(np.cumsum(squares[:0:-1])[::-1], 0.0))


class FeatureSets(NamedTuple):
    """`x` is (n, features, sets) and `y` is (n, sets)."""

    x: Floats
    y: Floats


class GaussianDraws:
    """Draws one training set after another.

    Each point has its own streams, so raising n adds points to each set and redraws nothing.
    """

    def __init__(self, beta: Floats, sigma: float, n: int, seed: int) -> None:
        self._beta, self._sigma = beta, sigma
        self._features = [stream(seed, "features", point) for point in range(n)]
        self._noise = [stream(seed, "feature noise", point) for point in range(n)]

    def draw(self, sets: int) -> FeatureSets:
        x = np.empty((len(self._features), sets, len(self._beta)))
        y = np.empty(x.shape[:2])
        for point, (features, noise) in enumerate(zip(self._features, self._noise, strict=True)):
            features.standard_normal(out=x[point])
            # Not `@`: fits near p = n would amplify its rounding.
            y[point] = (x[point] * self._beta).sum(axis=1)
            y[point] += self._sigma * noise.standard_normal(sets)
        return FeatureSets(x.transpose(0, 2, 1), y)


def _power(base: Floats, exponent: float) -> Floats:
    """`base ** exponent` from square roots, which give the same bits on every platform."""
    power = np.ones_like(base)
    for _ in range(int(exponent)):
        power *= base
    fraction = exponent % 1
    for _ in range(56):  # By then every root has reached 1.
        if not fraction:
            break
        base = np.sqrt(base)
        digit, fraction = divmod(2 * fraction, 1)
        if digit:
            power *= base
    return power
