"""The lab's settings and simulation: a line at each correlation, and kNN beside it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.evaluation.intervals import fit_lines
from biasvariance.evaluation.spread import Spread, spread
from biasvariance.experiment import common
from biasvariance.experiment.lab import Progress
from biasvariance.experiment.parameters import Choice, Real, Seed, Whole
from biasvariance.experiment.settings import Settings, refuse_above
from biasvariance.models.neighbours import nearest
from biasvariance.populations.correlated_pair import CorrelatedPair, Pair
from biasvariance.streams import stream

CORRELATIONS = (0.0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99)
TEST_POINTS = 20  # Fresh ones for each training set.
MOST_NEIGHBOURS = 20
BLOCK_POINTS = 6000
MODELS = {"both": "Both inputs", "first": "x₁ alone"}


class InferenceSettings(Settings):
    correlation = Real(
        0.98, 0.0, 0.99, "Inputs' correlation", "How alike the two inputs are.", step=0.01
    )
    model = Choice("both", MODELS, "Linear model uses", "The inputs that the line is given.")
    bend = Real(
        0.0, 0.0, 1.0, "Bend in the truth", "The weight of x₁², which a line lacks.", step=0.05
    )
    n = common.n(50, 10, 500)
    effect = Real(
        0.3, -1.0, 1.0, "True effect of x₁", "What the coefficient is for.", step=0.05, folded=True
    )
    # Without noise, an interval has no width.
    sigma = Real(0.5, 0.05, 1.0, "Noise σ", common.sigma().help, step=0.01, folded=True)
    level = Whole(
        95,
        50,
        99,
        "Confidence level (%)",
        "How often an interval is meant to hold the true effect.",
        view=True,
        folded=True,
    )
    sets = common.sets(1000, 10_000)
    seed = Seed()

    @property
    def inputs(self) -> int:
        return 2 if self.model == "both" else 1

    @property
    def populations(self) -> list[CorrelatedPair]:
        """The chosen population among others that differ only in their correlation."""
        correlations = sorted({*CORRELATIONS, self.correlation})
        return [CorrelatedPair(c, self.effect, self.bend, self.sigma) for c in correlations]

    @property
    def own(self) -> int:
        return sum(correlation < self.correlation for correlation in CORRELATIONS)

    def check(self) -> None:
        refuse_above(5_000_000, self.n * self.sets, "n × sets")


class Study(NamedTuple):
    """`first`, `second` and `error` are (correlations, sets). `knn` is by K."""

    first: Floats
    second: Floats
    error: Floats
    coefficient: Spread
    linear: Spread
    knn: Spread


def draws(settings: InferenceSettings) -> Iterator[tuple[Floats, Floats]]:
    """Blocks of training and test normals, each (3, sets, points)."""
    train, test = (stream(settings.seed, purpose) for purpose in ("train", "test"))
    block = BLOCK_POINTS // (settings.n + TEST_POINTS)
    for first in range(0, settings.sets, block):
        size = min(block, settings.sets - first)
        yield (
            train.standard_normal((size, 3, settings.n)).swapaxes(0, 1).copy(),
            test.standard_normal((size, 3, TEST_POINTS)).swapaxes(0, 1).copy(),
        )


def simulate(settings: InferenceSettings) -> Iterator[Progress[Study]]:
    populations = settings.populations
    lines = np.empty((4, len(populations), settings.sets))
    knn = np.empty((min(MOST_NEIGHBOURS, settings.n), settings.sets))
    done = 0

    def estimate() -> Study:
        first, second, error, mse = lines[..., :done]
        return Study(first, second, error, spread(first), spread(mse), spread(knn[:, :done]))

    for normals in draws(settings):
        block = slice(done, done + normals[0].shape[1])
        for index, population in enumerate(populations):
            train, test = map(population.pair, normals)
            fits = fit_lines(train.x1, train.x2 if settings.inputs == 2 else None, train.y)
            intercept, first, second = (part[:, None] for part in fits[:3])
            misses = intercept + first * test.x1 + second * test.x2 - test.y
            lines[:, index, block] = *fits[1:], (misses * misses).mean(axis=1)
            if index == settings.own:
                knn[:, block] = _knn_errors(train, test, len(knn))
        done = block.stop
        yield Progress(done / settings.sets, estimate)


def _knn_errors(train: Pair, test: Pair, most: int) -> Floats:
    """Test MSE by (K, set)."""
    across, along = (at[..., None] - x[:, None] for at, x in zip(test[:2], train[:2], strict=True))
    across *= across
    along *= along
    across += along
    responses = np.take_along_axis(train.y[:, None], nearest(across, most), axis=2)
    misses = responses.cumsum(axis=2) / np.arange(1, most + 1) - test.y[..., None]
    errors: Floats = (misses * misses).mean(axis=1).T
    return errors
