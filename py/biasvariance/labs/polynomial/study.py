"""The lab's settings and simulation: every degree, on every training set."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Flags, Floats
from biasvariance.evaluation.moments import Moments
from biasvariance.evaluation.polynomial_grid import MAX_DEGREE, FreshResponses, polynomial_grid
from biasvariance.evaluation.spread import Spread, bias_resolved, spread
from biasvariance.experiment import common
from biasvariance.experiment.edits import Edits
from biasvariance.experiment.lab import Progress
from biasvariance.experiment.parameters import Ceiling, Seed, Whole
from biasvariance.experiment.settings import Settings, refuse_above
from biasvariance.populations.curves import CURVES, FORMULAS, CurvePopulation, Sample

SHOWN_FITS = 30
BLOCK_WORK = 700_000  # Points × degrees fitted between pauses.


class PolynomialSettings(Settings):
    degree = Whole(
        3,
        0,
        MAX_DEGREE,
        "Degree",
        "The polynomial's highest power: 0 is a constant, 1 a straight line.",
        ceiling=Ceiling("max_degree", gives_way=True),
        view=True,
    )
    sigma = common.sigma()
    n = common.n(30, 2, 1000)
    target = common.target(FORMULAS)
    max_degree = Whole(
        10,
        0,
        MAX_DEGREE,
        "Highest degree",
        "Every degree up to this one is fitted. n points fix at most degree n − 1.",
        ceiling=Ceiling("n", -1),
        folded=True,
    )
    design = common.design("uniform")
    sets = common.sets(2000, 20_000)
    seed = Seed()
    edits = Edits({"a": "a point"})

    def check(self) -> None:
        work = self.n * self.sets * (self.max_degree + 1)
        refuse_above(300_000_000, work, "n × sets × (max_degree + 1)")


class Study(NamedTuple):
    """By degree. `means` and `products` are the averages of c and c·cᵀ, for coordinates c."""

    train_mse: Floats
    test_mse: Spread
    bias2: Floats
    variance: Floats
    means: list[Floats]
    products: list[Floats]
    sets: int
    shown: Sample

    @property
    def bias_resolved(self) -> Flags:
        return bias_resolved(self.bias2, self.variance, self.sets)


def simulate(settings: PolynomialSettings) -> Iterator[Progress[Study]]:
    population = CurvePopulation(CURVES[settings.target], settings.sigma, settings.design)
    grid = polynomial_grid(population.curve)
    degrees = settings.max_degree + 1
    train_total = np.zeros(degrees)
    test_mse = np.empty((degrees, settings.sets))
    moments = [Moments() for _ in range(degrees)]
    products = [np.zeros((size, size)) for size in range(1, degrees + 1)]
    shown: list[Sample] = []
    done = 0

    def estimate() -> Study:
        return Study(
            train_mse=train_total / (done * settings.n),
            test_mse=spread(test_mse[:, :done]),
            bias2=np.concatenate([grid.distance(m.mean[:, None]) for m in moments]),
            variance=np.array([m.variance.sum() for m in moments]),
            means=[m.mean for m in moments],
            products=[product / done for product in products],
            sets=done,
            shown=Sample(*(np.hstack(part)[:, :SHOWN_FITS] for part in zip(*shown, strict=True))),
        )

    block = max(BLOCK_WORK // (settings.n * degrees), 1)
    fresh = FreshResponses(grid, settings.sigma, settings.seed)
    for sample in population.samples(settings.seed, settings.n, settings.sets, block):
        size = sample.x.shape[1]
        fits = grid.fit(sample, settings.max_degree)
        responses = fresh.draw(size)
        train_total += fits.rss.sum(axis=1)
        for degree, coordinates in enumerate(grid.coordinates(fits)):
            test_mse[degree, done : done + size] = responses.mse(coordinates)
            moments[degree].add(coordinates)
            products[degree] += coordinates @ coordinates.T  # Only drawn, so BLAS is safe.
        if done < SHOWN_FITS:
            shown.append(sample)
        done += size
        yield Progress(done / settings.sets, estimate)
