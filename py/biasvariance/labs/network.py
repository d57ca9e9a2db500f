"""Small networks as they train: early stopping, weight decay, dropout, averaging and width."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.evaluation.network_study import Examiner, Measures
from biasvariance.experiment import common
from biasvariance.experiment.figure import Axis, Band, Bars, Figure, Line, Points, Rule
from biasvariance.experiment.lab import Lab, Preset, Progress
from biasvariance.experiment.parameters import Ceiling, Choice, Real, Seed, Whole
from biasvariance.experiment.result import Column, Quantity, Result, Table
from biasvariance.experiment.settings import Settings, refuse_above
from biasvariance.experiment.slider import stops
from biasvariance.models.network import Networks, initial_units
from biasvariance.populations.curves import CURVES, DESIGNS, FORMULAS, CurvePopulation, Sample

COMPARED_WIDTHS = (2, 4, 8, 32, 128)
FIRST_CHECKPOINT = 10
MOST_STEPS = 2000
SHOWN_SETS = 12
BLOCK_WORK = 150_000  # Units and inputs stepped between pauses.
RESPONSE_GRAIN = 2.0**-30
NEAR_BEST = 1.05
UNCONVERGED = (
    "Not converged: in {unconverged} of these networks, the training objective changed by more "
    "than 1% over the latter half of the steps."
)


class NetworkSettings(Settings):
    steps = Whole(
        600,
        FIRST_CHECKPOINT,
        MOST_STEPS,
        "Training steps",
        "When training stops. A number between two checkpoints shows the earlier one.",
        log=True,
        ceiling=Ceiling("max_steps", gives_way=True),
        view=True,
    )
    width = Whole(32, 1, 512, "Width", "How many hidden units each network has.", log=True)
    decay = Real(
        0.0, 0.0, 0.3, "Weight decay", "The penalty on squared weights.", step=0.001, log=True
    )
    dropout = Real(
        0.0, 0.0, 0.5, "Dropout", "The chance that a unit is silenced in training.", step=0.01
    )
    averaged = Whole(
        1,
        1,
        10,
        "Seeds averaged",
        "How many networks, each from its own initial weights, are averaged into one prediction.",
        ceiling=Ceiling("starts", gives_way=True),
        view=True,
    )
    sigma = common.sigma(0.4, folded=True)
    n = common.n(16, 2, 100, folded=True)
    target = common.target(FORMULAS, folded=True)
    design = Choice("grid", DESIGNS, "Input design", "Where the training inputs fall.", folded=True)
    rate = Real(
        0.008,
        0.001,
        0.1,
        "Learning rate",
        "The size of each step. Too large a one makes training diverge.",
        step=0.001,
        log=True,
        folded=True,
    )
    max_steps = Whole(
        600, 20, MOST_STEPS, "Most steps", "How long every network trains.", log=True, folded=True
    )
    starts = Whole(
        5, 2, 10, "Seeds trained", "How many initial weights are tried on every set.", folded=True
    )
    sets = common.sets(12, 40)
    seed = Seed()

    @property
    def widths(self) -> list[int]:
        return sorted({*COMPARED_WIDTHS, self.width})

    @property
    def step_work(self) -> int:
        return self.sets * self.starts * sum(width + self.n for width in self.widths)

    def check(self) -> None:
        formula = "max_steps × sets × starts × (units and points, over all widths)"
        refuse_above(400_000_000, self.max_steps * self.step_work, formula)


class Study(NamedTuple):
    """`measures` are (checkpoints, widths). `fits`, by checkpoint, are (sets, starts, inputs)."""

    checkpoints: list[int]
    measures: Measures
    x: Floats
    fits: list[Floats]
    sample: Sample


def population(settings: NetworkSettings) -> CurvePopulation:
    return CurvePopulation(CURVES[settings.target], settings.sigma, settings.design)


def training_sets(settings: NetworkSettings) -> Sample:
    x, y = next(population(settings).samples(settings.seed, settings.n, settings.sets))
    # A rare normal draw differs between platforms in its last bit, which training could amplify.
    return Sample(x, np.rint(y / RESPONSE_GRAIN) * RESPONSE_GRAIN)


def simulate(settings: NetworkSettings) -> Iterator[Progress[Study]]:
    sample, widths = training_sets(settings), settings.widths
    starts = [initial_units(settings.seed, s, w) for s in range(settings.starts) for w in widths]
    networks = Networks(*sample, starts, settings.rate, settings.decay, settings.dropout)
    examiner = Examiner(population(settings), settings.seed, settings.sets, len(widths))
    wanted = {*stops(NetworkSettings.steps), settings.max_steps}
    taken: dict[int, Measures] = {}
    fits: list[Floats] = []

    def estimate() -> Study:
        measures = Measures(*map(np.array, zip(*taken.values(), strict=True)))
        return Study(list(taken), measures, examiner.x, list(fits), sample)

    block = max(BLOCK_WORK // settings.step_work, 1)
    for step in range(1, settings.max_steps + 1):
        networks.step()
        if step in wanted:
            taken[step], predictions = examiner.measure(networks)
            fits.append(predictions[:SHOWN_SETS, :, widths.index(settings.width)].copy())
        if step in wanted or step % block == 0:
            yield Progress(step / settings.max_steps, estimate if taken else None)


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
            _fits_figure(settings, study, now),
            _steps_figure(settings, curve, study.checkpoints[now]),
            _width_figure(settings, widths, study.checkpoints[now]),
            _averaging_figure(settings, study.measures, now, own),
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


def _fits_figure(settings: NetworkSettings, study: Study, now: int) -> Figure:
    curve, fits = CURVES[settings.target], study.fits[now]
    # Each set takes its own run of the seeds, so that the crowd shows both kinds of variance.
    sets = np.arange(len(fits))[:, None]
    averages = fits[sets, (sets + np.arange(settings.averaged)) % settings.starts].mean(axis=1)
    return Figure(
        f"Fits to {len(fits)} training sets after {study.checkpoints[now]} steps",
        Axis("input x", curve.low, curve.high),
        Axis("response y", *curve.view),
        [
            Line(study.x, averages, "fit", style="faint"),
            Line(study.x, curve.f(study.x), "truth", "truth"),
            Line(study.x, fits.mean(axis=(0, 1)), "fit", "mean fit"),
            Line(study.x, averages[0], "train", "its fit", style="thin"),
            Points(study.sample.x[:, 0], study.sample.y[:, 0], "train", "one training set"),
        ],
    )


def _steps_figure(settings: NetworkSettings, curve: Table, now: int) -> Figure:
    of = {name: np.asarray(column.values) for name, column in curve.columns.items()}
    steps, test, error = of["steps"], of["test_mse"], of["test_mse_error"]
    return Figure(
        f"Error as networks of width {settings.width} train",
        Axis("steps", FIRST_CHECKPOINT, settings.max_steps, log=True),
        Axis("mean squared error", 0, 0.4 + max(settings.sigma**2 - 0.16, 0) * 2),
        [
            Band(steps, test - error, test + error, "test"),
            Rule("x", now, "current", f"{now} steps"),
            Rule("y", of["noise"][0], "noise", "noise"),
            Line(steps, of["bias2"], "bias", "bias²"),
            Line(steps, of["variance"], "variance", "variance"),
            Line(steps, of["train_mse"], "train", "train"),
            Line(steps, test, "test", "test"),
            Points([now], test[steps == now], "test", style="large"),
        ],
    )


def _variance_bars(x: Floats, data: Floats, init: Floats) -> list[Bars]:
    return [
        Bars(x, data, "variance", "from data"),
        Bars(x, data + init, "validation", "from seeds", base=data),
    ]


def _variance_axis(settings: NetworkSettings) -> Axis:
    return Axis("squared error", 0, 0.2 + max(settings.sigma**2 - 0.16, 0))


def _width_figure(settings: NetworkSettings, widths: Table, steps: int) -> Figure:
    of = {name: np.asarray(column.values) for name, column in widths.columns.items()}
    places = np.arange(len(settings.widths), dtype=np.float64)
    ticks = dict(zip(places.tolist(), map(str, settings.widths), strict=True))
    return Figure(
        f"Variance against width, after {steps} steps",
        Axis("width", -0.5, len(places) - 0.5, ticks=ticks),
        _variance_axis(settings),
        [
            *_variance_bars(places, of["data_variance"], of["init_variance"]),
            Line(places, of["bias2"], "bias", "bias²"),
        ],
    )


def _averaging_figure(settings: NetworkSettings, measures: Measures, now: int, own: int) -> Figure:
    counts = np.arange(1, settings.starts + 1, dtype=np.float64)
    data = np.full(len(counts), measures.data_variance[now, own])
    return Figure(
        f"Averaging seeds at width {settings.width}",
        Axis("seeds averaged", 0.5, settings.starts + 0.5, whole=True),
        _variance_axis(settings),
        [
            *_variance_bars(counts, data, measures.init_variance[now, own] / counts),
            Rule("x", settings.averaged, "current"),
        ],
    )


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
