"""Bias and variance of least-squares polynomials, along their degree."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Flags, Floats
from biasvariance.evaluation.moments import Moments
from biasvariance.evaluation.polynomial_grid import (
    MAX_DEGREE,
    FreshResponses,
    PolynomialGrid,
    polynomial_grid,
)
from biasvariance.evaluation.spread import ROUNDING, Spread, bias_resolved, first_lowest, spread
from biasvariance.experiment import common
from biasvariance.experiment.edits import EditList, Edits
from biasvariance.experiment.figure import Axis, Figure, Handles, Line, Points, Rule
from biasvariance.experiment.lab import Lab, Preset, Progress
from biasvariance.experiment.parameters import Ceiling, Choice, Seed, Whole
from biasvariance.experiment.result import Column, Quantity, Result, Table
from biasvariance.experiment.settings import Settings, refuse_above
from biasvariance.models.polynomial import PolynomialFits, fit_polynomials
from biasvariance.populations.curves import CURVES, DESIGNS, FORMULAS, CurvePopulation, Sample

SHOWN_FITS = 30
DRAWN_INPUTS = 121
BLOCK_WORK = 400_000  # Points × degrees fitted between pauses.
NEAR_BEST = 1.1
UNRESOLVED = (
    "Bias² is drawn faintly here because it is too small to measure: averaging this many sets "
    "adds about {bias2_excess} to it."
)
EDITED = (
    "Your edited set has train MSE {edited_train_mse} and expected test MSE {edited_test_mse}, "
    "against {unedited_test_mse} as drawn. The averages ignore your edits."
)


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
    design = Choice(
        "uniform", DESIGNS, "Input design", "Where the training inputs fall.", folded=True
    )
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
    edited = EditList.read(settings.edits).apply(x, y, ["a"] * len(x), _plane(grid))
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
            _fits_figure(settings, study, grid, edited.points, own_fit),
            _error_figure(settings, study),
            _along_x_figure(settings, study, grid),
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


def _plane(grid: PolynomialGrid) -> tuple[Axis, Axis]:
    return Axis("input x", grid.curve.low, grid.curve.high), Axis("response y", *grid.curve.view)


def _fits_figure(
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
        *_plane(grid),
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


def _error_figure(settings: PolynomialSettings, study: Study) -> Figure:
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


def _along_x_figure(settings: PolynomialSettings, study: Study, grid: PolynomialGrid) -> Figure:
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
