import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

from biasvariance import run
from biasvariance.evaluation.polynomial_grid import polynomial_grid
from biasvariance.evaluation.resampling import bootstrap_counts
from biasvariance.labs.bootstrap import LAB
from biasvariance.populations.curves import CURVES, CurvePopulation
from biasvariance.streams import stream

WAVE = CurvePopulation(CURVES["wave"], 0.3)


def preset(name):
    return run("bootstrap", **dict(LAB.presets)[name])


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("line", LinearRegression()),
        ("knn", KNeighborsRegressor(5)),
        ("tree", DecisionTreeRegressor(max_depth=4)),
    ],
)
def test_it_equals_a_scikit_learn_loop(name, model):
    numbers = run("bootstrap", model=name, sets=25, rounds=30).numbers
    xs, ys = next(WAVE.samples(0, 60, 25))
    at, f = WAVE.test_points(200)
    fits = [model.fit(x[:, None], y).predict(at[:, None]) for x, y in zip(xs.T, ys.T, strict=True)]
    assert numbers["bias2"] == pytest.approx(np.mean((np.mean(fits, axis=0) - f) ** 2))
    assert numbers["variance"] == pytest.approx(np.var(fits, axis=0).mean())
    x, y = xs[:, :1], ys[:, 0]
    counts = next(bootstrap_counts(60, 30, 30, stream(0, "bootstrap"))).T.astype(int)
    refits = [model.fit(x.repeat(c, axis=0), y.repeat(c)).predict(x) for c in counts]
    unseen = np.ma.array(refits, mask=counts > 0)
    assert numbers["boot_variance"] == pytest.approx(unseen.var(axis=0).mean())
    assert numbers["boot_bias2_plus_noise"] == pytest.approx(((unseen.mean(0) - y) ** 2).mean())


def test_limits_for_large_n():
    report = run("bootstrap", n=400, k=1, sets=240, rounds=120)
    line, _, neighbour, _ = report.tables["ratios"]
    assert line["variance_ratio"] == pytest.approx(1, abs=0.15)
    assert line["bias2_plus_noise_ratio"] == pytest.approx(1, abs=0.08)
    # The jth nearest point is the nearest one drawn with probability (1 − 1/e)/eʲ⁻¹.
    assert neighbour["variance_ratio"] == pytest.approx(2 / (np.e + 1), rel=0.1)
    truth, theory = report.tables["curve"][0], polynomial_grid(WAVE.curve).variance_times_n(1, 0.3)
    assert abs(truth["variance"] - theory / 400) < 4 * truth["variance_error"]
    assert report.numbers["assumed_noise"] == pytest.approx(0.09, rel=0.25)
    assert report.numbers["distinct_share"] == pytest.approx(1 - 1 / np.e, abs=0.006)


def test_opposite_faults_look_alike():
    bias, noise = preset("All bias").numbers, preset("All noise").numbers
    assert bias["noise"] == 0
    assert noise["bias2"] < 0.001
    for numbers in (bias, noise):
        assert numbers["boot_bias2_plus_noise"] == pytest.approx(0.195, rel=0.15)


@pytest.mark.parametrize(
    ("name", "word"),
    [
        ("A line", "about right"),
        ("A wild polynomial", "overstates"),
        ("One neighbour", "understates"),
    ],
)
def test_the_verdict_reads_the_ratio(name, word):
    assert word in preset(name).result.verdict


def test_a_deep_tree_has_its_variance_understated_and_its_bias_overstated():
    numbers = run("bootstrap", model="tree", depth=10, sets=200).numbers
    assert numbers["variance_ratio_high"] < 0.8
    assert numbers["bias2_plus_noise_ratio"] > 1.2


def test_a_perfect_fit_has_no_ratio():
    report = run("bootstrap", model="polynomial", target="cubic", sigma=0, sets=20)
    assert report.result.verdict == "No variance to estimate"
