"""Prediction against inference: a coefficient and its interval, beside two models' test errors."""

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.evaluation.intervals import student_reach
from biasvariance.experiment.lab import Lab, Preset
from biasvariance.experiment.result import Column, Quantity, Result, Table
from biasvariance.labs.inference.figures import (
    correlation_figures,
    intervals_figure,
    prediction_figure,
    trade_figure,
)
from biasvariance.labs.inference.study import InferenceSettings, Study, simulate

OFTEN = 0.1  # Wrong signs are worth a warning from this share of the sets.
CLOSE = 1.25  # A test error within this factor of the best on offer counts as good.


def present(settings: InferenceSettings, study: Study) -> Result:
    reach = study.error * student_reach(settings.level / 100, settings.n - settings.inputs - 1)
    table, own = _table(settings, study, reach), settings.own
    best = int(study.knn.mean.argmin())
    headline = ("coefficient", "coverage", "wrong_sign", "linear_mse")
    quantities = table.quantities(own, headline) | {
        "knn_mse": Quantity("kNN test MSE", study.knn.mean[best], headline=True),
        "knn_mse_error": Quantity("Its Monte Carlo error", study.knn.error[best]),
        "best_k": Quantity("Best K", best + 1),
        "noise": Quantity("Noise", settings.sigma * settings.sigma),
        "effect": Quantity("True effect", settings.effect),
        "level": Quantity("Confidence level", settings.level / 100, percent=True),
    }
    neighbours = {
        "k": Column("K", np.arange(1, len(study.knn.mean) + 1)),
        "test_mse": Column("Test MSE", study.knn.mean),
        "test_mse_error": Column("Monte Carlo error", study.knn.error),
    }
    return Result(
        *_reading({name: q.plain for name, q in quantities.items()}, study.first.shape[1]),
        quantities,
        {"curve": table, "neighbours": Table("The flexible model at every K", neighbours, best)},
        [
            intervals_figure(settings, study.first[own], reach[own]),
            prediction_figure(settings, study),
            *correlation_figures(settings, study, table),
            *([trade_figure(settings, study)] if settings.inputs == 2 else []),
        ],
    )


def _table(settings: InferenceSettings, study: Study, reach: Floats) -> Table:
    sets, inputs, n = study.first.shape[1], settings.inputs, settings.n
    coverage = (np.abs(study.first - settings.effect) <= reach).mean(axis=1)
    wrong_sign = (study.first * settings.effect < 0).mean(axis=1)
    correlations, expected, deviations, errors = zip(
        *(
            (
                p.correlation,
                p.expected_coefficient(inputs),
                p.coefficient_deviation(inputs, n),
                p.test_mse(inputs, n),
            )
            for p in settings.populations
        ),
        strict=True,
    )
    columns = {
        "correlation": Column("Correlation", correlations),
        "coefficient": Column("Mean coefficient", study.coefficient.mean),
        "coefficient_error": Column("Its Monte Carlo error", study.coefficient.error),
        "coefficient_exact": Column("Mean (exact)", expected),
        "coefficient_sd": Column("Its standard deviation", study.coefficient.error * sets**0.5),
        "coefficient_sd_exact": Column("Deviation (exact)", deviations),
        "interval_width": Column("Mean interval width", 2 * reach.mean(axis=1)),
        "coverage": Column("Intervals that cover", coverage, percent=True),
        "coverage_error": Column(
            "Its Monte Carlo error", np.sqrt(coverage * (1 - coverage) / sets), percent=True
        ),
        "wrong_sign": Column("Wrong sign", wrong_sign, percent=True),
        "linear_mse": Column("Linear test MSE", study.linear.mean),
        "linear_mse_error": Column("Its Monte Carlo error", study.linear.error),
        "linear_mse_exact": Column("Test MSE (exact)", errors),
    }
    return Table("The linear model at every correlation", columns, settings.own)


def _reading(numbers: dict[str, float], sets: int) -> tuple[str, str]:
    level = numbers["level"]
    predicts = numbers["linear_mse"] <= CLOSE * numbers["knn_mse"]
    if level - numbers["coverage"] > 3 * np.sqrt(level * (1 - level) / sets):
        explains, why = "its intervals mislead", "too few"
    elif numbers["wrong_sign"] >= OFTEN:
        explains, why = "its coefficient is unsteady", "as promised"
    else:
        explains, why = "", "as promised"
    if not explains:
        verdict = "Predicts and explains well" if predicts else "Sound intervals, poor predictions"
    else:
        verdict = f"Predicts {'well, but' if predicts else 'poorly, and'} {explains}"
    return verdict, (
        "The line's test error is {linear_mse} ± {linear_mse_error}, against {knn_mse} for nearest "
        "neighbours at its best K and {noise} for noise alone. The true effect of x₁ is {effect}. "
        "Its coefficient averages {coefficient}, varies by {coefficient_sd} and has the wrong sign "
        "in {wrong_sign} of the sets. Of the intervals, {coverage} ± {coverage_error} hold the "
        f"true effect: {why}."
    )


LAB = Lab(
    id="inference",
    title="Prediction and inference",
    question="If a model predicts well, can you trust its coefficients?",
    settings=InferenceSettings,
    simulate=simulate,
    present=present,
    presets=[
        Preset("Unrelated inputs", {"correlation": 0}),
        Preset("Near twins", {"correlation": 0.99}),
        Preset("A twin left out", {"model": "first", "effect": -0.3}),
        Preset("Wrong form", {"correlation": 0, "bend": 1, "n": 200}),
    ],
)
