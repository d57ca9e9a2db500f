"""The lab's settings and simulation: three losses, measured and exact."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.evaluation.spread import quantiles
from biasvariance.experiment import common
from biasvariance.experiment.figure import Role
from biasvariance.experiment.lab import Progress
from biasvariance.experiment.parameters import Real, Seed
from biasvariance.experiment.settings import Settings
from biasvariance.populations.lopsided import Lopsided

FRESH = 40_000  # Responses that predictions are scored on.
HIGHEST = 10
CLASSES = np.arange(HIGHEST + 1, dtype=np.float64)
TRIED = np.arange(2 * HIGHEST + 1, dtype=np.float64) / 2
DRAWN = np.arange(10 * HIGHEST + 1, dtype=np.float64) / 10
BLOCK_WORK = 100_000


class Loss(NamedTuple):
    name: str
    label: str
    favours: str
    role: Role


LOSSES = (
    Loss("squared", "squared", "mean", "fit"),
    Loss("absolute", "absolute", "median", "validation"),
    Loss("zero_one", "0-1", "likeliest class", "class-b"),
)


class LossSettings(Settings):
    prediction = Real(
        5.0,
        0.0,
        HIGHEST,
        "Your prediction",
        "The one value offered for every response. Rounded, it is also the predicted class.",
        step=0.05,
        view=True,
    )
    skew = Real(
        0.9,
        0.01,
        1.0,
        "Skew",
        "How long the noise's upper tail is. At 0.01 the noise is all but symmetric.",
        step=0.01,
    )
    outliers = Real(
        0.0, 0.0, 0.4, "Share of outliers", "How often a response is a wild one.", step=0.01
    )
    distance = Real(
        6.0, 1.0, 9.0, "Outliers' distance", "How far up the outliers lie.", step=0.5, folded=True
    )
    n = common.n(25, 2, 1000, folded=True)
    sets = common.sets(1000, 10_000)
    seed = Seed()


class Scores(NamedTuple):
    """Each is (losses, predictions). `error` is the Monte Carlo error of `measured`."""

    measured: Floats
    error: Floats
    exact: Floats


class Fresh:
    """Fresh responses, sorted and summed so that scoring a prediction takes no pass over them."""

    def __init__(self, population: Lopsided, seed: int) -> None:
        self.population = population
        self.ordered = np.sort(population.draw(seed, "fresh", FRESH), kind="stable")
        self._mean = self.ordered.mean()
        centred = self.ordered - self._mean
        self._sums = np.append(0, centred.cumsum())
        square = centred * centred
        self._moments = square.mean(), (square * centred).mean(), (square * square).mean()

    def score(self, predictions: Floats) -> Scores:
        second, third, fourth = self._moments
        gap, below = predictions - self._mean, np.searchsorted(self.ordered, predictions)
        squared = second + gap * gap
        absolute = (gap * (2 * below - FRESH) + self._sums[-1] - 2 * self._sums[below]) / FRESH
        low, high = (np.searchsorted(self.ordered, class_of(predictions) + e) for e in (-0.5, 0.5))
        wrong = 1 - (high - low) / FRESH
        variances = [
            fourth - second * second + 4 * gap * (gap * second - third),
            squared - absolute * absolute,
            wrong * (1 - wrong),
        ]
        return Scores(
            np.array([squared, absolute, wrong]),
            np.sqrt(np.array(variances) / (FRESH - 1)),
            expected_losses(self.population, predictions),
        )


class Study(NamedTuple):
    """`best` is the mean, median and most probable class; `estimates` the first two, by set."""

    fresh: Fresh
    best: Floats
    tried: Scores
    drawn: Floats
    estimates: Floats


def class_of(values: Floats) -> Floats:
    return np.floor(values + 0.5)


def expected_losses(population: Lopsided, predictions: Floats) -> Floats:
    chosen = class_of(predictions).tolist()
    return np.array(
        [
            population.variance + (predictions - population.mean) ** 2,
            [population.mean_distance(value) for value in predictions.tolist()],
            [1 - population.below(k + 0.5) + population.below(k - 0.5) for k in chosen],
        ]
    )


def training_sets(settings: LossSettings) -> Iterator[Floats]:
    """Blocks of shape (sets, n)."""
    population = Lopsided(settings.skew, settings.outliers, settings.distance)
    block = BLOCK_WORK // settings.n
    for first in range(0, settings.sets, block):
        size = min(block, settings.sets - first)
        yield population.draw(settings.seed, f"train {first}", size, settings.n)


def simulate(settings: LossSettings) -> Iterator[Progress[Study]]:
    population = Lopsided(settings.skew, settings.outliers, settings.distance)
    fresh = Fresh(population, settings.seed)
    mode = CLASSES[expected_losses(population, CLASSES)[2].argmin()]
    best = np.array([population.mean, population.median, mode])
    tried, drawn = fresh.score(TRIED), expected_losses(population, DRAWN)
    estimates, done = np.empty((2, settings.sets)), 0

    def estimate() -> Study:
        return Study(fresh, best, tried, drawn, estimates[:, :done])

    for block in training_sets(settings):
        estimates[:, done : done + len(block)] = block.mean(axis=1), *quantiles(block, [0.5])
        done += len(block)
        yield Progress(done / settings.sets, estimate)
