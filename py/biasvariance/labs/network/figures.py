"""The lab's figures."""

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.evaluation.network_study import Measures
from biasvariance.experiment import common
from biasvariance.experiment.figure import Axis, Band, Bars, Figure, Line, Points, Rule
from biasvariance.experiment.result import Table
from biasvariance.labs.network.study import FIRST_CHECKPOINT, NetworkSettings, Study
from biasvariance.populations.curves import CURVES


def fits_figure(settings: NetworkSettings, study: Study, now: int) -> Figure:
    curve, fits = CURVES[settings.target], study.fits[now]
    # Each set takes its own run of the seeds, so that the crowd shows both kinds of variance.
    sets = np.arange(len(fits))[:, None]
    averages = fits[sets, (sets + np.arange(settings.averaged)) % settings.starts].mean(axis=1)
    return Figure(
        f"Fits to {len(fits)} training sets after {study.checkpoints[now]} steps",
        *common.plane(curve),
        [
            Line(study.x, averages, "fit", style="faint"),
            Line(study.x, curve.f(study.x), "truth", "truth"),
            Line(study.x, fits.mean(axis=(0, 1)), "fit", "mean fit"),
            Line(study.x, averages[0], "train", "its fit", style="thin"),
            Points(study.sample.x[:, 0], study.sample.y[:, 0], "train", "one training set"),
        ],
    )


def steps_figure(settings: NetworkSettings, curve: Table, now: int) -> Figure:
    of = {name: np.asarray(column.values) for name, column in curve.columns.items()}
    steps, test, error = of["steps"], of["test_mse"], of["test_mse_error"]
    return Figure(
        f"Error as networks of width {settings.width} train",
        Axis("steps", FIRST_CHECKPOINT, settings.max_steps, log=True),
        Axis("mean squared error", 0, 0.4 + max(settings.sigma**2 - 0.16, 0) * 2),
        [
            Band(steps, test - error, test + error, "test"),
            Rule("x", now, "current", f"{now} steps"),
            Rule("y", of["noise"][0], "noise", "noise"),
            Line(steps, of["bias2"], "bias", "bias²"),
            Line(steps, of["variance"], "variance", "variance"),
            Line(steps, of["train_mse"], "train", "train"),
            Line(steps, test, "test", "test"),
            Points([now], test[steps == now], "test", style="large"),
        ],
    )


def _variance_bars(x: Floats, data: Floats, init: Floats) -> list[Bars]:
    return [
        Bars(x, data, "variance", "from data"),
        Bars(x, data + init, "validation", "from seeds", base=data),
    ]


def _variance_axis(settings: NetworkSettings) -> Axis:
    return Axis("squared error", 0, 0.2 + max(settings.sigma**2 - 0.16, 0))


def width_figure(settings: NetworkSettings, widths: Table, steps: int) -> Figure:
    of = {name: np.asarray(column.values) for name, column in widths.columns.items()}
    places = np.arange(len(settings.widths), dtype=np.float64)
    ticks = dict(zip(places.tolist(), map(str, settings.widths), strict=True))
    return Figure(
        f"Variance against width, after {steps} steps",
        Axis("width", -0.5, len(places) - 0.5, ticks=ticks),
        _variance_axis(settings),
        [
            *_variance_bars(places, of["data_variance"], of["init_variance"]),
            Line(places, of["bias2"], "bias", "bias²"),
        ],
    )


def averaging_figure(settings: NetworkSettings, measures: Measures, now: int, own: int) -> Figure:
    counts = np.arange(1, settings.starts + 1, dtype=np.float64)
    data = np.full(len(counts), measures.data_variance[now, own])
    return Figure(
        f"Averaging seeds at width {settings.width}",
        Axis("seeds averaged", 0.5, settings.starts + 0.5, whole=True),
        _variance_axis(settings),
        [
            *_variance_bars(counts, data, measures.init_variance[now, own] / counts),
            Rule("x", settings.averaged, "current"),
        ],
    )
