"""Random ReLU features of one input: a network's hidden layer, drawn once and never trained."""

from typing import NamedTuple, Self

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.streams import stream

SLOPE = 3.0  # On [−1, 1], this gives a feature a mean square of the order of 1.


class ReluFeatures(NamedTuple):
    """Feature 1 is constant. Each later one is max(0, slope × (x − kink))."""

    kinks: Floats
    slopes: Floats

    @classmethod
    def between(cls, inputs: Floats, features: int, seed: int) -> Self:
        """Deal the kinks round the gaps between the sorted `inputs`, in a new order each round.

        The first n features then have one kink in every gap, so they can just pass through n
        points. Independent kinks would leave some gaps empty, and blur that threshold.
        """
        gaps = len(inputs) - 1
        rounds = -(-features // gaps)
        order, place, side = stream(seed, "kinks").random((rounds, 3, gaps)).transpose(1, 0, 2)
        gap = np.argsort(order, axis=1, kind="stable").ravel()
        kinks = inputs[gap] + (0.05 + 0.9 * place.ravel()) * np.diff(inputs)[gap]
        slopes = np.where(side.ravel() < 0.5, -SLOPE, SLOPE)
        return cls(kinks[: features - 1], slopes[: features - 1])

    def at(self, inputs: Floats) -> Floats:
        """The features, (inputs, features)."""
        hinges = np.maximum((inputs[:, None] - self.kinks) * self.slopes, 0)
        return np.concatenate([np.ones((len(inputs), 1)), hinges], axis=1)

    def corners(self, weights: Floats, low: float, high: float) -> tuple[Floats, Floats]:
        """The weighted sum's corners from `low` to `high`. It is straight between them."""
        order = np.argsort(self.kinks, kind="stable")
        x = np.concatenate([[low], self.kinks[order], [high]])
        slopes = weights[1:] * self.slopes
        first_slope = slopes[self.slopes < 0].sum()
        bends = (weights[1:] * SLOPE)[order]
        rises = np.cumsum(np.append(first_slope, bends)) * np.diff(x)
        return x, np.cumsum(np.append((self.at(x[:1]) * weights).sum(), rises))
