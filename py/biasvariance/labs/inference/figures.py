"""The lab's figures."""

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.experiment.figure import Axis, Band, Figure, Line, Mark, Points, Rule
from biasvariance.experiment.result import Table
from biasvariance.labs.inference.study import InferenceSettings, Study

SHOWN_INTERVALS = 40
SHOWN_POINTS = 300


def _coefficient_axis(settings: InferenceSettings, label: str = "coefficient of x₁") -> Axis:
    return Axis(label, settings.effect - 2, settings.effect + 2)


def _error_axis(settings: InferenceSettings) -> Axis:
    if settings.bend or settings.sigma > 0.6:
        return Axis("test MSE", 0, 3.5)
    return Axis("test MSE", 0, 1 if settings.inputs == 2 else 1.5)


def intervals_figure(settings: InferenceSettings, first: Floats, reach: Floats) -> Figure:
    first, reach = first[:SHOWN_INTERVALS], reach[:SHOWN_INTERVALS]
    places = np.arange(1, len(first) + 1, dtype=np.float64)
    ends = np.column_stack([first - reach, first + reach])
    covers = np.abs(first - settings.effect) <= reach
    marks: list[Mark] = [Rule("y", 0, "noise"), Rule("y", settings.effect, "truth", "truth")]
    if covers.any():
        marks.append(Line(places[covers, None], ends[covers], "fit", style="thin"))
        marks.append(Points(places[covers], first[covers], "fit", "covers"))
    if not covers.all():
        marks.append(Line(places[~covers, None], ends[~covers], "class-b"))
        marks.append(Points(places[~covers], first[~covers], "class-b", "misses"))
    return Figure(
        f"{settings.level}% intervals from {len(first)} training sets",
        Axis("training set", 0, SHOWN_INTERVALS + 1, whole=True),
        _coefficient_axis(settings),
        marks,
    )


def prediction_figure(settings: InferenceSettings, study: Study) -> Figure:
    ks = np.arange(1, len(study.knn.mean) + 1)
    return Figure(
        "Predicting: the line against nearest neighbours",
        Axis("neighbours K", 1, len(ks), whole=True),
        _error_axis(settings),
        [
            Rule("y", settings.sigma * settings.sigma, "noise", "noise"),
            Rule("y", study.linear.mean[settings.own], "fit", "line"),
            Line(ks, study.knn.mean, "test", "kNN"),
        ],
    )


def correlation_figures(settings: InferenceSettings, study: Study, table: Table) -> list[Figure]:
    x, axis = table.columns["correlation"].values, Axis("correlation of the inputs", 0, 1)
    here = Rule("x", settings.correlation, "current")
    exact = table.columns["linear_mse_exact"].values
    coefficient: list[Mark] = [
        Band(x, study.coefficient.low, study.coefficient.high, "fit", "middle 80%"),
        here,
        Rule("y", settings.effect, "truth", "truth"),
        Line(x, table.columns["coefficient_exact"].values, "theory", "exact"),
        Points(x, study.coefficient.mean, "fit", "mean"),
    ]
    error: list[Mark] = [
        here,
        Rule("y", settings.sigma * settings.sigma, "noise", "noise"),
        *([] if settings.bend else [Line(x, exact, "theory", "exact")]),
        Points(x, study.linear.mean, "fit", "measured"),
    ]
    return [
        Figure(
            "The coefficient against correlation", axis, _coefficient_axis(settings), coefficient
        ),
        Figure("The line's test error against correlation", axis, _error_axis(settings), error),
    ]


def trade_figure(settings: InferenceSettings, study: Study) -> Figure:
    first, second = (values[settings.own, :SHOWN_POINTS] for values in (study.first, study.second))
    return Figure(
        "The two coefficients, set by set",
        _coefficient_axis(settings),
        Axis("coefficient of x₂", -1, 3),
        [
            Rule("x", 0, "noise"),
            Points(first, second, "fit", style="faint"),
            Points([settings.effect], [1], "truth", "truth", "large"),
        ],
    )
