"""The curse of dimensionality: a linear model against nearest neighbours, as inputs are added."""

import numpy as np

from biasvariance.experiment.lab import Lab, Preset
from biasvariance.experiment.result import Column, Quantity, Result, Table
from biasvariance.labs.dimensions.figures import INPUTS, edge_figure, error_figure, fits_figure
from biasvariance.labs.dimensions.study import (
    EDGE_POINTS,
    LINEAR,
    TEST_X,
    DimensionsSettings,
    Study,
    linear_floor,
    simulate,
)
from biasvariance.populations.cube import TRUTHS

CLEAR = 2  # Standard errors that a gap must exceed to name a winner.


def present(settings: DimensionsSettings, study: Study) -> Result:
    by_inputs, by_size = _inputs_table(settings, study), _sizes_table(settings, study)
    headline = ("linear_mse", "knn_mse", "best_k", "edge")
    quantities = by_inputs.quantities(settings.d - 1, headline) | {
        "share": Quantity("Neighbourhood's share of the data", settings.share, percent=True),
        "noise": Quantity("Noise", settings.sigma * settings.sigma),
        "least_linear_mse": Quantity("Least MSE of any line (exact)", linear_floor(settings)),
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
            edge_figure(settings, by_inputs),
            error_figure(
                f"Error as inputs are added, with n = {settings.n}", by_inputs, settings, study
            ),
            error_figure(f"Error as n grows, with d = {settings.d}", by_size, settings, study),
            fits_figure(settings, study, int(quantities["best_k"].plain)),
        ],
    )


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
