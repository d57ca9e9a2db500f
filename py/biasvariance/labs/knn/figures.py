"""The lab's figures."""

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.drawing.contour import contour, finer
from biasvariance.experiment.figure import Axis, Band, Figure, Handles, Line, Points, Raster, Rule
from biasvariance.experiment.result import Table
from biasvariance.labs.knn.study import COARSE_MAP, KnnSettings, Study
from biasvariance.models.knn_two_classes import decider

REGION_SHADE = 3 / 8


def by_k(values: Floats, n: int) -> Floats:
    """Give each even K the value of the odd K below it."""
    return np.repeat(values, 2)[:n]


def plane(study: Study) -> tuple[Axis, Axis]:
    across, up = study.map.bounds.tolist()
    return Axis("x₁", *across), Axis("x₂", *up)


def regions_figure(k: int, study: Study, points: Handles, lead: Floats, bayes: Line) -> Figure:
    lead = lead.reshape(study.map.shape)
    second, is_b = finer(lead) > 0, np.array(points.kinds) == "b"
    return Figure(
        f"Regions of K = {k} on one training set",
        *plane(study),
        [
            Raster(REGION_SHADE * ~second, "class-a"),
            Raster(REGION_SHADE * second, "class-b"),
            Line(*contour(study.map.x, study.map.y, lead), "current", "kNN"),
            bayes,
            Points(points.x[~is_b], points.y[~is_b], "class-a", "class A"),
            Points(points.x[is_b], points.y[is_b], "class-b", "class B"),
        ],
        points,
    )


def _k_axis(settings: KnnSettings) -> Axis:
    return Axis("neighbours K", 1, settings.n, log=True, whole=True)


def error_figure(settings: KnnSettings, table: Table, study: Study) -> Figure:
    ks, train, test = (table.columns[name].values for name in ("k", "train_error", "test_error"))
    spread = study.test_error
    return Figure(
        "Error rate against K",
        _k_axis(settings),
        Axis("error rate", 0, 0.5 if spread.mean.max() <= 0.5 else 0.7),
        [
            Band(
                ks,
                by_k(spread.low, settings.n),
                by_k(spread.high, settings.n),
                "test",
                "80% of sets",
            ),
            Rule("x", settings.k, "current", f"K = {settings.k}"),
            Rule("y", study.bayes_error, "noise", "Bayes"),
            Line(ks, train, "train", "train"),
            Line(ks, test, "test", "test"),
            Points([settings.k], [spread.mean[decider(settings.k)]], "test", style="large"),
        ],
    )


def disagreement_figure(k: int, study: Study, bayes: Line) -> Figure:
    share = finer(study.votes[:, decider(k)].reshape(COARSE_MAP[::-1]) / study.sets)
    return Figure(
        f"Where {study.sets} fits with K = {k} disagree",
        *plane(study),
        [Raster(2 * np.minimum(share, 1 - share), "variance", "darkest: an even split"), bayes],
    )


def terms_figure(settings: KnnSettings, table: Table) -> Figure:
    ks, bias, cost, gain = (
        np.asarray(table.columns[name].values)
        for name in ("k", "bias_cost", "variance_cost", "variance_gain")
    )
    excess = bias + cost - gain
    top = max(np.ceil(20 * max(excess.max(), bias.max(), cost.max())), 1) / 20
    return Figure(
        "What bias and variance add to the Bayes error",
        _k_axis(settings),
        Axis("error rate", -max(top / 4, 1.1 * gain.max()), top),
        [
            Rule("x", settings.k, "current", f"K = {settings.k}"),
            Line(ks, bias, "bias", "bias"),
            Line(ks, cost, "variance", "variance"),
            Line(ks, -gain, "variance", "its gain", style="thin"),
            Line(ks, excess, "test", "in all"),
        ],
    )
