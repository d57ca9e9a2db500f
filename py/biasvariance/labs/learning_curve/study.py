"""The lab's settings and simulation: every size, at every level of flexibility."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from biasvariance.arrays import Flags, Floats, Indices
from biasvariance.evaluation.decomposition import Decomposer, Decomposition, training_sets
from biasvariance.evaluation.resampling import assign_folds, cross_validate
from biasvariance.evaluation.spread import Spread
from biasvariance.experiment import common
from biasvariance.experiment.lab import Progress
from biasvariance.experiment.parameters import Choice, Seed, Whole
from biasvariance.experiment.settings import Settings, refuse_above
from biasvariance.models.catalogue import MODELS
from biasvariance.models.ensembles import forest_path
from biasvariance.models.linear import on_powers
from biasvariance.models.training import ModelPath, Training
from biasvariance.populations.curves import CURVES, FORMULAS, CurvePopulation

SIZES = (10, 15, 20, 30, 40, 60, 100, 200, 500)
FOLDS = 5
FOLD_SHARES = (0.25, 0.35, 0.5, 0.7, 1)  # Of the points outside a fold.
PENALISED_DEGREE = 10
FOREST_TREES = 20
SHOWN_FITS = 20
MOST_BLOCKS = 400


class Ladder(NamedTuple):
    """A model's knob at each level, stiffest first. `block` sets are fitted between pauses."""

    knobs: tuple[float, ...]
    block: int


_COUNTING = tuple(range(1, 11))
LADDERS = {
    "polynomial": Ladder(_COUNTING, 20),
    "ridge": Ladder((10, 3, 1, 0.3, 0.1, 0.03, 0.01, 1e-3, 1e-4, 1e-5), 20),
    "lasso": Ladder((0.5, 0.3, 0.2, 0.1, 0.05, 0.03, 0.01, 3e-3, 1e-3, 1e-4), 20),
    "knn": Ladder((50, 30, 20, 15, 10, 7, 5, 3, 2, 1), 3),
    "tree": Ladder(_COUNTING, 10),
    "forest": Ladder(_COUNTING, 1),
}


class LearningCurveSettings(Settings):
    model = Choice(
        "polynomial",
        {name: MODELS[name].title for name in LADDERS},
        "Model",
        f"Ridge and lasso penalise a polynomial of degree {PENALISED_DEGREE}.",
    )
    flexibility = Whole(
        5,
        1,
        10,
        "Flexibility",
        "The degree or the depth. For the other models, a higher level has a lower penalty or K.",
        view=True,
    )
    n = Whole(
        30,
        SIZES[0],
        SIZES[-2],
        "Points you have, n",
        "The size at which the curves are read, and of the data set that is cross-validated.",
        log=True,
    )
    sigma = common.sigma()
    target = common.target(FORMULAS, folded=True)
    sets = common.sets(200, 1000)
    seed = Seed()

    def check(self) -> None:
        most = MOST_BLOCKS * LADDERS[self.model].block
        refuse_above(most, self.sets, f"sets, with the {self.model} model,")

    @property
    def path(self) -> ModelPath:
        curve = CURVES[self.target]
        if self.model in ("ridge", "lasso"):
            return on_powers(MODELS[self.model].path, PENALISED_DEGREE, curve.low, curve.high)
        if self.model == "forest":
            return partial(forest_path, trees=FOREST_TREES, seed=self.seed)
        return MODELS[self.model].path


class CrossValidation(NamedTuple):
    """A learning curve from one data set. The errors are (sizes, levels, folds)."""

    sizes: Indices
    train: Floats
    validation: Floats


class Study(NamedTuple):
    """`by_size[here]` is at n, and `data` is the first training set of that size."""

    sizes: Indices
    by_size: list[Decomposition]
    here: int
    data: Training
    folds: CrossValidation


def simulate(settings: LearningCurveSettings) -> Iterator[Progress[Study]]:
    population = CurvePopulation(CURVES[settings.target], settings.sigma)
    n, sets, seed, path = settings.n, settings.sets, settings.seed, settings.path
    knobs = np.array(LADDERS[settings.model].knobs, dtype=np.float64)
    sizes = sorted({*SIZES, n})
    decomposers = [
        Decomposer(population, sets, seed, shown=SHOWN_FITS if size == n else 0) for size in sizes
    ]

    data = next(training_sets(population, seed, n, 1, 1))
    fold, scores = assign_folds(n, FOLDS, seed), []
    fold_sizes = sorted({round(share * (n - n // FOLDS)) for share in FOLD_SHARES})
    for size in fold_sizes:
        scores.append(cross_validate(path, data, knobs, fold, size))
        yield Progress(0)
    folds = CrossValidation(np.array(fold_sizes), *np.stack(scores, axis=1))

    def estimate() -> Study:
        by_size = [decomposer.estimate() for decomposer in decomposers]
        return Study(np.array(sizes), by_size, sizes.index(n), data, folds)

    # Each smaller set is the start of a larger one, so the curves are smooth and paired.
    for largest in training_sets(population, seed, sizes[-1], sets, LADDERS[settings.model].block):
        for size, decomposer in zip(sizes, decomposers, strict=True):
            decomposer.fit(path, Training(largest.x[:size], largest.y[:size]), knobs)
            done = decomposers[-1].done
            yield Progress(done / sets, estimate if done > 1 else None)


class Curves(NamedTuple):
    """One level of flexibility, along the sizes."""

    train: Spread
    validation: Spread
    bias2: Floats
    bias2_error: Floats
    variance: Floats
    variance_error: Floats
    bias_resolved: Flags


def curves_at(study: Study, level: int) -> Curves:
    def along_sizes(pick: Callable[[Decomposition], ArrayLike]) -> Floats:
        return np.array([pick(at) for at in study.by_size])[..., level].T

    return Curves(
        Spread(*along_sizes(lambda at: at.train_spread)),
        Spread(*along_sizes(lambda at: at.test_spread)),
        along_sizes(lambda at: at.bias2.value),
        along_sizes(lambda at: at.bias2.error),
        along_sizes(lambda at: at.variance.value),
        along_sizes(lambda at: at.variance.error),
        along_sizes(lambda at: at.bias_resolved) > 0,
    )
