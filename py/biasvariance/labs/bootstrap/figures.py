"""The lab's figures."""

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.evaluation.decomposition import TEST_POINTS
from biasvariance.evaluation.polynomial_grid import polynomial_grid
from biasvariance.evaluation.spread import spread
from biasvariance.experiment import common
from biasvariance.experiment.figure import Axis, Bars, Figure, Line, Mark, Points, Rule
from biasvariance.experiment.result import Table
from biasvariance.labs.bootstrap.study import TITLES, BootstrapSettings, Study, in_order
from biasvariance.populations.curves import CURVES

PLACES = np.arange(len(TITLES), dtype=np.float64)
MODEL_TICKS = dict(zip(PLACES.tolist(), TITLES.values(), strict=True))


def data_points(study: Study) -> Points:
    return Points(*in_order(study), "train", "the data set")


def fits_figure(settings: BootstrapSettings, fits: Floats, source: str, *data: Mark) -> Figure:
    curve = CURVES[settings.target]
    x = curve.midpoints(TEST_POINTS)
    return Figure(
        f"{TITLES[settings.model]} fits to {fits.shape[1]} {source}",
        *common.plane(curve),
        [
            Line(x, fits.T, "fit", style="faint"),
            Line(x, curve.f(x), "truth", "truth"),
            Line(x, fits.mean(axis=1), "fit", "mean fit"),
            *data,
        ],
    )


def terms_figure(settings: BootstrapSettings, table: Table) -> Figure:
    noise, true_sum, variance, boot_sum, boot_variance = (
        np.asarray(table.columns[name].values, dtype=np.float64)
        for name in (
            "noise",
            "bias2_plus_noise",
            "variance",
            "boot_bias2_plus_noise",
            "boot_variance",
        )
    )
    left, right, width = PLACES - 0.19, PLACES + 0.19, 0.36
    floors = noise[0] + polynomial_grid(CURVES[settings.target]).best_error[[1, settings.degree]]
    across = (left[:2, None] + [-width / 2, width / 2, np.nan]).ravel()
    return Figure(
        "The truth (left) and the bootstrap (right)",
        Axis("model", -0.5, len(TITLES) - 0.5, ticks=MODEL_TICKS),
        Axis("squared error", 0, 1.75 * (true_sum[0] + variance[0])),
        [
            Bars(left, noise, "noise", "noise", width=width),
            Bars(left, true_sum, "bias", "bias²", noise, width),
            Bars(right, boot_sum, "validation", "bias² + noise", width=width),
            Bars(left, true_sum + variance, "variance", "variance", true_sum, width),
            Bars(right, boot_sum + boot_variance, "variance", base=boot_sum, width=width),
            Line(across, floors.repeat(3), "theory", "exact floor"),
        ],
    )


def ratio_figure(ratios: Floats) -> Figure:
    count = ratios.shape[-1]
    scatter = PLACES[:, None] + 0.2 * ((np.arange(count) + 0.5) / count - 0.5)
    medians = spread(ratios).median
    return Figure(
        f"How far off it is, in each of {count} data sets",
        Axis("model", -0.5, len(TITLES) - 0.5, ticks=MODEL_TICKS),
        Axis("bootstrap ÷ truth", 0.1, 10, log=True),
        [
            Rule("y", 1, "truth", "truth"),
            Points((scatter - 0.18).ravel(), ratios[0].ravel(), "validation", style="faint"),
            Points((scatter + 0.18).ravel(), ratios[1].ravel(), "variance", style="faint"),
            Points(PLACES - 0.18, medians[0], "validation", "bias² + noise", style="large"),
            Points(PLACES + 0.18, medians[1], "variance", "variance", style="large"),
        ],
    )


def two_worlds_figure(settings: BootstrapSettings, study: Study) -> Figure:
    curve, (x, y) = CURVES[settings.target], in_order(study)
    grid = curve.midpoints(TEST_POINTS)
    return Figure(
        "Two truths that would give the same data",
        *common.plane(curve),
        [
            Line(grid, curve.f(grid), "truth", "f, plus noise"),
            Line(x, y, "bias", "no noise", style="thin"),
            data_points(study),
        ],
    )
