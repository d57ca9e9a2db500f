"""The curse of dimensionality: a linear model against nearest neighbours, as inputs are added."""

from collections.abc import Iterator

import numpy as np

from biasvariance.experiment import common
from biasvariance.experiment.figure import Axis, Figure, Line, Points, Rule
from biasvariance.experiment.lab import Lab, Preset, Progress
from biasvariance.experiment.parameters import Real, Seed, Whole
from biasvariance.experiment.result import Column, Quantity, Result, Table
from biasvariance.experiment.settings import Settings
from biasvariance.labs import dimensions_study
from biasvariance.labs.dimensions_study import (
    EDGE_POINTS,
    LINEAR,
    MOST_NEIGHBOURS,
    SIZES,
    TEST_X,
    Study,
)
from biasvariance.populations.cube import MOST_INPUTS, TRUTHS, CubePopulation

INPUTS = np.arange(1, MOST_INPUTS + 1)
INPUT_AXIS = Axis("inputs d", 1, MOST_INPUTS, whole=True)
CLEAR = 2  # Standard errors that a gap must exceed to name a winner.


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


def simulate(settings: DimensionsSettings) -> Iterator[Progress[Study]]:
    population = CubePopulation(TRUTHS[settings.target], settings.sigma)
    return dimensions_study.study(population, settings.n, settings.sets, settings.seed)


def present(settings: DimensionsSettings, study: Study) -> Result:
    by_inputs, by_size = _inputs_table(settings, study), _sizes_table(settings, study)
    headline = ("linear_mse", "knn_mse", "best_k", "edge")
    quantities = by_inputs.quantities(settings.d - 1, headline) | {
        "share": Quantity("Neighbourhood's share of the data", settings.share, percent=True),
        "noise": Quantity("Noise", settings.sigma * settings.sigma),
        "least_linear_mse": Quantity("Least MSE of any line (exact)", _linear_floor(settings)),
        "sets_fitted": Quantity("Training sets fitted", study.sets),
    }
    verdict, reading = _reading({name: quantity.plain for name, quantity in quantities.items()})
    return Result(
        verdict,
        f"{reading} Test MSE is {{linear_mse}} ± {{linear_mse_error}} for the linear model, and "
        "{knn_mse} ± {knn_mse_error} for kNN at its best K, {best_k}. At d = {d}, a cube with "
        "{share} of the data spans {edge} of every input's range.",
        quantities,
        {"curve": by_inputs, "sizes": by_size},
        [
            _edge_figure(settings, by_inputs),
            _error_figure(
                f"Error as inputs are added, with n = {settings.n}", by_inputs, settings, study
            ),
            _error_figure(f"Error as n grows, with d = {settings.d}", by_size, settings, study),
            _fits_figure(settings, study, int(quantities["best_k"].plain)),
        ],
    )


def _linear_floor(settings: DimensionsSettings) -> float:
    return settings.sigma * settings.sigma + TRUTHS[settings.target].beyond_lines


def _contest(settings: DimensionsSettings, study: Study, *along: int | slice) -> dict[str, Column]:
    """Both models' errors along one axis of the study."""
    mse, error = study.test_mse[along], study.error[along]
    rows, best = np.arange(len(mse)), 1 + mse[:, 1:].argmin(axis=1)
    return {
        "linear_mse": Column("Linear test MSE", mse[:, LINEAR]),
        "linear_mse_error": Column("Monte Carlo error, linear", error[:, LINEAR]),
        "knn_mse": Column("kNN test MSE", mse[rows, best]),
        "knn_mse_error": Column("Monte Carlo error, kNN", error[rows, best]),
        "best_k": Column("Best K", best),
        "fixed_k_mse": Column(f"Test MSE at K = {settings.k}", mse[:, settings.k]),
    }


def _inputs_table(settings: DimensionsSettings, study: Study) -> Table:
    contest = _contest(settings, study, slice(None), study.sizes.index(settings.n))
    best = INPUTS - 1, np.asarray(contest["best_k"].values)
    gaps = study.fits[best] - TRUTHS[settings.target].f(TEST_X)
    held = round(settings.share * EDGE_POINTS)
    columns = {
        "d": Column("Inputs d", INPUTS),
        "edge": Column("Neighbourhood's edge", settings.share ** (1 / INPUTS), percent=True),
        "measured_edge": Column("Edge, measured", study.edges[:, held - 1], percent=True),
        **contest,
        "knn_bias2": Column("kNN bias²", (gaps * gaps).mean(axis=1)),
        "knn_variance": Column("kNN variance", study.variance[best]),
    }
    return Table(f"Every d, with n = {settings.n}", columns, current=settings.d - 1)


def _sizes_table(settings: DimensionsSettings, study: Study) -> Table:
    columns = {"n": Column("Points n", study.sizes)} | _contest(settings, study, settings.d - 1)
    return Table(f"More data, with d = {settings.d}", columns, study.sizes.index(settings.n))


def _reading(numbers: dict[str, float]) -> tuple[str, str]:
    lead = numbers["linear_mse"] - numbers["knn_mse"]
    doubt = CLEAR * np.hypot(numbers["linear_mse_error"], numbers["knn_mse_error"])
    if abs(lead) <= doubt:
        return "Too close to call", "The gap between the models is within Monte Carlo error."
    if lead > 0 and numbers["knn_mse"] > numbers["least_linear_mse"]:
        return "Neighbours win", "The linear model has too few points for so many coefficients."
    if lead > 0:
        return "Neighbours win", "No line can beat {least_linear_mse}, and kNN assumes no shape."
    if numbers["least_linear_mse"] > numbers["noise"]:
        return "The linear model wins", (
            "Its shape is wrong, yet kNN does worse, with bias² {knn_bias2} and variance "
            "{knn_variance}."
        )
    return "The linear model wins", "Its shape is right, so kNN's freedom buys nothing."


def _edge_figure(settings: DimensionsSettings, table: Table) -> Figure:
    smooth = np.linspace(1, MOST_INPUTS, 77)
    return Figure(
        f"The edge of a cube that holds {100 * settings.share:.3g}% of the data",
        INPUT_AXIS,
        Axis("share of each input's range", 0, 1),
        [
            Rule("x", settings.d, "current", f"d = {settings.d}"),
            Line(smooth, settings.share ** (1 / smooth), "theory", "exact"),
            Points(INPUTS, table.columns["measured_edge"].values, "fit", "measured"),
        ],
    )


def _error_figure(title: str, table: Table, settings: DimensionsSettings, study: Study) -> Figure:
    """Both models against the table's first column."""
    (name, along), *_ = table.columns.items()
    linear, knn, fixed = (table.columns[f"{m}_mse"].values for m in ("linear", "knn", "fixed_k"))
    noise = settings.sigma * settings.sigma
    # From all d and n, so that the axis holds still while d moves.
    top = np.ceil(13 * study.test_mse[..., 1:].min(axis=-1).max()) / 10
    return Figure(
        title,
        INPUT_AXIS if name == "d" else Axis("training points n", SIZES[0], SIZES[-1], log=True),
        Axis("test MSE", 0, top),
        [
            Rule("x", settings.values[name], "current", f"{name} = {settings.values[name]}"),
            Rule("y", noise, "noise", "noise"),
            *(
                [Rule("y", floor, "theory", "best line")]
                if (floor := _linear_floor(settings)) > noise
                else []
            ),
            Line(along.values, fixed, "test", f"K = {settings.k}", style="thin"),
            Line(along.values, linear, "fit", "linear"),
            Line(along.values, knn, "test", "kNN"),
        ],
    )


def _fits_figure(settings: DimensionsSettings, study: Study, best_k: int) -> Figure:
    fits = study.fits[settings.d - 1]
    return Figure(
        f"The average fit along x₁, with d = {settings.d}",
        Axis("the input that matters, x₁", -1, 1),
        Axis("response y", -1.2, 1.2),
        [
            Line(TEST_X, TRUTHS[settings.target].f(TEST_X), "truth", "truth"),
            Line(TEST_X, fits[LINEAR], "fit", "linear"),
            Line(TEST_X, fits[best_k], "test", "kNN"),
        ],
    )


LAB = Lab(
    id="dimensions",
    title="The curse of dimensionality",
    question="Why not always use a method that assumes nothing?",
    settings=DimensionsSettings,
    simulate=simulate,
    present=present,
    presets=[
        Preset("One input", {"d": 1}),
        Preset("Twenty inputs", {"d": 20}),
        Preset("More data", {"n": 800}),
        Preset("A linear truth", {"target": "line", "d": 1}),
    ],
)
