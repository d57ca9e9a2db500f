"""One input, a known curve and Gaussian noise: Y = f(X) + ε."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.portable import sin_pi
from biasvariance.streams import stream

# Sets are drawn this many at a time whatever the settings, so set i is always the same set.
SETS_PER_DRAW = 500
JITTER = 0.5  # The share of its grid cell that a point may wander over.


class Curve(NamedTuple):
    """`view` is a range of y that shows the curve with room for noise."""

    formula: str
    f: Callable[[Floats], Floats]
    low: float
    high: float
    view: tuple[float, float]

    def at(self, share: Floats) -> Floats:
        """The inputs that lie these shares of the way along the domain."""
        return self.low + (self.high - self.low) * share

    def midpoints(self, count: int) -> Floats:
        return self.at((np.arange(count, dtype=np.float64) + 0.5) / count)


CURVES = {
    "wave": Curve("sin(2πx) + x/2", lambda x: sin_pi(2 * x) + x / 2, 0, 1, (-1.75, 2.25)),
    "sine": Curve("sin 3x", lambda x: sin_pi(3 / np.pi * x), -1, 1, (-2, 2)),
    "cubic": Curve("1.6x³ − 0.6x", lambda x: (1.6 * x * x - 0.6) * x, -1, 1, (-2, 2)),
    "step": Curve("a step at 0", lambda x: np.where(x < 0, -0.6, 0.6), -1, 1, (-2, 2)),
}
FORMULAS = {name: curve.formula for name, curve in CURVES.items()}
DESIGNS = {"uniform": "Uniform at random", "grid": "Jittered grid"}


class Sample(NamedTuple):
    """Inputs and responses, each of shape (n, sets)."""

    x: Floats
    y: Floats


class CurvePopulation(NamedTuple):
    curve: Curve
    sigma: float
    design: str = "uniform"

    def samples(
        self, seed: int, n: int, sets: int, block: int = SETS_PER_DRAW, purpose: str = "train"
    ) -> Iterator[Sample]:
        """Yield `sets` samples of `n` points, at most `block` at a time.

        Raising `n` adds points to each set and raising `sets` adds sets; neither redraws the rest.
        """
        return (sample for (sample,) in self.nested_samples(seed, [n], sets, block, purpose))

    def nested_samples(
        self, seed: int, sizes: Sequence[int], sets: int, block: int, purpose: str = "train"
    ) -> Iterator[list[Sample]]:
        """Yield what `samples` would for each of the `sizes`, from one draw of the largest."""
        n, step = max(sizes), max(block // SETS_PER_DRAW, 1) * SETS_PER_DRAW
        shape = n, SETS_PER_DRAW
        for first in range(0, sets, step):
            wanted = min(step, sets - first)
            draws = [at // SETS_PER_DRAW for at in range(first, first + wanted, SETS_PER_DRAW)]
            shares = np.hstack([stream(seed, f"{purpose} inputs", i).random(shape) for i in draws])
            noise = np.hstack(
                [stream(seed, f"{purpose} noise", i).standard_normal(shape) for i in draws]
            )
            for start in range(0, wanted, block):
                chosen = slice(start, min(start + block, wanted))
                yield [self._sample(shares[:size, chosen], noise[:size, chosen]) for size in sizes]

    def test_points(self, count: int) -> tuple[Floats, Floats]:
        """Evenly spaced inputs, and the curve at them."""
        x = self.curve.midpoints(count)
        return x, self.curve.f(x)

    def _sample(self, shares: Floats, noise: Floats) -> Sample:
        x = self.curve.at(self._spread(shares))
        return Sample(x, self.curve.f(x) + self.sigma * noise)

    def _spread(self, shares: Floats) -> Floats:
        if self.design == "uniform":
            return shares
        cells = np.arange(len(shares), dtype=np.float64)[:, None]
        return (cells + 0.5 + JITTER * (shares - 0.5)) / len(shares)
