"""Small networks as they train: early stopping, weight decay, dropout, averaging and width."""

from bisect import bisect_right

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.evaluation.network_study import Measures
from biasvariance.experiment.lab import Lab, Preset
from biasvariance.experiment.result import Column, Quantity, Result, Table
from biasvariance.labs.network.figures import (
    averaging_figure,
    fits_figure,
    steps_figure,
    width_figure,
)
from biasvariance.labs.network.study import NetworkSettings, Study, simulate

NEAR_BEST = 1.05
UNCONVERGED = (
    "Not converged: in {unconverged} of these networks, the training objective changed by more "
    "than 1% over the latter half of the steps."
)


def present(settings: NetworkSettings, study: Study) -> Result:
    now = bisect_right(study.checkpoints, settings.steps) - 1
    own = settings.widths.index(settings.width)
    by_steps = _columns(settings, Measures(*(values[:, own] for values in study.measures)))
    by_width = _columns(settings, Measures(*(values[now] for values in study.measures)))
    curve = Table("As they train", {"steps": Column("Steps", study.checkpoints)} | by_steps, now)
    widths = Table("Every width", {"width": Column("Width", settings.widths)} | by_width, own)
    errors = np.nan_to_num(np.asarray(by_steps["test_mse"].values), nan=np.inf)
    best = int(errors.argmin())
    headline = ("train_mse", "test_mse", "bias2", "data_variance", "init_variance")
    variances = np.asarray(by_width["variance"].values)
    quantities = curve.quantities(now, headline) | {
        "best_steps": Quantity("Best number of steps", study.checkpoints[best]),
        "best_test_mse": Quantity("Test MSE there", errors[best]),
        "narrow_variance": Quantity("Variance at width 8", variances[settings.widths.index(8)]),
        "wide_variance": Quantity("Variance at width 128", variances[settings.widths.index(128)]),
    }
    verdict, caption = _reading(now, best, errors, quantities)
    notes = []
    if verdict != "Diverged":
        notes += [UNCONVERGED] if quantities["unconverged"].plain else []
        if min(quantities[name].plain for name in ("bias2", "data_variance", "init_variance")) < 0:
            notes.append("An unbiased estimate of a term that is close to 0 can fall below 0.")
        if np.isnan(variances).any():
            notes.append("Training diverged at some other widths, whose numbers are left out.")
    return Result(
        verdict,
        caption,
        quantities,
        {"curve": curve, "widths": widths},
        [
            fits_figure(settings, study, now),
            steps_figure(settings, curve, study.checkpoints[now]),
            width_figure(settings, widths, study.checkpoints[now]),
            averaging_figure(settings, study.measures, now, own),
        ],
        notes,
    )


def _columns(settings: NetworkSettings, measures: Measures) -> dict[str, Column]:
    """Errors are averaged over every way of choosing the averaged seeds from those trained."""
    removed = 1 - 1 / settings.averaged
    init_variance = measures.init_variance / settings.averaged
    return {
        "train_mse": Column("Train MSE", measures.train_mse - removed * measures.train_spread),
        "test_mse": Column("Test MSE", measures.test_mse - removed * measures.init_variance),
        "test_mse_error": Column("Monte Carlo error", measures.test_mse_error),
        "bias2": Column("Bias²", measures.bias2),
        "data_variance": Column("Variance from data", measures.data_variance),
        "init_variance": Column("Variance from seeds", init_variance),
        "variance": Column("Variance", measures.data_variance + init_variance),
        "variance_error": Column("Its Monte Carlo error", measures.variance_error),
        "noise": Column("Noise", np.full(len(init_variance), settings.sigma * settings.sigma)),
        "unconverged": Column("Not converged", measures.unconverged, percent=True),
        "diverged": Column("Diverged", measures.diverged, percent=True),
    }


def _reading(
    now: int, best: int, errors: Floats, quantities: dict[str, Quantity]
) -> tuple[str, str]:
    if quantities["diverged"].plain:
        return "Diverged", (
            "By step {steps}, the weights of {diverged} of these networks had blown up, so no "
            "error is reported. Lower the learning rate, under More settings."
        )
    numbers = (
        "After {steps} steps, test error is {test_mse} ± {test_mse_error}. Of the variance, "
        "{data_variance} comes from the data and {init_variance} from the initial weights. "
        "Test error is lowest after {best_steps} steps, at {best_test_mse}. "
        "Variance is {narrow_variance} at width 8, and {wide_variance} at width 128."
    )
    if errors[now] > NEAR_BEST * errors[best]:
        return "Stopped too early" if now < best else "Trained too long", numbers
    if quantities["bias2"].plain > max(quantities["variance"].plain, quantities["noise"].plain / 4):
        return "Underfitting", "Bias², at {bias2}, outweighs the variance. " + numbers
    return "A good place to stop", numbers


LAB = Lab(
    id="network",
    title="Neural networks",
    question="Why does a network with far more weights than points not go wild?",
    settings=NetworkSettings,
    simulate=simulate,
    present=present,
    presets=[
        Preset("Stop early", {"steps": 150}),
        Preset("Weight decay", {"decay": 0.01}),
        Preset("Dropout", {"dropout": 0.3}),
        Preset("Narrow", {"width": 4}),
        Preset("Narrow, averaged", {"width": 4, "averaged": 5}),
        Preset("Very wide", {"width": 128, "steps": 150}),
    ],
)
