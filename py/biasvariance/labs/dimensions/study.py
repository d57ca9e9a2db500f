"""The lab's settings and simulation: both models at every number of inputs and several sizes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.evaluation.moments import Moments
from biasvariance.experiment import common
from biasvariance.experiment.lab import Progress
from biasvariance.experiment.parameters import Real, Seed, Whole
from biasvariance.experiment.settings import Settings
from biasvariance.models.neighbours import nearest_in_prefixes
from biasvariance.populations.cube import MOST_INPUTS, TRUTHS, CubePopulation, cube_points
from biasvariance.streams import stream

SIZES = (30, 50, 100, 200, 400, 800)
MOST_NEIGHBOURS = SIZES[0]
LINEAR = 0  # Models are numbered by K, with the linear model before them.
TEST_X = (2 * np.arange(40) + 1) / 40 - 1
EDGE_POINTS = 4000


class DimensionsSettings(Settings):
    d = Whole(
        10,
        1,
        MOST_INPUTS,
        "Inputs d",
        "How many inputs the models are given. Only the first affects the response.",
        view=True,
    )
    n = common.n(100, SIZES[0], SIZES[-1])
    target = common.target({name: truth.formula for name, truth in TRUTHS.items()})
    share = Real(
        0.1,
        0.01,
        1.0,
        "Share of data",
        "The share of the data that a cubic neighbourhood must hold.",
        step=0.01,
        view=True,
    )
    k = Whole(
        5,
        1,
        MOST_NEIGHBOURS,
        "Neighbours K",
        "A fixed K, drawn beside the K that is best at each d.",
        view=True,
        folded=True,
    )
    sigma = common.sigma(folded=True)
    sets = common.sets(30, 300)
    seed = Seed()


class Study(NamedTuple):
    """`test_mse` and its Monte Carlo `error` are (inputs, sizes, models). `fits` (their mean along
    `TEST_X`) and `variance` are for the chosen size alone, so they lack that axis.

    `edges[d − 1, i]` is the edge of the central cube that holds i + 1 of the `EDGE_POINTS`.
    """

    sizes: list[int]
    test_mse: Floats
    error: Floats
    fits: Floats
    variance: Floats
    edges: Floats
    sets: int


def scoring_inputs(seed: int, index: int) -> Floats:
    """The input that matters is evenly spaced; the others are new for each training set."""
    at = cube_points(stream(seed, "test inputs", index), len(TEST_X))
    at[:, 0] = TEST_X
    return at


def simulate(settings: DimensionsSettings) -> Iterator[Progress[Study]]:
    population = CubePopulation(TRUTHS[settings.target], settings.sigma)
    n, sets, seed = settings.n, settings.sets, settings.seed
    sizes = sorted({*SIZES, n})
    truth, noise = population.truth.f(TEST_X), population.sigma * population.sigma
    points = cube_points(stream(seed, "neighbourhood"), EDGE_POINTS)
    edges = np.sort(np.maximum.accumulate(np.abs(points.T)), kind="stable")
    errors, fits = Moments(), Moments()
    predictions = np.empty((MOST_INPUTS, len(sizes), MOST_NEIGHBOURS + 1, len(TEST_X)))

    def estimate() -> Study:
        error = np.sqrt(errors.variance / max(errors.count - 1, 1))
        variance = fits.variance.mean(axis=-1)
        return Study(sizes, errors.mean + noise, error, fits.mean, variance, edges, errors.count)

    for index in range(sets):
        (x, y), at = population.sample(seed, sizes[-1], index), scoring_inputs(seed, index)
        for place, size in enumerate(sizes):
            predictions[:, place, LINEAR] = _linear(x[:size], y[:size], at)
        for inputs, means in enumerate(_neighbours(x, y, at, sizes)):
            predictions[inputs, :, 1:] = means
            yield Progress(index / sets, estimate if index else None)
        gaps = predictions - truth
        gaps *= gaps
        errors.add(gaps.mean(axis=-1, keepdims=True))
        fits.add(predictions[:, sizes.index(n), ..., None])
        yield Progress((index + 1) / sets, estimate)


def _linear(x: Floats, y: Floats, at: Floats) -> Floats:
    """Least squares on the first 1, 2, … inputs. The fits nest, so one factorisation serves."""
    r = np.asarray(np.linalg.qr(np.column_stack([np.ones(len(x)), x, y]), mode="r"))
    basis = np.linalg.solve(r[:-1, :-1].T, np.vstack([np.ones(len(at)), at.T]))
    return np.cumsum(basis * r[:-1, -1:], axis=0)[1:]


def _neighbours(x: Floats, y: Floats, at: Floats, sizes: list[int]) -> Iterator[Floats]:
    """Yield predictions, (sizes, K, test points), as each input in turn joins the distance."""
    ks = np.arange(1, MOST_NEIGHBOURS + 1)[:, None]
    distances = np.zeros((len(at), len(x)))
    for column, at_column in zip(np.ascontiguousarray(x.T), at.T, strict=True):
        gaps = at_column[:, None] - column
        gaps *= gaps
        distances += gaps
        rows = nearest_in_prefixes(distances.copy(), MOST_NEIGHBOURS, sizes)
        yield np.cumsum(y[rows.swapaxes(1, 2)], axis=1) / ks


def linear_floor(settings: DimensionsSettings) -> float:
    return settings.sigma * settings.sigma + TRUTHS[settings.target].beyond_lines
