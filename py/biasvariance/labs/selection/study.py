"""Repeats the whole exercise, from drawing data to reporting an error, many times."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats, Indices
from biasvariance.evaluation.polynomial_grid import polynomial_grid
from biasvariance.evaluation.protocols import POINTS_AT_ONCE, PROTOCOLS, Plan, pick, score
from biasvariance.experiment.lab import Progress
from biasvariance.labs.selection.settings import TOP_DEGREE, SelectionSettings
from biasvariance.populations.curves import CURVES, CurvePopulation, Sample

TEST_SIZES = (5, 10, 20, 50, 100, 200)
BLOCK_SETS = 250
FIRST_POINTS = 600  # The first block is small, so that there is soon something to draw.


class FirstSet(NamedTuple):
    """The draws of the hands-on round, and its errors by degree."""

    train: Sample
    test: Sample
    train_mse: Floats
    cv_mse: Floats
    test_mse: Floats


class Study(NamedTuple):
    """`chosen` and `reported` are (protocols, highest candidate, sets), and `median_optimism`
    summarises their sets. `fresh` is (degrees, sets); `test` is that for each of `sizes`."""

    chosen: Indices
    reported: Floats
    median_optimism: Floats
    fresh: Floats
    sizes: list[int]
    test: Floats
    first: FirstSet


def simulate(settings: SelectionSettings) -> Iterator[Progress[Study]]:
    grid = polynomial_grid(CURVES[settings.target])
    sizes = sorted({*TEST_SIZES, settings.test_size})
    size = sizes.index(settings.test_size)
    plan = Plan(TOP_DEGREE, sizes, settings.folds)
    fresh = np.empty((TOP_DEGREE + 1, settings.sets))
    chosen = np.empty((len(PROTOCOLS), *fresh.shape), dtype=np.intp)
    reported, optimism = np.empty((2, *chosen.shape))
    test_mse = np.empty((len(sizes), *fresh.shape))
    done = 0

    def estimate() -> Study:
        return Study(
            chosen[..., :done],
            reported[..., :done],
            np.median(optimism[..., :done], axis=-1),
            fresh[:, :done],
            sizes,
            test_mse[..., :done],
            first,
        )

    for train, test in _blocks(settings):
        pause = Progress(done / settings.sets, estimate if done else None)
        scores = yield from score(grid, train, test, plan, pause)
        block = slice(done, done + train.x.shape[1])
        truth = scores.distance + settings.sigma * settings.sigma
        degrees, errors = scores.outcomes(size)
        chosen[..., block], reported[..., block] = degrees, errors
        optimism[..., block] = pick(truth, degrees) - errors
        fresh[:, block], test_mse[..., block] = truth, scores.test
        if not done:
            first = FirstSet(
                Sample(*(part[:, :1].copy() for part in train)),
                Sample(*(part[: settings.test_size, :1].copy() for part in test)),
                *(by[:, 0] for by in (scores.train, scores.kfold, scores.test[size])),
            )
        done = block.stop
        yield Progress(done / settings.sets, estimate)


def _blocks(settings: SelectionSettings) -> Iterator[tuple[Sample, Sample]]:
    population = CurvePopulation(CURVES[settings.target], settings.sigma)
    block = min(POINTS_AT_ONCE // settings.n, BLOCK_SETS)
    trains = population.samples(settings.seed, settings.n, settings.sets, block)
    tests = population.samples(settings.seed, TEST_SIZES[-1], settings.sets, block, "test")
    split = FIRST_POINTS // settings.n
    for index, (train, test) in enumerate(zip(trains, tests, strict=True)):
        cut = index == 0 and split < train.x.shape[1]
        for sets in (slice(split), slice(split, None)) if cut else (slice(None),):
            yield _some(train, sets), _some(test, sets)


def _some(sample: Sample, sets: slice) -> Sample:
    return Sample(sample.x[:, sets], sample.y[:, sets])
