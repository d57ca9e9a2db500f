import numpy as np
import pytest
from scipy import integrate, stats

from biasvariance import labs, run
from biasvariance.labs.loss.study import FRESH
from biasvariance.populations.lopsided import Lopsided

NOISES = [(0.9, 0, 6), (0.01, 0.2, 6), (1, 0.4, 9), (0.3, 0.1, 1)]


@pytest.mark.parametrize("noise", NOISES)
def test_closed_forms_equal_numerical_integrals(noise):
    population, (skew, outliers, distance) = Lopsided(*noise), noise
    ordinary = stats.lognorm(skew, loc=3 - 1.5 / skew, scale=1.5 / skew)
    parts = (1 - outliers, ordinary), (outliers, stats.norm(3 + distance, 0.7))

    def below(y):
        return sum(share * part.cdf(y) for share, part in parts)

    mean = sum(share * part.mean() for share, part in parts)
    square = sum(share * (part.var() + part.mean() ** 2) for share, part in parts)
    assert population.mean == pytest.approx(mean, rel=1e-10)
    assert population.variance == pytest.approx(square - mean * mean, rel=1e-9)
    assert below(population.median) == pytest.approx(0.5, abs=1e-12)
    for value in (0, 2.5, 9):
        shortfall = integrate.quad(below, -20, value, points=[max(ordinary.ppf(0), -19)])[0]
        assert population.mean_distance(value) == pytest.approx(mean - value + 2 * shortfall)


@pytest.mark.parametrize("noise", NOISES)
def test_measured_losses_equal_a_plain_pass_and_agree_with_theory(noise):
    report = run("loss", **dict(zip(("skew", "outliers", "distance"), noise, strict=True)))
    y = Lopsided(*noise).draw(0, "fresh", FRESH)
    for row in report.tables["best"]:
        miss, wrong = y - row["prediction"], np.rint(y) != np.rint(row["prediction"])
        for name, losses in {"squared": miss**2, "absolute": abs(miss), "zero_one": wrong}.items():
            assert row[name] == pytest.approx(losses.mean(), rel=1e-10)
            assert row[f"{name}_error"] == pytest.approx(stats.sem(losses), rel=1e-8)
            assert abs(row[name] - row[f"{name}_exact"]) < 4 * row[f"{name}_error"]


@pytest.mark.parametrize("noise", NOISES)
def test_each_loss_is_least_at_its_own_summary(noise):
    report = run("loss", **dict(zip(("skew", "outliers", "distance"), noise, strict=True)))
    rows = report.tables["best"] + report.tables["curve"]
    for name, own in zip(("squared", "absolute", "zero_one"), rows[1:], strict=False):
        assert own[f"{name}_exact"] == pytest.approx(min(row[f"{name}_exact"] for row in rows))


def test_the_presets_do_what_their_names_say():
    verdicts = [run("loss", **params).result.verdict for _, params in labs.load("loss").presets]
    losses = ["squared loss", "absolute loss", "0-1 loss", "squared loss", "all three losses"]
    assert verdicts == [f"Best under {loss}" for loss in losses]


def test_the_median_is_steadier_only_with_a_long_tail():
    skewed, symmetric = run("loss").numbers, run("loss", skew=0.01).numbers
    assert skewed["median_spread"] < skewed["mean_spread"]
    assert symmetric["median_spread"] > symmetric["mean_spread"]
    assert symmetric["mean_spread"] == pytest.approx(symmetric["mean_spread_exact"], rel=0.08)
