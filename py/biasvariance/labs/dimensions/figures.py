"""The lab's figures."""

import numpy as np

from biasvariance.experiment.figure import Axis, Figure, Line, Points, Rule
from biasvariance.experiment.result import Table
from biasvariance.labs.dimensions.study import (
    LINEAR,
    SIZES,
    TEST_X,
    DimensionsSettings,
    Study,
    linear_floor,
)
from biasvariance.populations.cube import MOST_INPUTS, TRUTHS

INPUTS = np.arange(1, MOST_INPUTS + 1)
INPUT_AXIS = Axis("inputs d", 1, MOST_INPUTS, whole=True)


def edge_figure(settings: DimensionsSettings, table: Table) -> Figure:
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


def error_figure(title: str, table: Table, settings: DimensionsSettings, study: Study) -> Figure:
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
                if (floor := linear_floor(settings)) > noise
                else []
            ),
            Line(along.values, fixed, "test", f"K = {settings.k}", style="thin"),
            Line(along.values, linear, "fit", "linear"),
            Line(along.values, knn, "test", "kNN"),
        ],
    )


def fits_figure(settings: DimensionsSettings, study: Study, best_k: int) -> Figure:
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
