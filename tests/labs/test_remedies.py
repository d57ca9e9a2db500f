import runpy

import numpy as np
import pytest

import parity
import reference
from biasvariance import run
from biasvariance.labs.remedies import LAB
from biasvariance.labs.remedies.settings import REMEDIES
from biasvariance.populations.curves import CURVES, CurvePopulation
from biasvariance.populations.gauges import GaugePopulation

BENCHMARKS = reference.ROOT / "benchmarks"


@pytest.fixture
def scikit_learn_loop(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    loop = runpy.run_path(BENCHMARKS / "peers" / "remedies.py")["scikit_learn_loop"]
    return lambda **params: loop(LAB.settings.parse(params))


def column(report, name, table="curve"):
    return np.array([row[name] for row in report.tables[table]])


@pytest.mark.parametrize("start", ["overfit", "underfit"])
@pytest.mark.parametrize("remedy", [name for name in REMEDIES if name != "forest"])
def test_it_equals_scikit_learn_on_the_same_draws(scikit_learn_loop, remedy, start):
    params = {"remedy": remedy, "start": start, "sets": 4, "n": 60, "target": "sine"}
    ours, theirs = parity.named_numbers(run("remedies", **params)), scikit_learn_loop(**params)
    assert len(theirs) >= 30
    assert {name: ours[name] for name in theirs} == pytest.approx(theirs, rel=1e-6)


def test_the_forest_is_near_scikit_learns_on_the_same_sets(scikit_learn_loop):
    params = {"remedy": "forest", "sets": 40}
    ours, theirs = parity.named_numbers(run("remedies", **params)), scikit_learn_loop(**params)
    for name in ("curve.10.bias2", "curve.10.variance", "curve.10.train_mse", "curve.0.variance"):
        assert ours[name] == pytest.approx(theirs[name], rel=0.1)


@pytest.mark.parametrize("params", [{}, {"start": "underfit"}, {"remedy": "forest", "features": 2}])
def test_variance_follows_the_formula_without_restating_it(params):
    report = run("remedies", **params)
    measured, theory, error = (
        column(report, name, "averaging") for name in ("variance", "theory", "variance_error")
    )
    gaps = np.abs(measured - theory)
    assert ((gaps > 1e-9) & (gaps < 4 * error)).all()


def test_a_forest_is_less_correlated_than_bagging_on_the_same_inputs():
    forest, bagging = (
        run("remedies", remedy="forest", features=k, sets=80).numbers for k in (1, 5)
    )
    assert forest["correlation"] < 0.5 * bagging["correlation"]
    assert forest["test_mse"] < bagging["test_mse"]
    gap = forest["bagging_correlation"] - bagging["correlation"]
    assert abs(gap) < 4 * forest["bagging_correlation_error"]


def test_closed_forms():
    knn = run("remedies", remedy="knn", sets=400)
    assert column(knn, "variance")[:4] == pytest.approx(0.09 / np.arange(1, 5), rel=0.1)
    line = run("remedies", remedy="data", start="underfit", sets=1000)
    assert column(line, "bias2") == pytest.approx([0.196036] * 11, rel=1e-3)
    assert column(line, "variance") == pytest.approx(2 * 0.09 / column(line, "value"), rel=0.12)


def test_the_error_of_a_change_matches_its_spread_over_seeds():
    runs = [run("remedies", remedy="depth", sets=40, seed=seed).numbers for seed in range(40)]
    for name in ("variance_change", "bias2_change", "test_mse_change"):
        stated = np.mean([numbers[f"{name}_error"] for numbers in runs])
        assert 0.65 < np.std([numbers[name] for numbers in runs], ddof=1) / stated < 1.4


PRESET_VERDICTS = {
    "More data is no cure": "It hardly helps",
    "Too many neighbours": "Too strong a dose",
    "Bagging is no cure": "It does not help",
}


@pytest.mark.parametrize("preset", LAB.presets, ids=lambda preset: preset.name)
def test_each_preset_shows_what_it_is_named_for(preset):
    verdict = run("remedies", **preset.params).result.verdict
    assert verdict == PRESET_VERDICTS.get(preset.name, "It helps")


@pytest.mark.parametrize(
    ("params", "verdict"),
    [
        ({"remedy": "depth", "dose": 0}, "Untreated"),
        ({"remedy": "depth", "sets": 5}, "Cannot tell"),
        ({"remedy": "degree", "design": "uniform"}, "It helps"),
        ({"remedy": "degree", "design": "uniform", "start": "underfit"}, "Too strong a dose"),
        ({"dose": 1, "sets": 100}, "It makes things worse"),
    ],
)
def test_the_verdict_reads_the_result(params, verdict):
    report = run("remedies", **params)
    assert report.result.verdict == verdict
    assert any("wild fits" in note for note in report.result.notes) == ("design" in params)


def test_a_shallower_tree_can_vary_more():
    variance = column(run("remedies", remedy="depth"), "variance")
    assert variance[9] > variance[8]


def test_gauges_average_to_the_curves_own_draws_and_extend_them():
    base = CurvePopulation(CURVES["wave"], 0.3)
    x, y = next(GaugePopulation(base).samples(3, 50, 8, 8))
    assert x.mean(axis=1) == pytest.approx(next(base.samples(3, 50, 8)).x, abs=1e-15)
    _, (few_x, few_y) = GaugePopulation(base).samples(3, 20, 6, 3)
    assert (few_x == x[:20, :, 3:6]).all()
    assert (few_y == y[:20, 3:6]).all()
