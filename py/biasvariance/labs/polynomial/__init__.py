"""Bias and variance of least-squares polynomials, along their degree."""

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.evaluation.polynomial_grid import PolynomialGrid, polynomial_grid
from biasvariance.evaluation.spread import ROUNDING, first_lowest
from biasvariance.experiment import common
from biasvariance.experiment.edits import EditList
from biasvariance.experiment.lab import Lab, Preset
from biasvariance.experiment.result import Column, Quantity, Result, Table
from biasvariance.labs.polynomial.figures import along_x_figure, error_figure, fits_figure
from biasvariance.labs.polynomial.study import PolynomialSettings, Study, simulate
from biasvariance.models.polynomial import PolynomialFits, fit_polynomials
from biasvariance.populations.curves import CURVES

NEAR_BEST = 1.1
UNRESOLVED = (
    "Bias² is drawn faintly here because it is too small to measure: averaging this many sets "
    "adds about {bias2_excess} to it."
)
EDITED = (
    "Your edited set has train MSE {edited_train_mse} and expected test MSE {edited_test_mse}, "
    "against {unedited_test_mse} as drawn. The averages ignore your edits."
)


def present(settings: PolynomialSettings, study: Study) -> Result:
    grid = polynomial_grid(CURVES[settings.target])
    table = _table(settings, study, grid)
    errors = study.test_mse.mean
    best = first_lowest(errors)
    headline = ("train_mse", "test_mse", "bias2", "variance", "noise")
    quantities = table.quantities(settings.degree, headline) | {
        "best_degree": Quantity("Best degree", best),
        "best_test_mse": Quantity("Test MSE at the best degree", errors[best]),
        "bias2_excess": Quantity("Variance ÷ sets", study.variance[settings.degree] / study.sets),
        "sets_fitted": Quantity("Training sets fitted", study.sets),
    }
    verdict, reading = _reading(settings.degree, best, errors)
    resolved = study.bias_resolved[settings.degree] or errors[settings.degree] < ROUNDING
    notes = [] if resolved else [UNRESOLVED]
    x, y = study.shown.x[:, 0], study.shown.y[:, 0]
    edited = EditList.read(settings.edits).apply(x, y, ["a"] * len(x), common.plane(grid.curve))
    own_fit = None
    if edited.changed:
        own_fit = _fit(grid, edited.points.x, edited.points.y, settings.degree)
        as_drawn = _fit(grid, x, y, settings.degree)
        quantities |= _edited_numbers(settings, grid, own_fit, as_drawn)
        notes.append(EDITED)
    return Result(
        verdict,
        f"{reading} {_sureness(settings.degree, study)}",
        quantities,
        {"curve": table},
        [
            fits_figure(settings, study, grid, edited.points, own_fit),
            error_figure(settings, study),
            along_x_figure(settings, study, grid),
        ],
        notes + edited.notes,
    )


def _table(settings: PolynomialSettings, study: Study, grid: PolynomialGrid) -> Table:
    degrees = np.arange(settings.max_degree + 1)
    noise = np.full(len(degrees), settings.sigma * settings.sigma)
    test = study.test_mse
    columns = {
        "degree": Column("Degree", degrees),
        "train_mse": Column("Train MSE", study.train_mse),
        "bias2": Column("Bias²", study.bias2),
        "variance": Column("Variance", study.variance),
        "noise": Column("Noise", noise),
        "total": Column("Sum of the three", study.bias2 + study.variance + noise),
        "test_mse": Column("Test MSE", test.mean),
        "test_mse_error": Column("Monte Carlo error", test.error),
        "test_mse_median": Column("Median test MSE", test.median),
        "worst_share": Column("Worst set's share", test.worst_share, percent=True),
        "least_bias2": Column("Least possible bias² (exact)", grid.best_error[degrees]),
    }
    return Table("Every degree", columns, current=settings.degree)


def _reading(degree: int, best: int, errors: Floats) -> tuple[str, str]:
    lowest = "Test error is lowest at degree {best_degree}, where it is {best_test_mse}."
    if errors[degree] <= NEAR_BEST * errors[best] + ROUNDING:
        return "About right", (
            "Degree {degree} balances bias² ({bias2}) against variance ({variance}). " + lowest
        )
    if degree < best:
        return "Underfitting", (
            "Degree {degree} is too stiff to follow the curve, so the fits miss it in the same "
            "way: bias² is {bias2}. " + lowest
        )
    return "Overfitting", (
        "Degree {degree} bends to suit each training set, so the fits disagree: variance is "
        "{variance}, while training error is only {train_mse}. " + lowest
    )


def _sureness(degree: int, study: Study) -> str:
    if study.test_mse.settled[degree]:
        return "Over {sets_fitted} sets the mean has settled, at {test_mse} ± {test_mse_error}."
    return (
        "The mean ({test_mse} ± {test_mse_error}) has not settled: the worst of {sets_fitted} sets "
        "supplies {worst_share} of it. The median is {test_mse_median}."
    )


def _fit(grid: PolynomialGrid, x: Floats, y: Floats, degree: int) -> PolynomialFits:
    """Unlike `grid.fit`, this allows for the clusters and ties that a reader can make."""
    return fit_polynomials(grid.centred(x)[:, None], y[:, None], degree)


def _edited_numbers(
    settings: PolynomialSettings, grid: PolynomialGrid, own: PolynomialFits, drawn: PolynomialFits
) -> dict[str, Quantity]:
    after, before = (
        grid.distance([*grid.coordinates(fit)][-1])[0] + settings.sigma * settings.sigma
        for fit in (own, drawn)
    )
    return {
        "edited_train_mse": Quantity("Edited set's train MSE", own.rss[-1, 0] / own.basis.shape[1]),
        "edited_test_mse": Quantity("Edited set's expected test MSE", after),
        "unedited_test_mse": Quantity("The same without the edits", before),
    }


_SMALL_GRID = {"design": "grid", "n": 16, "sigma": 0.18, "max_degree": 12, "degree": 4}

LAB = Lab(
    id="polynomial",
    title="Bias and variance",
    question="Why does a closer fit to the data so often predict worse?",
    settings=PolynomialSettings,
    simulate=simulate,
    present=present,
    presets=[
        Preset("Too stiff", {"degree": 1}),
        Preset("Too flexible", {"degree": 9}),
        Preset("More data", {"degree": 9, "n": 300}),
        Preset("Through every point", {"n": 12, "max_degree": 11, "degree": 11}),
        Preset("Sine on a grid", _SMALL_GRID | {"target": "sine"}),
        Preset("Cubic on a grid", _SMALL_GRID | {"target": "cubic"}),
        Preset("Step on a grid", _SMALL_GRID | {"target": "step"}),
    ],
)
