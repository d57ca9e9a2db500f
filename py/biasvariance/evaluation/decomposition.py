"""The true bias², variance and noise of any model, on a population whose truth is known.

    for progress in decompose(polynomial_path, degrees, population, n=30, sets=500, seed=0):
        ...
    study = progress.estimate()
    study.variance.value, study.variance.error
    study.variance.at(3).minus(study.variance.at(9)).error

Studies with the same seed and number of sets share their draws, so their differences are paired.
"""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np

from biasvariance.arrays import Flags, Floats
from biasvariance.evaluation.jackknife import BatchSums, Estimate
from biasvariance.evaluation.spread import Spread, bias_resolved, spread
from biasvariance.experiment.lab import Progress
from biasvariance.models.training import ModelPath, Training
from biasvariance.streams import stream

TEST_POINTS = 200
BLOCK_WORK = 300_000  # Predictions made between pauses, unless the caller knows better.


class Population(Protocol):
    """Y = f(X) + Gaussian noise. A population with one input may leave out the features axis."""

    @property
    def sigma(self) -> float: ...

    def samples(self, seed: int, n: int, sets: int, block: int) -> Iterator[tuple[Floats, Floats]]:
        """Yield x, (n, features, size), and y, (n, size), for at most `block` sets at a time."""

    def test_points(self, count: int) -> tuple[Floats, Floats]:
        """Return fixed inputs that stand for the population, (count, features), and f at them."""


class Decomposition(NamedTuple):
    """Each figure runs along the knob, and `mean_fit` is (knobs, test points).

    The variance divides by the number of sets, so bias² + variance is exactly the fits' mean
    squared distance from the truth. `shown_fits`, (knobs, test points, sets), are the first few.
    """

    bias2: Estimate
    variance: Estimate
    noise: float
    train_mse: Estimate
    test_mse: Estimate
    train_spread: Spread
    test_spread: Spread
    mean_fit: Floats
    shown_fits: Floats
    sets: int

    @property
    def bias_resolved(self) -> Flags:
        return bias_resolved(self.bias2.value, self.variance.value, self.sets)


class Decomposer:
    """Gathers a `Decomposition` from `sets` training sets, given a block at a time."""

    def __init__(
        self,
        population: Population,
        sets: int,
        seed: int,
        *,
        test_points: int = TEST_POINTS,
        shown: int = 0,
    ) -> None:
        x, self.truth = population.test_points(test_points)
        self.at = x.reshape(len(x), -1, 1)
        self.done = 0
        self._sigma = population.sigma
        self._fresh = stream(seed, "fresh noise")
        self._gaps, self._scores = BatchSums(sets), BatchSums(sets)
        self._errors: list[Floats] = []
        self._shown: list[Floats] = []
        self._shown_sets = shown

    def fit(self, path: ModelPath, training: Training, knobs: Floats) -> None:
        """Fit a block of sets and score it."""
        m, features, _ = self.at.shape
        at = np.empty((m + len(training.x), features, training.x.shape[-1]))
        at[:m], at[m:] = self.at, training.x
        predictions = path(training, at, knobs)
        self.add(predictions[:, :m], _mean_square(predictions[:, m:] - training.y))

    def add(self, predictions: Floats, train_mse: Floats) -> None:
        """Score predictions at `self.at`, (knobs, m, sets). `train_mse` is (knobs, sets)."""
        _, m, size = predictions.shape
        self._shown.append(predictions[..., : max(self._shown_sets - self.done, 0)].copy())
        gaps = predictions - self.truth[:, None]
        self._gaps.add(gaps)
        # Every fit meets its own new responses, so test error is no restatement of the sum.
        noise = np.multiply(self._fresh.standard_normal((size, m)).T, self._sigma, order="C")
        test_mse = _mean_square(gaps - noise)
        scores = np.stack([train_mse, test_mse, _mean_square(gaps)])
        self._scores.add(scores)
        self._errors.append(scores[:2])
        self.done += size

    def estimate(self) -> Decomposition:
        train_mse, test_mse, distance = self._scores.means().swapaxes(0, 1)
        gaps = self._gaps.means()
        bias2 = (gaps * gaps).mean(axis=-1)
        train, test = np.concatenate(self._errors, axis=-1)
        return Decomposition(
            bias2=Estimate(bias2),
            variance=Estimate(np.maximum(distance - bias2, 0)),
            noise=self._sigma * self._sigma,
            train_mse=Estimate(train_mse),
            test_mse=Estimate(test_mse),
            train_spread=spread(train),
            test_spread=spread(test),
            mean_fit=gaps[0] + self.truth,
            shown_fits=np.concatenate(self._shown, axis=-1),
            sets=self.done,
        )


def training_sets(
    population: Population, seed: int, n: int, sets: int, block: int
) -> Iterator[Training]:
    for x, y in population.samples(seed, n, sets, block):
        yield Training(x.reshape(n, -1, y.shape[-1]), y)


def decompose(
    path: ModelPath,
    knobs: Floats,
    population: Population,
    *,
    n: int,
    sets: int,
    seed: int,
    block: int | None = None,
    test_points: int = TEST_POINTS,
    shown: int = 0,
) -> Iterator[Progress[Decomposition]]:
    """Fit `sets` training sets of `n` points, and pause after each `block` of them."""
    decomposer = Decomposer(population, sets, seed, test_points=test_points, shown=shown)
    block = block or max(BLOCK_WORK // ((n + test_points) * len(knobs)), 1)
    for training in training_sets(population, seed, n, sets, block):
        decomposer.fit(path, training, knobs)
        yield Progress(decomposer.done / sets, decomposer.estimate)


def _mean_square(gaps: Floats) -> Floats:
    """Average over the points, squaring `gaps` in place."""
    gaps *= gaps
    mean: Floats = gaps.sum(axis=1) / gaps.shape[1]
    return mean
