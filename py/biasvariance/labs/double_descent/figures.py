"""The figures of the Gaussian experiment."""

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.experiment.figure import Axis, Band, Figure, Line, Mark, Points, Rule
from biasvariance.labs.double_descent.settings import DescentSettings
from biasvariance.labs.double_descent.study import Study
from biasvariance.models.gradient_descent import descend
from biasvariance.populations.gaussian_features import FEATURES

P = np.arange(1, FEATURES + 1)
P_AXIS = Axis("features p", 1, FEATURES, log=True)
STEPS = np.rint(np.logspace(0, 8, 65))


def errors(settings: DescentSettings, study: Study) -> Figure:
    test, theory = study.test_mse, study.theory
    expected = theory.bias2 + theory.variance + settings.sigma * settings.sigma
    # Set by the theory, so that the axis holds still as more sets arrive.
    low = expected.min() / 5
    return Figure(
        "Error against the number of features",
        P_AXIS,
        Axis("mean squared error", low, max(30, 40 * low), log=True),
        [
            Band(P, test.low, test.high, "test", "80% of sets"),
            *_rules(settings),
            Line(P, study.train_mse, "train", "train"),
            Line(P, test.median, "test", "median", style="thin"),
            Line(P, test.mean, "test", "test"),
            Line(P, _finite(expected), "theory", _theory_name(settings)),
            Points([settings.p], [test.mean[settings.p - 1]], "test", style="large"),
        ],
    )


def terms(settings: DescentSettings, study: Study) -> Figure:
    measured, theory = study.measured, study.theory
    return Figure(
        "Bias² and variance against the number of features",
        P_AXIS,
        Axis("part of the test MSE", 1e-3, 100, log=True),
        [
            *_rules(settings),
            Rule("y", settings.sigma * settings.sigma, "noise", "noise"),
            Line(P, measured.bias2, "bias", style="faint"),
            Line(P, np.where(study.bias_resolved, measured.bias2, np.nan), "bias", "bias²"),
            Line(P, measured.variance, "variance", "variance"),
            Line(P, theory.bias2, "theory", _theory_name(settings)),
            Line(P, _finite(theory.variance), "theory"),
        ],
    )


def norm(settings: DescentSettings, study: Study) -> Figure:
    return Figure(
        "The size of the fitted coefficients",
        P_AXIS,
        Axis("root mean square of their norm", 0.03, 30, log=True),
        [
            *_rules(settings),
            Rule("y", 1, "noise", "true β"),
            Line(P, np.sqrt(study.measured.norm2), "fit", "fits"),
            Line(P, _finite(np.sqrt(study.theory.norm2)), "theory", _theory_name(settings)),
        ],
    )


def gradient_descent(settings: DescentSettings, study: Study) -> Figure:
    """The rule comes from the sweep, not from the descent, so their meeting shows something."""
    p, first, signal = settings.p, study.first, study.theory.signal
    penalty = float(settings.penalties[p - 1])
    descent = descend(first.x[:, :p], first.y, penalty, signal.beta[:p], STEPS)
    test_mse = descent.from_truth + signal.missed[p - 1] + settings.sigma * settings.sigma
    goal = "ridge" if penalty else "minimum-norm" if p > settings.n else "least-squares"
    return Figure(
        f"Gradient descent from zero finds the {goal} fit",
        Axis(f"steps, on one training set with p = {p}", 1, STEPS[-1], log=True),
        Axis("squared error", 1e-4, 1e3, log=True),
        [
            Line(STEPS, descent.rss / settings.n, "train", "train"),
            Line(STEPS, descent.from_end, "fit", "gap to fit"),
            Line(STEPS, test_mse, "test", "test"),
            Rule("y", first.test_mse[p - 1], "theory", "fit's test"),
        ],
    )


def _rules(settings: DescentSettings) -> list[Mark]:
    return [
        Rule("x", settings.n, "before", "p = n"),
        Rule("x", settings.p, "current", f"p = {settings.p}"),
    ]


def _theory_name(settings: DescentSettings) -> str:
    return "asymptotic" if settings.penalised else "exact"


def _finite(values: Floats) -> Floats:
    return np.where(np.isfinite(values), values, np.nan)
