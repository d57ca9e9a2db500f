"""Inputs uniform in the cube [−1, 1]ᵈ, of which only the first has any bearing on the response."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.portable import sin_pi
from biasvariance.streams import stream

MOST_INPUTS = 20


class Truth(NamedTuple):
    """`beyond_lines` is the mean squared error of the best straight line through it."""

    formula: str
    f: Callable[[Floats], Floats]
    beyond_lines: float


TRUTHS = {
    "sine": Truth("Non-linear: sin πx₁", sin_pi, 1 / 2 - 3 / np.pi**2),
    "line": Truth("Linear: x₁", lambda x: x, 0.0),
}


class CubePopulation(NamedTuple):
    truth: Truth
    sigma: float

    def sample(self, seed: int, n: int, index: int) -> tuple[Floats, Floats]:
        """Training set `index`: (n, inputs) and (n,). A larger `n` adds points to the same set."""
        x = cube_points(stream(seed, "train inputs", index), n)
        noise = stream(seed, "train noise", index).standard_normal(n)
        return x, self.truth.f(x[:, 0]) + self.sigma * noise


def cube_points(chance: np.random.Generator, n: int) -> Floats:
    return 2 * chance.random((n, MOST_INPUTS)) - 1
