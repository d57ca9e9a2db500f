"""The lab's figures."""

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.experiment.figure import Axis, Bars, Figure, Line, Mark, Points, Rule
from biasvariance.labs.loss.study import CLASSES, DRAWN, HIGHEST, LOSSES, TRIED, LossSettings, Study

BIN = 0.2


def responses_figure(settings: LossSettings, study: Study) -> Figure:
    shares, exact = 1 - study.tried.measured[2, ::2], 1 - study.tried.exact[2, ::2]
    return Figure(
        "The responses, rounded into classes",
        Axis("response y", -0.5, HIGHEST + 0.5, whole=True),
        Axis("share of responses", 0, 0.5),
        [
            Bars(CLASSES, shares, "noise", "measured", width=0.96),
            Points(CLASSES, exact, "theory", "exact"),
            Points([study.best[2]], [exact[int(study.best[2])]], "class-b", "likeliest", "large"),
            Rule("x", study.best[1], "validation", "median"),
            Rule("x", study.best[0], "fit", "mean"),
            Rule("x", settings.prediction, "test", "yours"),
        ],
    )


def losses_figure(settings: LossSettings, study: Study, least: Floats, yours: Floats) -> Figure:
    marks: list[Mark] = [Rule("x", settings.prediction, "test", "yours")]
    for index, (_, label, _, role) in enumerate(LOSSES):
        x, exact = DRAWN, study.drawn[index]
        if label == "0-1":  # Constant within each class.
            x, exact = np.add.outer(CLASSES, [-0.5, 0.5]).ravel(), exact[::10].repeat(2)
        marks += [
            Line(x, exact / least[index], role),
            Points(TRIED, study.tried.measured[index] / least[index], role, style="faint"),
            Points([settings.prediction], [yours[index] / least[index]], role, label, "large"),
        ]
    return Figure(
        "Each loss: exact (lines) and measured (dots)",
        Axis("prediction", -0.5, HIGHEST + 0.5, whole=True),
        Axis("loss ÷ its least", 0.9, 2),
        marks,
    )


def estimates_figure(settings: LossSettings, study: Study) -> Figure:
    marks: list[Mark] = []
    bins, top = round(HIGHEST / BIN), 0.4
    for values, best, loss in zip(study.estimates, study.best, LOSSES, strict=False):
        counts, edges = np.histogram(values, bins, (0, HIGHEST))
        shares = counts / len(values)
        top = top if shares.max() <= top else 1
        marks += [
            Line(edges.repeat(2)[1:-1], shares.repeat(2), loss.role),
            Rule("x", best, loss.role, loss.favours),
        ]
    return Figure(
        f"Means and medians of {study.estimates.shape[1]} sets of {settings.n} responses",
        Axis("estimate", 0, 8, whole=True),
        Axis("share of sets", 0, top),
        marks,
    )
