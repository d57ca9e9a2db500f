"""The lab's settings and simulation: every K on every training set, scored and mapped."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from biasvariance.arrays import Flags, Floats, Indices
from biasvariance.drawing.contour import contour
from biasvariance.evaluation.spread import Spread, spread
from biasvariance.evaluation.zero_one import ZeroOne, zero_one
from biasvariance.experiment import common
from biasvariance.experiment.edits import Edits
from biasvariance.experiment.lab import Progress
from biasvariance.experiment.parameters import Ceiling, Real, Seed, Whole
from biasvariance.experiment.settings import Settings
from biasvariance.models.knn_two_classes import TwoClassNeighbours, queries
from biasvariance.models.neighbours import blocks
from biasvariance.populations.mixture import Labelled, Mixture

MOST_POINTS = 500
TEST_POINTS = 5000
MAP_MARGIN = 1.2
FINE_MAP, COARSE_MAP = (88, 64), (44, 32)  # Cells across and up: one set's regions, and all sets'.
BLOCK_PAIRS = 100_000  # Distances between pauses.
RADIUS = 20  # No test point or map cell lies farther from the origin.


class KnnSettings(Settings):
    k = Whole(
        15,
        1,
        MOST_POINTS,
        "Neighbours K",
        "How many of the nearest training points vote. Fewer is more flexible.",
        log=True,
        ceiling=Ceiling("n"),
        view=True,
    )
    n = common.n(200, 2, MOST_POINTS)
    overlap = Real(
        0.2,
        0.01,
        1.0,
        "Class overlap",
        "The variance of each blob. Wider blobs make the classes overlap more.",
        step=0.01,
    )
    mixture_seed = Seed(807, "Mixture seed", "Places the twenty blobs, and so sets the problem.")
    sets = common.sets(20, 200)  # Votes are counted in bytes, so never more than 255.
    seed = Seed()
    edits = Edits({"a": "a point of class A", "b": "a point of class B"})


class Map(NamedTuple):
    """The centres of a grid of cells that fills `bounds`, which is (2 axes, low and high)."""

    bounds: Floats
    x: Floats
    y: Floats

    @classmethod
    def over(cls, bounds: Floats, cells: tuple[int, int]) -> "Map":
        x, y = (
            low + (high - low) * (np.arange(count) + 0.5) / count
            for (low, high), count in zip(bounds, cells, strict=True)
        )
        return cls(bounds, x, y)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.y), len(self.x)

    @property
    def points(self) -> Floats:
        return np.stack(np.meshgrid(self.x, self.y), axis=-1).reshape(-1, 2)

    def cells_of(self, points: Floats) -> Indices:
        """The nearest cell to each point, as a row of `points`."""
        shares = (points - self.bounds[:, 0]) / np.ptp(self.bounds, axis=1)
        column, row = (shares * self.shape[::-1]).astype(np.intp).T
        cells: Indices = np.ravel_multi_index((row, column), self.shape, mode="clip")
        return cells


class Study(NamedTuple):
    """Arrays over K have one entry for each odd K, which the even K above it shares.

    `leads`, (odd K, cells of `map`), is above 0 where the `shown` set predicts the second class.
    `votes`, (cells of the coarse map, odd K), counts the sets that predict it.
    """

    train_error: Floats
    test_error: Spread
    terms: ZeroOne
    sets: int
    bayes_error: float
    bayes_test_error: float
    test: Labelled
    map: Map
    bayes_boundary: tuple[Floats, Floats]
    shown: Labelled
    leads: NDArray[np.int16]
    votes: NDArray[np.uint8]


def simulate(settings: KnnSettings) -> Iterator[Progress[Study]]:
    mixture = Mixture.drawn(settings.mixture_seed, settings.overlap)
    n, sets, seed = settings.n, settings.sets, settings.seed
    test = mixture.even_sample(seed, TEST_POINTS)
    odds = mixture.log_odds(test.x)
    bayes_class, noise = odds > 0, (1 - np.tanh(np.abs(odds) / 2)) / 2
    bayes_error, bounds = mixture.bayes_error(), mixture.bounds(MAP_MARGIN)
    fine = Map.over(bounds, FINE_MAP)
    boundary = contour(fine.x, fine.y, mixture.log_odds(fine.points).reshape(fine.shape))
    shown = mixture.sample(seed, n, 0)
    parts = []
    for part in leads(shown, fine):
        parts.append(part)
        yield Progress(0)
    shown_leads = np.hstack(parts)

    at = queries(np.vstack([test.x, Map.over(bounds, COARSE_MAP).points]))
    says = np.empty((len(at), len(shown_leads)), dtype=np.bool_)
    votes = np.zeros(says.shape, dtype=np.uint8)
    train_total = np.zeros(len(shown_leads))
    test_error = np.empty((len(shown_leads), sets))
    done = 0

    def estimate() -> Study:
        on_test = votes[:TEST_POINTS]
        misses = np.where(bayes_class[:, None], done - on_test, on_test)
        return Study(
            train_error=train_total / (done * n),
            test_error=spread(test_error[:, :done]),
            terms=zero_one(misses, done, noise),
            sets=done,
            bayes_error=bayes_error,
            bayes_test_error=float(np.mean(bayes_class != test.second)),
            test=test,
            map=fine,
            bayes_boundary=boundary,
            shown=shown,
            leads=shown_leads,
            votes=votes[TEST_POINTS:].copy(),
        )

    for index in range(sets):
        training = mixture.sample(seed, n, index)
        model = TwoClassNeighbours(*training, RADIUS)
        for block in blocks(len(at), BLOCK_PAIRS // n):
            says[block] = model.says_second(at[block])
            yield Progress(done / sets, estimate if done else None)
        votes += says.view(np.uint8)
        test_error[:, index] = _mistakes(says[:TEST_POINTS], test) / TEST_POINTS
        train_total += training_mistakes(training)
        done += 1
        yield Progress(done / sets, estimate)


def leads(training: Labelled, over: Map) -> Iterator[NDArray[np.int16]]:
    """Yield how much nearer the second class is than the first, for a few cells at a time."""
    model, at = TwoClassNeighbours(*training, RADIUS), queries(over.points)
    for block in blocks(len(at), BLOCK_PAIRS // len(training.x)):
        first, second = model.reaches(at[block])
        lead = np.subtract(first, second, dtype=np.int32)
        yield np.clip(lead, -(2**15), 2**15 - 1).astype(np.int16).T


def training_mistakes(training: Labelled) -> NDArray[np.uint16]:
    model = TwoClassNeighbours(*training, RADIUS)
    return _mistakes(model.says_second(queries(training.x)), training)


def _mistakes(says: Flags, truth: Labelled) -> NDArray[np.uint16]:
    mistakes: NDArray[np.uint16] = (says != truth.second[:, None]).sum(axis=0, dtype=np.uint16)
    return mistakes
