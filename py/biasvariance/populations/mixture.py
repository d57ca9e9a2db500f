"""Two equally common classes in the plane, each an equal mixture of round Gaussian blobs."""

from typing import NamedTuple, Self

import numpy as np

from biasvariance.arrays import Flags, Floats
from biasvariance.streams import stream

BLOBS = 10
GOLDEN_TURN = (3 - 5**0.5) / 2
QUADRATURE_POINTS = 241
QUADRATURE_REACH = 5  # Standard deviations beyond the outermost centres.


class Labelled(NamedTuple):
    """`x` is (n, 2), and `second` says which points belong to the second class."""

    x: Floats
    second: Flags


class Mixture(NamedTuple):
    """`centres` is (2 classes, blobs, 2); each blob has covariance `variance` × I."""

    centres: Floats
    variance: float

    @classmethod
    def drawn(cls, seed: int, variance: float) -> Self:
        """Scatter the classes' centres around (1, 0) and (0, 1), with unit variance."""
        scatter = stream(seed, "mixture centres").standard_normal((2, BLOBS, 2))
        return cls(np.eye(2)[:, None] + scatter, variance)

    def sample(self, seed: int, n: int, index: int) -> Labelled:
        """Training set `index`. The classes take turns, so raising `n` only adds points."""
        classes = np.arange(n) % 2
        blobs = (stream(seed, "train blobs", index).random(n) * BLOBS).astype(np.intp)
        noise = stream(seed, "train scatter", index).standard_normal((n, 2))
        return Labelled(self.centres[classes, blobs] + np.sqrt(self.variance) * noise, classes == 1)

    def even_sample(self, seed: int, n: int) -> Labelled:
        """Points for testing, which cover the population more evenly than independent ones would.

        Each blob gets one point in each of many equally likely rings, along a spiral turned at
        random. An error rate over them is unbiased, and several times surer.
        """
        rings = np.arange(n // (2 * BLOBS))
        chance = stream(seed, "test points")
        beyond = 1 - (rings + chance.random((2, BLOBS, len(rings)))) / len(rings)
        radius = np.sqrt(-2 * self.variance * np.log(beyond))
        angle = 2 * np.pi * (rings * GOLDEN_TURN + chance.random((2, BLOBS, 1)))
        offsets = np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=-1)
        x = (self.centres[:, :, None] + offsets).reshape(-1, 2)
        return Labelled(x, np.arange(len(x)) >= len(x) // 2)

    def log_odds(self, at: Floats) -> Floats:
        """Of the second class, at each row of `at`. The Bayes classifier picks it above 0."""
        across, up = (self.centres[..., axis, None] - at[:, axis] for axis in (0, 1))
        exponents = (across * across + up * up) / (-2 * self.variance)
        largest = exponents.max(axis=1)
        first, second = largest + np.log(np.exp(exponents - largest[:, None]).sum(axis=1))
        odds: Floats = second - first
        return odds

    def bounds(self, margin: float) -> Floats:
        """A box around the centres: (2 axes, low and high)."""
        low, high = self.centres.min(axis=(0, 1)), self.centres.max(axis=(0, 1))
        return np.column_stack([low - margin, high + margin])

    def bayes_error(self) -> float:
        """The least error rate of any classifier: half the integral of the lower density."""
        factors = []
        for axis, (low, high) in enumerate(self.bounds(QUADRATURE_REACH * np.sqrt(self.variance))):
            gaps = np.linspace(low, high, QUADRATURE_POINTS) - self.centres[..., axis, None]
            heights = np.exp(gaps * gaps / (-2 * self.variance))
            factors.append(heights / heights.sum(axis=-1, keepdims=True))
        masses = factors[0].swapaxes(1, 2) @ factors[1]
        return float(np.minimum(*masses).sum()) / (2 * BLOBS)
