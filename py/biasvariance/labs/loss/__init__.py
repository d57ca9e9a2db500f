"""Squared, absolute and 0-1 loss, and the constant prediction that each one favours."""

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.experiment.lab import Lab, Preset
from biasvariance.experiment.result import Column, Quantity, Result, Table
from biasvariance.labs.loss.figures import estimates_figure, losses_figure, responses_figure
from biasvariance.labs.loss.study import (
    LOSSES,
    TRIED,
    LossSettings,
    Scores,
    Study,
    class_of,
    simulate,
)

ON_TARGET = 0.05  # One step of the slider.
CAPTION = (
    "Predicting {prediction} has a squared loss of {squared} ± {squared_error}; the least, "
    "{least_squared}, is at the mean, {mean}. Its absolute loss is {absolute} ± {absolute_error}; "
    "the least, {least_absolute}, is at the median, {median}. It names the wrong class "
    "{zero_one} of the time; the most probable class, {mode}, has the least, {least_zero_one}."
)


def present(settings: LossSettings, study: Study) -> Result:
    candidates = np.append(settings.prediction, study.best)
    scores = study.fresh.score(candidates)
    least = scores.exact[:, 1:].diagonal()
    names = ["Your prediction", "The mean", "The median", "The most probable class"]
    compared = Table(
        "Four predictions", {"choice": Column("Choice", names)} | _columns(candidates, scores), 0
    )
    spreads = study.estimates.std(axis=1, ddof=1)
    quantities = compared.quantities(0, [loss.name for loss in LOSSES]) | {
        "mean": Quantity("Mean", study.best[0], headline=True),
        "median": Quantity("Median", study.best[1], headline=True),
        "mode": Quantity("Most probable class", int(study.best[2]), headline=True),
        "least_squared": Quantity("Least squared loss", least[0]),
        "least_absolute": Quantity("Least absolute loss", least[1]),
        "least_zero_one": Quantity("Least 0-1 loss", least[2], percent=True),
        "mean_spread": Quantity("Standard deviation of a set's mean", spreads[0]),
        "mean_spread_exact": Quantity("The same, exact", np.sqrt(least[0] / settings.n)),
        "median_spread": Quantity("Standard deviation of a set's median", spreads[1]),
    }
    return Result(
        _verdict(settings.prediction, study.best),
        CAPTION,
        quantities,
        {"best": compared, "curve": Table("Every prediction", _columns(TRIED, study.tried))},
        [
            responses_figure(settings, study),
            losses_figure(settings, study, least, scores.exact[:, 0]),
            estimates_figure(settings, study),
        ],
    )


def _columns(predictions: Floats, scores: Scores) -> dict[str, Column]:
    columns = {"prediction": Column("Prediction", predictions)}
    for loss, measured, error, exact in zip(LOSSES, *scores, strict=True):
        label, share = loss.label.capitalize(), loss.name == "zero_one"
        columns[loss.name] = Column(f"{label} loss", measured, share)
        columns[f"{loss.name}_error"] = Column(f"{label}: Monte Carlo error", error, share)
        columns[f"{loss.name}_exact"] = Column(f"{label}: exact", exact, share)
    return columns


def _verdict(prediction: float, best: Floats) -> str:
    hits = [*(np.abs(prediction - best[:2]) < ON_TARGET), class_of(np.array(prediction)) == best[2]]
    won = [loss.label for loss, hit in zip(LOSSES, hits, strict=True) if hit]
    if len(won) == len(LOSSES):
        return "Best under all three losses"
    return f"Best under {' and '.join(won)} loss" if won else "Not the best under any loss"


LAB = Lab(
    id="loss",
    title="What is a good prediction?",
    question="Mean, median or most probable: which should a model aim for?",
    settings=LossSettings,
    simulate=simulate,
    present=present,
    presets=[
        Preset("At the mean", {"prediction": 3.85}),
        Preset("At the median", {"prediction": 3.0}),
        Preset("At the likeliest class", {"prediction": 2.0}),
        Preset("Outliers", {"skew": 0.01, "outliers": 0.2, "prediction": 4.2}),
        Preset("Symmetric noise", {"skew": 0.01, "prediction": 3.0}),
    ],
)
