"""The lab's figures."""

import numpy as np

from biasvariance.evaluation.polynomial_grid import PolynomialGrid
from biasvariance.experiment import common
from biasvariance.experiment.figure import Axis, Figure, Handles, Line, Points, Rule
from biasvariance.labs.polynomial.study import PolynomialSettings, Study
from biasvariance.models.polynomial import PolynomialFits

DRAWN_INPUTS = 121


def fits_figure(
    settings: PolynomialSettings,
    study: Study,
    grid: PolynomialGrid,
    points: Handles,
    own_fit: PolynomialFits | None,
) -> Figure:
    curve = grid.curve
    x = curve.at(np.linspace(0, 1, DRAWN_INPUTS))
    # Refitted at points, because coordinates lose the middle of a curve that is huge at its ends.
    fits = grid.fit(study.shown, settings.degree).predict(grid.centred(x)[:, None])[-1].T
    its_fit = own_fit.predict(grid.centred(x)[:, None])[-1, :, 0] if own_fit else fits[0]
    return Figure(
        f"{len(fits)} fits of degree {settings.degree}, each to its own training set",
        *common.plane(grid.curve),
        [
            Line(x, fits, "fit", style="faint"),
            Line(grid.x, grid.f, "truth", "truth"),
            Line(x, fits.mean(axis=0), "fit", "mean fit"),
            Line(x, its_fit, "train", "its fit", style="plain" if own_fit else "thin"),
            Points(
                points.x, points.y, "train", "your edited set" if own_fit else "one training set"
            ),
        ],
        points,
    )


def error_figure(settings: PolynomialSettings, study: Study) -> Figure:
    degrees = np.arange(settings.max_degree + 1)
    return Figure(
        "Error against degree",
        Axis("degree", 0, max(settings.max_degree, 1), whole=True),
        Axis("mean squared error", 1e-3, 10, log=True),
        [
            Rule("x", settings.degree, "current", f"degree {settings.degree}"),
            Rule("y", settings.sigma * settings.sigma, "noise", "noise"),
            Line(degrees, study.bias2, "bias", style="faint"),
            Line(degrees, np.where(study.bias_resolved, study.bias2, np.nan), "bias", "bias²"),
            Line(degrees, study.variance, "variance", "variance"),
            Line(degrees, study.train_mse, "train", "train"),
            Line(degrees, study.test_mse.median, "test", "median", style="thin"),
            Line(degrees, study.test_mse.mean, "test", "test"),
            Points(
                [settings.degree], [study.test_mse.mean[settings.degree]], "test", style="large"
            ),
        ],
    )


def along_x_figure(settings: PolynomialSettings, study: Study, grid: PolynomialGrid) -> Figure:
    basis = grid.basis[: settings.degree + 1]
    mean = study.means[settings.degree] @ basis
    mean_square = ((study.products[settings.degree] @ basis) * basis).sum(axis=0)
    variance = mean_square - mean * mean
    # Far below the peak, this difference is rounding error: leave a gap there.
    variance[np.abs(variance) < 1e-14 * mean_square.max()] = np.nan
    return Figure(
        f"Where the error of degree {settings.degree} arises",
        Axis("input x", grid.curve.low, grid.curve.high),
        Axis("squared error at x", 1e-4, 100, log=True),
        [
            Rule("y", settings.sigma * settings.sigma, "noise", "noise"),
            Line(grid.x, (mean - grid.f) ** 2, "bias", "bias²"),
            Line(grid.x, variance, "variance", "variance"),
        ],
    )
