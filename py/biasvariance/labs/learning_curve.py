"""Training and validation error against the size of the training set, and how to read them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from biasvariance.arrays import Flags, Floats
from biasvariance.evaluation.decomposition import TEST_POINTS, Decomposition
from biasvariance.evaluation.polynomial_grid import polynomial_grid
from biasvariance.evaluation.spread import Spread, first_lowest, spread
from biasvariance.experiment.figure import Axis, Band, Figure, Line, Mark, Points, Rule
from biasvariance.experiment.lab import Lab, Preset
from biasvariance.experiment.result import Column, Quantity, Result, Table
from biasvariance.labs.learning_curve_study import (
    FOLDS,
    LADDERS,
    SIZES,
    LearningCurveSettings,
    Study,
    simulate,
)
from biasvariance.models.catalogue import MODELS
from biasvariance.populations.curves import CURVES

GOOD_SHARE = 0.25  # A fit is good if bias² + variance is at most this share of the noise,
GOOD_ERROR = 0.005  # or at most this.
WORTHWHILE = 0.6  # A remedy must leave at most this share of bias² + variance.
SIZE_AXIS = Axis("training points", SIZES[0], SIZES[-1], log=True)
UNSETTLED = (
    "At {n} points the mean validation error has not settled: the worst of {sets_fitted} sets "
    "supplies {worst_share} of it. The median, {validation_mse_median}, is the steadier figure."
)
UNRESOLVED = (
    "Bias² is drawn faintly where it is too small to measure: averaging this many sets adds "
    "variance ÷ {sets_fitted} to it."
)


class Curves(NamedTuple):
    """One level of flexibility, along the sizes."""

    train: Spread
    validation: Spread
    bias2: Floats
    bias2_error: Floats
    variance: Floats
    variance_error: Floats
    bias_resolved: Flags


def present(settings: LearningCurveSettings, study: Study) -> Result:
    level = settings.flexibility - 1
    curves = _curves(study, level)
    tables = {"curve": _table(settings, study, curves), "folds": _folds_table(study, level)}
    headline = ("train_mse", "validation_mse", "bias2", "variance", "noise")
    errors = study.by_size[study.here].test_mse.value
    best = first_lowest(errors)
    quantities = (
        tables["curve"].quantities(study.here, headline)
        | tables["folds"].quantities(-1)
        | _remedy_quantities(settings, study, best)
    )
    verdict, reading = _reading(settings, study, curves, best)
    from_folds = (
        "Five-fold cross-validation on one data set would have said {cv_mse} ± {cv_mse_error}."
    )
    settled = curves.validation.settled
    return Result(
        verdict,
        f"{reading} {from_folds}",
        quantities,
        tables,
        [
            _learning_figure(settings, study, curves),
            _terms_figure(settings, study, curves),
            _folds_figure(settings, study, curves),
            _fits_figure(settings, study),
        ],
        [UNSETTLED] * (not settled[study.here]) + [UNRESOLVED] * (not curves.bias_resolved.all()),
    )


def _curves(study: Study, level: int) -> Curves:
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


def _table(settings: LearningCurveSettings, study: Study, curves: Curves) -> Table:
    validation = curves.validation
    columns = {
        "n": Column("Points", study.sizes),
        "train_mse": Column("Train MSE", curves.train.mean),
        "validation_mse": Column("Validation MSE", validation.mean),
        "validation_mse_error": Column("± validation", validation.error),
        "validation_mse_median": Column("Median validation", validation.median),
        "worst_share": Column("Worst set's share", validation.worst_share, percent=True),
        "bias2": Column("Bias²", curves.bias2),
        "bias2_error": Column("± bias²", curves.bias2_error),
        "variance": Column("Variance", curves.variance),
        "variance_error": Column("± variance", curves.variance_error),
        "noise": Column("Noise", np.full(len(study.sizes), study.by_size[0].noise)),
    }
    title = f"Every size: {_name(settings)} (± is the Monte Carlo error)"
    return Table(title, columns, current=study.here)


def _folds_table(study: Study, level: int) -> Table:
    validation = spread(study.folds.validation[:, level])
    columns = {
        "cv_points": Column("Points in each fit", study.folds.sizes),
        "cv_train_mse": Column("Train MSE in the folds", study.folds.train[:, level].mean(axis=1)),
        "cv_mse": Column("Cross-validated MSE", validation.mean),
        "cv_mse_error": Column("Standard error over folds", validation.error),
    }
    return Table("Five-fold cross-validation on one data set", columns)


def _remedy_quantities(
    settings: LearningCurveSettings, study: Study, best: int
) -> dict[str, Quantity]:
    level, knobs = settings.flexibility - 1, LADDERS[settings.model].knobs
    now, later = study.by_size[study.here], study.by_size[-1]
    knob = MODELS[settings.model].knob
    return {
        "value": Quantity(knob.capitalize(), knobs[level]),
        "most_points": Quantity("Largest size", SIZES[-1]),
        "more_data_mse": Quantity("Validation MSE at that size", later.test_mse.value[level]),
        "best_flexibility": Quantity("Best flexibility at n", best + 1),
        "best_value": Quantity(f"Best {knob} at n", knobs[best]),
        "best_mse": Quantity("Validation MSE at the best flexibility", now.test_mse.value[best]),
        "sets_fitted": Quantity("Training sets fitted", now.sets),
    }


def _reading(
    settings: LearningCurveSettings, study: Study, curves: Curves, best: int
) -> tuple[str, str]:
    level, here, now = settings.flexibility - 1, study.here, study.by_size[study.here]
    reducible = curves.bias2 + curves.variance
    if reducible[here] <= max(GOOD_SHARE * now.noise, GOOD_ERROR):
        return "A good fit: little left to gain", (
            "At {n} points, validation error ({validation_mse}) is close to the noise ({noise}), "
            "which no model can beat. Even {most_points} points would give {more_data_mse}."
        )
    worth = WORTHWHILE * reducible[here]
    data_helps = reducible[-1] <= worth
    knob_helps = now.bias2.value[best] + now.variance.value[best] <= worth
    if curves.variance[here] > curves.bias2[here]:
        shape = "A wide gap"
        reading = (
            "At {n} points, training error ({train_mse}) is well below validation error "
            "({validation_mse}): the main fault is variance ({variance})."
        )
    else:
        shape = "Both errors high" if data_helps else "A high plateau"
        reading = (
            "At {n} points, training error is {train_mse} and validation error {validation_mse}, "
            "where the noise is {noise}: the main fault is bias² ({bias2})."
        )
    change = "simplify" if best < level else "add flexibility"
    remedies = ["get more data"] * bool(data_helps) + [change] * bool(knob_helps)
    reading += (
        " With {most_points} points the error would fall to {more_data_mse}."
        if data_helps
        else " More data is no cure: {most_points} points would give {more_data_mse}."
    )
    if knob_helps:
        knob = MODELS[settings.model].knob
        reading += f" With the points you have, {knob} = {{best_value}} gives {{best_mse}}."
    return f"{shape}: {' or '.join(remedies) or 'try another model'}", reading


def _name(settings: LearningCurveSettings) -> str:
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


def _learning_figure(settings: LearningCurveSettings, study: Study, curves: Curves) -> Figure:
    sizes, train, validation = study.sizes, curves.train, curves.validation
    return Figure(
        f"Learning curves: {_name(settings)}",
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


def _terms_figure(settings: LearningCurveSettings, study: Study, curves: Curves) -> Figure:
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


def _folds_figure(settings: LearningCurveSettings, study: Study, curves: Curves) -> Figure:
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


def _fits_figure(settings: LearningCurveSettings, study: Study) -> Figure:
    curve, now = CURVES[settings.target], study.by_size[study.here]
    x, fits = curve.midpoints(TEST_POINTS), now.shown_fits[settings.flexibility - 1].T
    return Figure(
        f"{len(fits)} fits, each to its own {settings.n} points",
        Axis("input x", curve.low, curve.high),
        Axis("response y", *curve.view),
        [
            Line(x, fits, "fit", style="faint"),
            Line(x, curve.f(x), "truth", "truth"),
            Line(x, fits[0], "train", "its fit", style="thin"),
            Points(study.data.x.ravel(), study.data.y.ravel(), "train", "the one data set"),
        ],
    )


LAB = Lab(
    id="learning-curve",
    title="Learning curves",
    question="Would more data help, or do you need a different model?",
    settings=LearningCurveSettings,
    simulate=simulate,
    present=present,
    presets=[
        Preset("A wide gap", {"flexibility": 9, "n": 40}),
        Preset("A high plateau", {"flexibility": 1, "n": 100}),
        Preset("A good fit", {"flexibility": 3, "n": 100}),
        Preset("A gap that never closes", {"model": "knn", "flexibility": 10}),
        Preset("Bias that data cures", {"model": "knn", "flexibility": 3}),
    ],
)
