"""The lab's figures."""

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.evaluation.decomposition import TEST_POINTS
from biasvariance.evaluation.polynomial_grid import polynomial_grid
from biasvariance.experiment import common
from biasvariance.experiment.figure import Axis, Band, Figure, Line, Mark, Points, Rule
from biasvariance.labs.learning_curve.study import (
    FOLDS,
    LADDERS,
    SIZES,
    Curves,
    LearningCurveSettings,
    Study,
)
from biasvariance.models.catalogue import MODELS
from biasvariance.populations.curves import CURVES

SIZE_AXIS = Axis("training points", SIZES[0], SIZES[-1], log=True)


def model_name(settings: LearningCurveSettings) -> str:
    model, value = MODELS[settings.model], LADDERS[settings.model].knobs[settings.flexibility - 1]
    return f"{model.title.lower()}, {model.knob} = {value:g}"


def _error_axis(settings: LearningCurveSettings) -> Axis:
    """Fixed by the noise alone, so that it holds still as the model changes."""
    return Axis("mean squared error", 0, max(0.5, 3 * settings.sigma * settings.sigma))


def _guides(settings: LearningCurveSettings) -> list[Mark]:
    return [
        Rule("x", settings.n, "current", f"n = {settings.n}"),
        Rule("y", settings.sigma * settings.sigma, "noise", "noise"),
    ]


def learning_figure(settings: LearningCurveSettings, study: Study, curves: Curves) -> Figure:
    sizes, train, validation = study.sizes, curves.train, curves.validation
    return Figure(
        f"Learning curves: {model_name(settings)}",
        SIZE_AXIS,
        _error_axis(settings),
        [
            Band(sizes, train.low, train.high, "train"),
            Band(sizes, validation.low, validation.high, "validation", "80% of sets"),
            *_guides(settings),
            Line(sizes, train.mean, "train", "train"),
            Line(sizes, validation.median, "validation", "median", style="thin"),
            Line(sizes, validation.mean, "validation", "validation"),
        ],
    )


def terms_figure(settings: LearningCurveSettings, study: Study, curves: Curves) -> Figure:
    sizes = study.sizes
    return Figure(
        "The true bias², variance and noise",
        SIZE_AXIS,
        Axis("squared error", 1e-5, 10, log=True),
        [
            *_guides(settings),
            *_theory(settings, sizes.astype(np.float64)),
            Line(sizes, curves.bias2, "bias", "bias²", style="faint"),
            Line(sizes, np.where(curves.bias_resolved, curves.bias2, np.nan), "bias"),
            Line(sizes, curves.variance, "variance", "variance"),
        ],
    )


def _theory(settings: LearningCurveSettings, sizes: Floats) -> list[Mark]:
    """The variance that theory gives for large n, where it gives one."""
    value = int(LADDERS[settings.model].knobs[settings.flexibility - 1])
    if settings.model == "polynomial":
        grid = polynomial_grid(CURVES[settings.target])
        variance = grid.variance_times_n(value, settings.sigma) / sizes
    elif settings.model == "knn":
        variance = settings.sigma * settings.sigma / np.minimum(value, sizes)
    else:
        return []
    return [Line(sizes, variance, "theory", "theory")]


def folds_figure(settings: LearningCurveSettings, study: Study, curves: Curves) -> Figure:
    sizes = study.folds.sizes
    train, validation = (errors[:, settings.flexibility - 1] for errors in study.folds[1:])
    known = slice(study.here + 1)
    return Figure(
        f"What {FOLDS} folds of one data set would have said",
        Axis("training points", 0, settings.n, whole=True),
        _error_axis(settings),
        [
            Band(sizes, train.min(axis=1), train.max(axis=1), "train"),
            Band(sizes, validation.min(axis=1), validation.max(axis=1), "validation", "all folds"),
            Line(study.sizes[known], curves.validation.median[known], "truth", style="thin"),
            Points(study.sizes[known], curves.validation.median[known], "truth", "true median"),
            Line(sizes, train.mean(axis=1), "train", "train"),
            Line(sizes, validation.mean(axis=1), "validation", "validation"),
        ],
    )


def fits_figure(settings: LearningCurveSettings, study: Study) -> Figure:
    curve, now = CURVES[settings.target], study.by_size[study.here]
    x, fits = curve.midpoints(TEST_POINTS), now.shown_fits[settings.flexibility - 1].T
    return Figure(
        f"{len(fits)} fits, each to its own {settings.n} points",
        *common.plane(curve),
        [
            Line(x, fits, "fit", style="faint"),
            Line(x, curve.f(x), "truth", "truth"),
            Line(x, fits[0], "train", "its fit", style="thin"),
            Points(study.data.x.ravel(), study.data.y.ravel(), "train", "the one data set"),
        ],
    )
