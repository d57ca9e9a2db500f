"""Double descent: linear fits to more and more features, through and past interpolation."""

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.experiment.lab import Lab, Preset
from biasvariance.experiment.result import Column, Quantity, Result, Table
from biasvariance.labs.double_descent import figures, one_input
from biasvariance.labs.double_descent.settings import DescentSettings
from biasvariance.labs.double_descent.study import Study, simulate

NEAR_BEST = 1.05
ASYMPTOTIC = (
    "Ridge has no exact formula at finite n. The theory shown is asymptotic: its limit as n and p "
    "grow together."
)


def present(settings: DescentSettings, study: Study) -> Result:
    table = _table(settings, study)
    n, errors = settings.n, study.test_mse.mean
    before, beyond = int(errors[: n - 1].argmin()), n + int(errors[n:].argmin())
    relu = one_input.fit(settings, study.on_curve)
    headline = ("train_mse", "test_mse", "theory", "bias2", "variance", "norm")
    quantities = table.quantities(settings.p - 1, headline) | {
        "best_p_before": Quantity("Best p below n", before + 1),
        "best_mse_before": Quantity("Its test MSE", errors[before]),
        "best_p_beyond": Quantity("Best p above n", beyond + 1),
        "best_mse_beyond": Quantity("Its test MSE", errors[beyond]),
        "threshold_mse_median": Quantity("Median test MSE at p = n", study.test_mse.median[n - 1]),
        "sets_fitted": Quantity("Training sets fitted", study.sets),
        **relu.quantities(settings.sigma),
    }
    verdict, reading = _reading(settings, study, before)
    return Result(
        verdict,
        f"{reading} {_winner(errors, before, beyond)} {_sureness(settings, study)}",
        quantities,
        {"curve": table},
        [
            relu.figure(),
            figures.errors(settings, study),
            figures.terms(settings, study),
            figures.norm(settings, study),
            figures.gradient_descent(settings, study),
        ],
        [ASYMPTOTIC] if settings.penalised else [],
    )


def _table(settings: DescentSettings, study: Study) -> Table:
    test, measured, theory = study.test_mse, study.measured, study.theory
    noise = np.full(len(figures.P), settings.sigma * settings.sigma)
    kind = "Asymptotic" if settings.penalised else "Exact"
    columns = {
        "p": Column("p", figures.P),
        **({"penalty": Column("Penalty", settings.penalties)} if settings.optimal else {}),
        "train_mse": Column("Train MSE", study.train_mse),
        "test_mse": Column("Test MSE", test.mean),
        "test_mse_error": Column("Monte Carlo error", test.error),
        "theory": Column(f"{kind} test MSE", theory.bias2 + theory.variance + noise),
        "test_mse_median": Column("Median test MSE", test.median),
        "test_mse_low": Column("10th percentile", test.low),
        "test_mse_high": Column("90th percentile", test.high),
        "worst_share": Column("Worst set's share", test.worst_share, percent=True),
        "bias2": Column("Bias²", measured.bias2),
        "theory_bias2": Column(f"{kind} bias²", theory.bias2),
        "variance": Column("Variance", measured.variance),
        "theory_variance": Column(f"{kind} variance", theory.variance),
        "noise": Column("Noise", noise),
        "norm": Column("Coefficient norm", np.sqrt(measured.norm2)),
    }
    return Table("Every p", columns, current=settings.p - 1)


def _reading(settings: DescentSettings, study: Study, before: int) -> tuple[str, str]:
    p, errors = settings.p, study.test_mse.mean
    balance = "bias² is {bias2} and variance {variance}."
    if settings.optimal:
        return "No peak", "At p = {p} the best penalty is {penalty}. With it, " + balance
    if abs(p - settings.n) <= 1:
        if settings.ridge:
            return "At the threshold", "The penalty holds the norm to {norm}, so " + balance
        return "At the threshold", (
            "With about one feature per point, fitting the noise takes huge coefficients, and the "
            "expected error is infinite."
        )
    if p > settings.n:
        if settings.ridge:
            return "Past the threshold", "There are more features than points: " + balance
        return "Past the threshold", (
            "Many fits pass through every point, and we take the smallest: " + balance
        )
    if errors[p - 1] <= NEAR_BEST * errors[before]:
        return "The classical optimum", "Below the threshold, no fit does much better: " + balance
    if p - 1 < before:
        return "Underfitting", "Features that matter are left out: " + balance
    return "Overfitting", "Each new feature now costs more than it brings: " + balance


def _winner(errors: Floats, before: int, beyond: int) -> str:
    first = "{best_mse_before} at p = {best_p_before}"
    second = "{best_mse_beyond} at p = {best_p_beyond}"
    if errors[beyond] < errors[before]:
        return f"The best fit lies past the threshold: test MSE {second}, against {first}."
    return f"The best fit lies before the threshold: test MSE {first}, against {second}."


def _sureness(settings: DescentSettings, study: Study) -> str:
    row = settings.p - 1
    if study.test_mse.settled[row] and np.isfinite(study.theory.variance[row]):
        return "Over {sets_fitted} sets the mean here is {test_mse} ± {test_mse_error}."
    return (
        "The mean here has not settled: the worst of {sets_fitted} sets supplies {worst_share} of "
        "it. The median is {test_mse_median}."
    )


LAB = Lab(
    id="double-descent",
    title="Double descent",
    question="Can a model with more parameters than data points still predict well?",
    settings=DescentSettings,
    simulate=simulate,
    present=present,
    presets=[
        Preset("The classical optimum wins", {"p": 5, "decay": 1.5}),
        Preset("At the threshold", {"p": 40}),
        Preset("Far beyond it", {"p": 400}),
        Preset(
            "The second descent wins",
            {"p": 400, "n": 100, "decay": 0, "sigma": 0.1, "sets": 100},
        ),
        Preset("Ridge removes the peak", {"p": 40, "tuning": "optimal", "sets": 100}),
    ],
)
