"""The true bias² and variance of a reader's model, on a population whose truth is known."""

from collections.abc import Iterator

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.evaluation.decomposition import TEST_POINTS, Decomposition, decompose
from biasvariance.experiment import common
from biasvariance.experiment.figure import Axis, Figure, Line, Rule
from biasvariance.experiment.lab import Progress
from biasvariance.experiment.parameters import Seed
from biasvariance.experiment.result import Column, Quantity, Result, Table
from biasvariance.experiment.settings import Settings
from biasvariance.own_model.code import OwnModel
from biasvariance.populations.curves import CURVES, FORMULAS, Curve, CurvePopulation

SHOWN_FITS = 30
SETS_AT_ONCE = 2


class StudySettings(Settings):
    target = common.target(FORMULAS)
    sigma = common.sigma()
    n = common.n(30, 2, 1000)
    sets = common.sets(200, 20_000)
    seed = Seed()


def run(model: OwnModel, settings: StudySettings) -> Iterator[Progress[Result]]:
    curve = CURVES[settings.target]
    for progress in decompose(
        model.path,
        model.knobs,
        CurvePopulation(curve, settings.sigma),
        n=settings.n,
        sets=settings.sets,
        seed=settings.seed,
        block=SETS_AT_ONCE,
        shown=SHOWN_FITS,
    ):
        yield Progress(progress.done)
    assert progress.estimate
    study = progress.estimate()
    yield Progress(1, lambda: _present(model.knob_name, model.knobs, curve, study))


def _present(name: str, knobs: Floats, curve: Curve, study: Decomposition) -> Result:
    best = int(study.test_mse.value.argmin())
    table = _table(name, knobs, study)._replace(current=best)
    headline = ("train_mse", "test_mse", "bias2", "variance", "noise")
    quantities = table.quantities(best, headline) | {
        "sets_fitted": Quantity("Training sets fitted", study.sets)
    }
    ends = [index for index in dict.fromkeys((0, len(knobs) - 1)) if index != best]
    fits = [_fits_figure(f"{name} {knobs[i]:g}", curve, study, i) for i in (best, *ends)]
    return Result(
        f"Best at {name} {knobs[best]:g}",
        "Over {sets_fitted} training sets, test error there is {test_mse} ± {test_mse_error}: "
        "bias² {bias2} ± {bias2_error}, variance {variance} ± {variance_error} and noise {noise}.",
        quantities,
        {"curve": table},
        [fits[0], _error_figure(name, knobs, study, best), *fits[1:]],
        list(_notes(knobs, study, best)),
    )


def _table(name: str, knobs: Floats, study: Decomposition) -> Table:
    columns = {
        "value": Column(name, knobs if (knobs % 1).any() else np.array(list(map(int, knobs)))),
        "train_mse": Column("Train MSE", study.train_mse.value),
        "bias2": Column("Bias²", study.bias2.value),
        "bias2_error": Column("± on bias²", study.bias2.error),
        "variance": Column("Variance", study.variance.value),
        "variance_error": Column("± on variance", study.variance.error),
        "noise": Column("Noise", np.full(len(knobs), study.noise)),
        "test_mse": Column("Test MSE", study.test_mse.value),
        "test_mse_error": Column("± on test MSE", study.test_mse.error),
        "test_mse_median": Column("Median test MSE", study.test_spread.median),
    }
    return Table("Every setting, with Monte Carlo errors", columns)


def _notes(knobs: Floats, study: Decomposition, best: int) -> Iterator[str]:
    gaps = [study.test_mse.at(index).minus(study.test_mse.at(best)) for index in range(len(knobs))]
    close = [
        f"{knobs[i]:g}" for i, gap in enumerate(gaps) if i != best and gap.value <= 2 * gap.error
    ]
    if close:
        yield f"These sets cannot tell the best setting from {', '.join(close)}."
    elif len(knobs) > 1 and best in (0, len(knobs) - 1):
        yield "The best setting is at an end of your list. Try some beyond it."
    if not study.bias_resolved[best]:
        yield "Bias² is too small to measure here: averaging adds variance ÷ sets to it."


def _fits_figure(setting: str, curve: Curve, study: Decomposition, index: int) -> Figure:
    x, fits = curve.midpoints(TEST_POINTS), study.shown_fits[index].T
    return Figure(
        f"{len(fits)} fits with {setting}",
        *common.plane(curve),
        [
            Line(x, fits, "fit", style="faint"),
            Line(x, curve.f(x), "truth", "truth"),
            Line(x, study.mean_fit[index], "fit", "mean fit"),
        ],
    )


def _error_figure(name: str, knobs: Floats, study: Decomposition, best: int) -> Figure:
    low, high = knobs[0], knobs[-1]
    along = (
        Axis(name, low - 1, high + 1)
        if low == high
        else Axis(name, low, high, log=0 < 20 * low < high, whole=not (knobs % 1).any())
    )
    bias2 = study.bias2.value
    return Figure(
        f"Error against {name}",
        along,
        Axis("mean squared error", 1e-3, 10, log=True),
        [
            Rule("x", knobs[best], "current", "best"),
            Rule("y", study.noise, "noise", "noise"),
            Line(knobs, bias2, "bias", style="faint"),
            Line(knobs, np.where(study.bias_resolved, bias2, np.nan), "bias", "bias²"),
            Line(knobs, study.variance.value, "variance", "variance"),
            Line(knobs, study.train_mse.value, "train", "train"),
            Line(knobs, study.test_mse.value, "test", "test"),
        ],
    )
