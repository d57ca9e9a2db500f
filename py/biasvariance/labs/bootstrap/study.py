"""The lab's settings and simulation: four models, each measured in two ways."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.evaluation.decomposition import Decomposer, Decomposition, training_sets
from biasvariance.evaluation.resampling import Bootstrap, bootstrap, bootstrap_counts
from biasvariance.experiment import common
from biasvariance.experiment.lab import Progress
from biasvariance.experiment.parameters import Choice, Seed, Whole
from biasvariance.experiment.settings import Settings, refuse_above
from biasvariance.models.catalogue import MODELS
from biasvariance.models.training import Training
from biasvariance.populations.curves import CURVES, FORMULAS, CurvePopulation
from biasvariance.streams import stream

TITLES = {"line": "Line", "polynomial": "Polynomial", "knn": "kNN", "tree": "Tree"}
SETS_PER_BOOTSTRAP = 20  # The first of every so many training sets is also resampled.
SHOWN_FITS = 20
BLOCK_POINTS = 6000  # Points × rounds fitted between pauses.


class BootstrapSettings(Settings):
    model = Choice("knn", TITLES, "Model", "All four are fitted. This one is shown.", view=True)
    n = common.n(60, 10, 400)
    sigma = common.sigma()
    rounds = Whole(
        100,
        10,
        1000,
        "Resamples",
        "How many times the data set is resampled and refitted.",
        log=True,
    )
    target = common.target(FORMULAS, folded=True)
    degree = Whole(5, 2, 9, "Polynomial's degree", "The polynomial's highest power.", folded=True)
    k = Whole(5, 1, 10, "kNN's K", "How many neighbours are averaged.", folded=True)
    depth = Whole(4, 1, 10, "Tree's depth", "The most splits from root to leaf.", folded=True)
    sets = common.sets(500, 1500)
    seed = Seed()

    def check(self) -> None:
        work = (self.n + 100) * self.rounds * self.sets
        refuse_above(250_000_000, work, "(n + 100) × rounds × sets")

    @property
    def models(self) -> list[tuple[str, int]]:
        """Each model's name in the catalogue and its knob, in the order of `TITLES`."""
        return [
            ("polynomial", 1),
            ("polynomial", self.degree),
            ("knn", self.k),
            ("tree", self.depth),
        ]


class Measured(NamedTuple):
    """One model's truth, and the bootstrap of each data set. `shown` are the first one's refits."""

    truth: Decomposition
    bootstraps: list[Bootstrap]
    shown: Floats


class Study(NamedTuple):
    """`data` is the first data set, and `counts` are its resamples."""

    models: dict[str, Measured]
    data: Training
    counts: Floats


def simulate(settings: BootstrapSettings) -> Iterator[Progress[Study]]:
    population = CurvePopulation(CURVES[settings.target], settings.sigma)
    n, sets, seed, rounds = settings.n, settings.sets, settings.seed, settings.rounds
    fitters = [(MODELS[name].path, np.array([float(knob)])) for name, knob in settings.models]
    truths = [Decomposer(population, sets, seed, shown=SHOWN_FITS) for _ in fitters]
    bootstraps: list[list[Bootstrap]] = [[] for _ in fitters]
    first = next(training_sets(population, seed, n, 1, 1))
    counts = next(bootstrap_counts(n, rounds, rounds, stream(seed, "bootstrap")))
    resamples = first._replace(counts=counts[:, :SHOWN_FITS])
    shown = [path(resamples, truths[0].at, knob)[0] for path, knob in fitters]

    def estimate() -> Study:
        parts = zip(TITLES, truths, bootstraps, shown, strict=True)
        finished = len(bootstraps[-1])
        models = {name: Measured(t.estimate(), b[:finished], fits) for name, t, b, fits in parts}
        return Study(models, first, counts)

    for index, training in enumerate(training_sets(population, seed, n, sets, SETS_PER_BOOTSTRAP)):
        done, data = truths[-1].done / sets, Training(training.x[..., :1], training.y[:, :1])
        for (path, knob), truth, estimates in zip(fitters, truths, bootstraps, strict=True):
            truth.fit(path, training, knob)
            own_seed, block = data_set_seed(seed, index), BLOCK_POINTS // n
            for progress in bootstrap(path, data, knob, rounds=rounds, seed=own_seed, block=block):
                yield Progress(done, estimate if index else None)
                if progress.done == 1 and progress.estimate:
                    estimates.append(progress.estimate())
        yield Progress(truths[-1].done / sets, estimate)


def data_set_seed(seed: int, index: int) -> int:
    """Each data set has its own resamples. Users' seeds stop at 2³², so these never collide."""
    return seed + (index << 32)


def in_order(study: Study) -> tuple[Floats, Floats]:
    order = np.argsort(study.data.x.ravel(), kind="stable")
    return study.data.x.ravel()[order], study.data.y.ravel()[order]
