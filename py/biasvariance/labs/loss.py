"""Squared, absolute and 0-1 loss, and the constant prediction that each one favours."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.evaluation.spread import quantiles
from biasvariance.experiment import common
from biasvariance.experiment.figure import Axis, Bars, Figure, Line, Mark, Points, Role, Rule
from biasvariance.experiment.lab import Lab, Preset, Progress
from biasvariance.experiment.parameters import Real, Seed
from biasvariance.experiment.result import Column, Quantity, Result, Table
from biasvariance.experiment.settings import Settings
from biasvariance.populations.lopsided import Lopsided

FRESH = 40_000  # Responses that predictions are scored on.
HIGHEST = 10
CLASSES = np.arange(HIGHEST + 1, dtype=np.float64)
TRIED = np.arange(2 * HIGHEST + 1, dtype=np.float64) / 2
DRAWN = np.arange(10 * HIGHEST + 1, dtype=np.float64) / 10
BLOCK_WORK = 100_000
ON_TARGET = 0.05  # One step of the slider.
BIN = 0.2


class Loss(NamedTuple):
    name: str
    label: str
    favours: str
    role: Role


LOSSES = (
    Loss("squared", "squared", "mean", "fit"),
    Loss("absolute", "absolute", "median", "validation"),
    Loss("zero_one", "0-1", "likeliest class", "class-b"),
)
CAPTION = (
    "Predicting {prediction} has a squared loss of {squared} ± {squared_error}; the least, "
    "{least_squared}, is at the mean, {mean}. Its absolute loss is {absolute} ± {absolute_error}; "
    "the least, {least_absolute}, is at the median, {median}. It names the wrong class "
    "{zero_one} of the time; the most probable class, {mode}, has the least, {least_zero_one}."
)


class LossSettings(Settings):
    prediction = Real(
        5.0,
        0.0,
        HIGHEST,
        "Your prediction",
        "The one value offered for every response. Rounded, it is also the predicted class.",
        step=0.05,
        view=True,
    )
    skew = Real(
        0.9,
        0.01,
        1.0,
        "Skew",
        "How long the noise's upper tail is. At 0.01 the noise is all but symmetric.",
        step=0.01,
    )
    outliers = Real(
        0.0, 0.0, 0.4, "Share of outliers", "How often a response is a wild one.", step=0.01
    )
    distance = Real(
        6.0, 1.0, 9.0, "Outliers' distance", "How far up the outliers lie.", step=0.5, folded=True
    )
    n = common.n(25, 2, 1000, folded=True)
    sets = common.sets(1000, 10_000)
    seed = Seed()


class Scores(NamedTuple):
    """Each is (losses, predictions). `error` is the Monte Carlo error of `measured`."""

    measured: Floats
    error: Floats
    exact: Floats


class Fresh:
    """Fresh responses, sorted and summed so that scoring a prediction takes no pass over them."""

    def __init__(self, population: Lopsided, seed: int) -> None:
        self.population = population
        self.ordered = np.sort(population.draw(seed, "fresh", FRESH), kind="stable")
        self._mean = self.ordered.mean()
        centred = self.ordered - self._mean
        self._sums = np.append(0, centred.cumsum())
        square = centred * centred
        self._moments = square.mean(), (square * centred).mean(), (square * square).mean()

    def score(self, predictions: Floats) -> Scores:
        second, third, fourth = self._moments
        gap, below = predictions - self._mean, np.searchsorted(self.ordered, predictions)
        squared = second + gap * gap
        absolute = (gap * (2 * below - FRESH) + self._sums[-1] - 2 * self._sums[below]) / FRESH
        low, high = (np.searchsorted(self.ordered, _class(predictions) + e) for e in (-0.5, 0.5))
        wrong = 1 - (high - low) / FRESH
        variances = [
            fourth - second * second + 4 * gap * (gap * second - third),
            squared - absolute * absolute,
            wrong * (1 - wrong),
        ]
        return Scores(
            np.array([squared, absolute, wrong]),
            np.sqrt(np.array(variances) / (FRESH - 1)),
            expected_losses(self.population, predictions),
        )


class Study(NamedTuple):
    """`best` is the mean, median and most probable class; `estimates` the first two, by set."""

    fresh: Fresh
    best: Floats
    tried: Scores
    drawn: Floats
    estimates: Floats


def _class(values: Floats) -> Floats:
    return np.floor(values + 0.5)


def expected_losses(population: Lopsided, predictions: Floats) -> Floats:
    chosen = _class(predictions).tolist()
    return np.array(
        [
            population.variance + (predictions - population.mean) ** 2,
            [population.mean_distance(value) for value in predictions.tolist()],
            [1 - population.below(k + 0.5) + population.below(k - 0.5) for k in chosen],
        ]
    )


def training_sets(settings: LossSettings) -> Iterator[Floats]:
    """Blocks of shape (sets, n)."""
    population = Lopsided(settings.skew, settings.outliers, settings.distance)
    block = BLOCK_WORK // settings.n
    for first in range(0, settings.sets, block):
        size = min(block, settings.sets - first)
        yield population.draw(settings.seed, f"train {first}", size, settings.n)


def simulate(settings: LossSettings) -> Iterator[Progress[Study]]:
    population = Lopsided(settings.skew, settings.outliers, settings.distance)
    fresh = Fresh(population, settings.seed)
    mode = CLASSES[expected_losses(population, CLASSES)[2].argmin()]
    best = np.array([population.mean, population.median, mode])
    tried, drawn = fresh.score(TRIED), expected_losses(population, DRAWN)
    estimates, done = np.empty((2, settings.sets)), 0

    def estimate() -> Study:
        return Study(fresh, best, tried, drawn, estimates[:, :done])

    for block in training_sets(settings):
        estimates[:, done : done + len(block)] = block.mean(axis=1), *quantiles(block, [0.5])
        done += len(block)
        yield Progress(done / settings.sets, estimate)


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
            _responses_figure(settings, study),
            _losses_figure(settings, study, least, scores.exact[:, 0]),
            _estimates_figure(settings, study),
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
    hits = [*(np.abs(prediction - best[:2]) < ON_TARGET), _class(np.array(prediction)) == best[2]]
    won = [loss.label for loss, hit in zip(LOSSES, hits, strict=True) if hit]
    if len(won) == len(LOSSES):
        return "Best under all three losses"
    return f"Best under {' and '.join(won)} loss" if won else "Not the best under any loss"


def _responses_figure(settings: LossSettings, study: Study) -> Figure:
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


def _losses_figure(settings: LossSettings, study: Study, least: Floats, yours: Floats) -> Figure:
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


def _estimates_figure(settings: LossSettings, study: Study) -> Figure:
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
