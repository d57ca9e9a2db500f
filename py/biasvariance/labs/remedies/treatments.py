"""What each remedy does: the model that it starts from, and its knob's value at every dose."""

from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.labs.remedies.settings import DOSES, RemedySettings
from biasvariance.models.ensembles import bagging_path, ensemble_size_path
from biasvariance.models.knn import knn_path
from biasvariance.models.lasso import lasso_path
from biasvariance.models.linear import on_powers
from biasvariance.models.polynomial_path import polynomial_path
from biasvariance.models.ridge import ridge_path
from biasvariance.models.training import ModelPath, Training
from biasvariance.models.tree import leaf_size_path, pruning_path, tree_path
from biasvariance.populations.curves import CURVES

HIGH_DEGREE = 12
# Each runs from dose 0 to the last, for a model that starts by overfitting.
STEPS_DOWN = (HIGH_DEGREE, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1)
RIDGE_PENALTIES = (0, 1e-7, 1e-6, 1e-5, 1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.1, 1)
LASSO_PENALTIES = (0, 1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 2e-3, 5e-3, 0.01, 0.05, 0.3)
ALPHAS = (0, 0.001, 0.002, 0.003, 0.005, 0.01, 0.015, 0.02, 0.03, 0.1, 0.3)
DATA_FACTORS = (1, 1.25, 1.5, 2, 2.5, 3, 4, 6, 8, 12, 16)
MEMBERS = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32)  # 0 is one fit to the set itself, not a resample.


class Ensemble(Protocol):
    """A `ModelPath` along the number of members."""

    def __call__(self, training: Training, at: Floats, knobs: Floats, *, seed: int) -> Floats: ...


class Treatment(NamedTuple):
    """`model` describes the fit at a dose, with `{}` for the knob's value.

    Where the knob is not `path`'s own, `path` stays at `fixed`. The knob is then the number of
    members of `ensemble`, if there is one, and otherwise the number of training points.
    """

    knob: str
    model: str
    values: tuple[float, ...]
    path: ModelPath
    fixed: float | None = None
    ensemble: Ensemble | None = None
    single: str = ""

    def value(self, dose: int) -> str:
        if self.ensemble and not dose:
            return "none"
        return f"{self.values[dose]:g}".replace("e-0", "e-")

    def describe(self, dose: int) -> str:
        return self.single if self.ensemble and not dose else self.model.format(self.value(dose))

    @property
    def path_knobs(self) -> Floats:
        return np.array(self.values if self.fixed is None else [self.fixed], dtype=np.float64)


def treatment(settings: RemedySettings) -> Treatment:
    overfit = settings.start == "overfit"
    if settings.remedy == "data":
        degree = HIGH_DEGREE if overfit else 1
        sizes = tuple(round(settings.n * factor) for factor in DATA_FACTORS)
        model = f"degree {degree} on {{}} points"
        return Treatment("training points n", model, sizes, polynomial_path, degree)
    if settings.remedy in ("bagging", "forest"):
        return _averaging(settings, overfit)
    stiffening = _stiffening(settings)
    return stiffening if overfit else stiffening._replace(values=stiffening.values[::-1])


def _stiffening(settings: RemedySettings) -> Treatment:
    curve = CURVES[settings.target]
    powers = partial(on_powers, degree=HIGH_DEGREE, low=curve.low, high=curve.high)
    penalised = f"degree {HIGH_DEGREE} with λ = {{}}"
    return {
        "degree": Treatment("degree", "degree {}", STEPS_DOWN, polynomial_path),
        "ridge": Treatment("ridge penalty λ", penalised, RIDGE_PENALTIES, powers(ridge_path)),
        "lasso": Treatment("lasso penalty λ", penalised, LASSO_PENALTIES, powers(lasso_path)),
        "knn": Treatment("neighbours K", "kNN with K = {}", _ladder(0.7 * settings.n), knn_path),
        "depth": Treatment("tree depth", "a tree of depth {}", STEPS_DOWN, tree_path),
        "leaf": Treatment(
            "minimum leaf size", "a tree with leaf size {}", _ladder(settings.n / 2), leaf_size_path
        ),
        "pruning": Treatment("cost of a leaf α", "a tree with α = {}", ALPHAS, pruning_path),
    }[settings.remedy]


def _averaging(settings: RemedySettings, overfit: bool) -> Treatment:
    if settings.remedy == "bagging" and not overfit:
        lines = partial(bagging_path, path=polynomial_path, knob=1)
        return Treatment(
            "lines averaged M",
            "bagging with M = {}",
            MEMBERS,
            polynomial_path,
            1,
            lines,
            "one line",
        )
    depth, member, single = (
        (np.inf, "trees", "one full tree") if overfit else (1, "stumps", "one stump")
    )
    trees = partial(ensemble_size_path, depth=depth, features=settings.features)
    model = "a forest with M = {}" if settings.remedy == "forest" else "bagging with M = {}"
    return Treatment(f"{member} averaged M", model, MEMBERS, tree_path, depth, trees, single)


def _ladder(top: float) -> tuple[int, ...]:
    """Distinct whole numbers from 1 to about `top`, in equal ratios where they can be."""
    return tuple(max(dose + 1, round(top ** (dose / DOSES))) for dose in range(DOSES + 1))
