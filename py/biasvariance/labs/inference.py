"""Prediction against inference: a coefficient and its interval, beside two models' test errors."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.evaluation.intervals import fit_lines, student_reach
from biasvariance.evaluation.spread import Spread, spread
from biasvariance.experiment import common
from biasvariance.experiment.figure import Axis, Band, Figure, Line, Mark, Points, Rule
from biasvariance.experiment.lab import Lab, Preset, Progress
from biasvariance.experiment.parameters import Choice, Real, Seed, Whole
from biasvariance.experiment.result import Column, Quantity, Result, Table
from biasvariance.experiment.settings import Settings, refuse_above
from biasvariance.models.neighbours import nearest
from biasvariance.populations.correlated_pair import CorrelatedPair, Pair
from biasvariance.streams import stream

CORRELATIONS = (0.0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99)
TEST_POINTS = 20  # Fresh ones for each training set.
MOST_NEIGHBOURS = 20
SHOWN_INTERVALS = 40
SHOWN_POINTS = 300
BLOCK_POINTS = 6000
MODELS = {"both": "Both inputs", "first": "x₁ alone"}
OFTEN = 0.1  # Wrong signs are worth a warning from this share of the sets.
CLOSE = 1.25  # A test error within this factor of the best on offer counts as good.


class InferenceSettings(Settings):
    correlation = Real(
        0.98, 0.0, 0.99, "Inputs' correlation", "How alike the two inputs are.", step=0.01
    )
    model = Choice("both", MODELS, "Linear model uses", "The inputs that the line is given.")
    bend = Real(
        0.0, 0.0, 1.0, "Bend in the truth", "The weight of x₁², which a line lacks.", step=0.05
    )
    n = common.n(50, 10, 500)
    effect = Real(
        0.3, -1.0, 1.0, "True effect of x₁", "What the coefficient is for.", step=0.05, folded=True
    )
    # Without noise, an interval has no width.
    sigma = Real(0.5, 0.05, 1.0, "Noise σ", common.sigma().help, step=0.01, folded=True)
    level = Whole(
        95,
        50,
        99,
        "Confidence level (%)",
        "How often an interval is meant to hold the true effect.",
        view=True,
        folded=True,
    )
    sets = common.sets(1000, 10_000)
    seed = Seed()

    @property
    def inputs(self) -> int:
        return 2 if self.model == "both" else 1

    @property
    def populations(self) -> list[CorrelatedPair]:
        """The chosen population among others that differ only in their correlation."""
        correlations = sorted({*CORRELATIONS, self.correlation})
        return [CorrelatedPair(c, self.effect, self.bend, self.sigma) for c in correlations]

    @property
    def own(self) -> int:
        return sum(correlation < self.correlation for correlation in CORRELATIONS)

    def check(self) -> None:
        refuse_above(5_000_000, self.n * self.sets, "n × sets")


class Study(NamedTuple):
    """`first`, `second` and `error` are (correlations, sets). `knn` is by K."""

    first: Floats
    second: Floats
    error: Floats
    coefficient: Spread
    linear: Spread
    knn: Spread


def draws(settings: InferenceSettings) -> Iterator[tuple[Floats, Floats]]:
    """Blocks of training and test normals, each (3, sets, points)."""
    train, test = (stream(settings.seed, purpose) for purpose in ("train", "test"))
    block = BLOCK_POINTS // (settings.n + TEST_POINTS)
    for first in range(0, settings.sets, block):
        size = min(block, settings.sets - first)
        yield (
            train.standard_normal((size, 3, settings.n)).swapaxes(0, 1).copy(),
            test.standard_normal((size, 3, TEST_POINTS)).swapaxes(0, 1).copy(),
        )


def simulate(settings: InferenceSettings) -> Iterator[Progress[Study]]:
    populations = settings.populations
    lines = np.empty((4, len(populations), settings.sets))
    knn = np.empty((min(MOST_NEIGHBOURS, settings.n), settings.sets))
    done = 0

    def estimate() -> Study:
        first, second, error, mse = lines[..., :done]
        return Study(first, second, error, spread(first), spread(mse), spread(knn[:, :done]))

    for normals in draws(settings):
        block = slice(done, done + normals[0].shape[1])
        for index, population in enumerate(populations):
            train, test = map(population.pair, normals)
            fits = fit_lines(train.x1, train.x2 if settings.inputs == 2 else None, train.y)
            intercept, first, second = (part[:, None] for part in fits[:3])
            misses = intercept + first * test.x1 + second * test.x2 - test.y
            lines[:, index, block] = *fits[1:], (misses * misses).mean(axis=1)
            if index == settings.own:
                knn[:, block] = _knn_errors(train, test, len(knn))
        done = block.stop
        yield Progress(done / settings.sets, estimate)


def _knn_errors(train: Pair, test: Pair, most: int) -> Floats:
    """Test MSE by (K, set)."""
    across, along = (at[..., None] - x[:, None] for at, x in zip(test[:2], train[:2], strict=True))
    across *= across
    along *= along
    across += along
    responses = np.take_along_axis(train.y[:, None], nearest(across, most), axis=2)
    misses = responses.cumsum(axis=2) / np.arange(1, most + 1) - test.y[..., None]
    errors: Floats = (misses * misses).mean(axis=1).T
    return errors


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
            _intervals_figure(settings, study.first[own], reach[own]),
            _prediction_figure(settings, study),
            *_correlation_figures(settings, study, table),
            *([_trade_figure(settings, study)] if settings.inputs == 2 else []),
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


def _coefficient_axis(settings: InferenceSettings, label: str = "coefficient of x₁") -> Axis:
    return Axis(label, settings.effect - 2, settings.effect + 2)


def _error_axis(settings: InferenceSettings) -> Axis:
    if settings.bend or settings.sigma > 0.6:
        return Axis("test MSE", 0, 3.5)
    return Axis("test MSE", 0, 1 if settings.inputs == 2 else 1.5)


def _intervals_figure(settings: InferenceSettings, first: Floats, reach: Floats) -> Figure:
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


def _prediction_figure(settings: InferenceSettings, study: Study) -> Figure:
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


def _correlation_figures(settings: InferenceSettings, study: Study, table: Table) -> list[Figure]:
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


def _trade_figure(settings: InferenceSettings, study: Study) -> Figure:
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
