"""The decomposition as estimated from one data set by resampling, beside the truth."""

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.evaluation.jackknife import Estimate
from biasvariance.evaluation.spread import ROUNDING, spread
from biasvariance.experiment.lab import Lab, Preset
from biasvariance.experiment.result import Column, Quantity, Result, Table
from biasvariance.labs.bootstrap.figures import (
    data_points,
    fits_figure,
    ratio_figure,
    terms_figure,
    two_worlds_figure,
)
from biasvariance.labs.bootstrap.study import TITLES, BootstrapSettings, Study, in_order, simulate

NEAR = 1.25  # An estimate within this factor of the truth is about right.
ASSUMED = (
    "The bootstrap cannot split {boot_bias2_plus_noise} into bias² and noise. Assuming that f "
    "hardly changes between neighbouring inputs puts the noise at {assumed_noise}; it is {noise}."
)
DISTINCT = (
    "A resample holds {distinct_share} of the points on average (in theory, "
    "{distinct_share_exact}). Its fit is scored on the others."
)
UNSETTLED = (
    "The true variance has not settled ({variance} ± {variance_error}): a few training sets "
    "supply much of it. The ratios are only as sure as it is."
)


def present(settings: BootstrapSettings, study: Study) -> Result:
    row, chosen = list(TITLES).index(settings.model), study.models[settings.model]
    ratios = _ratios(study)
    tables = {"curve": _table(study, row), "ratios": _ratio_table(ratios, row)}
    headline = ("bias2", "noise", "variance", "boot_bias2_plus_noise", "boot_variance")
    quantities = (
        tables["curve"].quantities(row, headline)
        | tables["ratios"].quantities(row)
        | _data_quantities(study)
    )
    verdict, reading = _reading(quantities["variance_ratio"].plain, quantities["data_sets"].plain)
    variance = chosen.truth.variance
    unsettled = variance.error[0] > 0.15 * variance.value[0] > ROUNDING
    return Result(
        verdict,
        "From one data set, the bootstrap puts the variance at {boot_variance} ± "
        "{boot_variance_error}; the truth is {variance} ± {variance_error}. It puts bias² + noise "
        "at {boot_bias2_plus_noise}; the truth is {bias2_plus_noise}. " + reading,
        quantities,
        tables,
        [
            fits_figure(settings, chosen.shown, "resamples of one data set", data_points(study)),
            terms_figure(settings, tables["curve"]),
            ratio_figure(ratios),
            fits_figure(settings, chosen.truth.shown_fits[0], "fresh data sets"),
            two_worlds_figure(settings, study),
        ],
        [ASSUMED, DISTINCT] + [UNSETTLED] * bool(unsettled),
    )


def _table(study: Study, row: int) -> Table:
    truths = [model.truth for model in study.models.values()]
    firsts = [model.bootstraps[0] for model in study.models.values()]

    def pair(name: str, label: str, estimates: list[Estimate]) -> dict[str, Column]:
        return {
            name: Column(label, [estimate.value[0] for estimate in estimates]),
            f"{name}_error": Column(f"± {label.lower()}", [e.error[0] for e in estimates]),
        }

    columns = {
        "model": Column("Model", list(TITLES.values())),
        **pair("bias2", "True bias²", [truth.bias2 for truth in truths]),
        "noise": Column("True noise", [truth.noise for truth in truths]),
        "bias2_plus_noise": Column(
            "True bias² + noise", [t.bias2.value[0] + t.noise for t in truths]
        ),
        **pair("variance", "True variance", [truth.variance for truth in truths]),
        **pair(
            "boot_bias2_plus_noise",
            "Bootstrap bias² + noise",
            [first.bias2_plus_noise for first in firsts],
        ),
        **pair("boot_variance", "Bootstrap variance", [first.variance for first in firsts]),
    }
    return Table(
        "The truth and one data set's bootstrap (± is the Monte Carlo error)", columns, row
    )


def _ratios(study: Study) -> Floats:
    """Estimate ÷ truth, for bias² + noise and for variance: (2, models, data sets)."""
    ratios = []
    for truth, bootstraps, _ in study.models.values():
        true = np.array([truth.bias2.value + truth.noise, truth.variance.value])
        estimates = [(b.bias2_plus_noise.value[0], b.variance.value[0]) for b in bootstraps]
        ratios.append(np.transpose(estimates) / np.where(true > ROUNDING, true, np.nan))
    return np.stack(ratios, axis=1)


def _ratio_table(ratios: Floats, row: int) -> Table:
    columns = {"model": Column("Model", list(TITLES.values()))}
    for name, label, values in zip(
        ("bias2_plus_noise", "variance"), ("Bias² + noise", "Variance"), ratios, strict=True
    ):
        summary = spread(values)
        columns |= {
            f"{name}_ratio": Column(f"{label}: median ratio", summary.median),
            f"{name}_ratio_low": Column(f"{label}: 10th percentile", summary.low),
            f"{name}_ratio_high": Column(f"{label}: 90th percentile", summary.high),
        }
    return Table("Bootstrap ÷ truth, over all the data sets", columns, row)


def _data_quantities(study: Study) -> dict[str, Quantity]:
    _, y = in_order(study)
    steps, line = np.diff(y), study.models["line"]
    return {
        "assumed_noise": Quantity("Noise, if f is smooth", (steps * steps).mean() / 2),
        "distinct_share": Quantity("Points in a resample", (study.counts > 0).mean(), percent=True),
        "distinct_share_exact": Quantity(
            "Points in a resample (exact)", 1 - (1 - 1 / len(y)) ** len(y), percent=True
        ),
        "data_sets": Quantity("Data sets bootstrapped", len(line.bootstraps)),
        "sets_fitted": Quantity("Training sets fitted", line.truth.sets),
    }


def _reading(ratio: float, data_sets: float) -> tuple[str, str]:
    if np.isnan(ratio):
        return "No variance to estimate", "With no noise and no bias, every fit is the truth."
    if data_sets < 5:
        return "Too few data sets to judge", "More training sets would show how typical this is."
    reading = (
        "Over {data_sets} such data sets, its variance is typically {variance_ratio} times the "
        "truth ({variance_ratio_low} to {variance_ratio_high} for four in five), and its bias² + "
        "noise {bias2_plus_noise_ratio} times."
    )
    if ratio > NEAR:
        return "The bootstrap overstates the variance", reading
    if ratio < 1 / NEAR:
        return "The bootstrap understates the variance", reading
    return "The variance is typically about right", reading


LAB = Lab(
    id="bootstrap",
    title="The bootstrap",
    question="With only one data set, how well can you measure bias and variance?",
    settings=BootstrapSettings,
    simulate=simulate,
    present=present,
    presets=[
        Preset("A line", {"model": "line"}),
        Preset("A wild polynomial", {"model": "polynomial", "degree": 7, "n": 40}),
        Preset("One neighbour", {"k": 1}),
        Preset("All bias", {"model": "line", "sigma": 0, "n": 200}),
        Preset("All noise", {"model": "polynomial", "sigma": 0.44, "n": 200}),
    ],
)
