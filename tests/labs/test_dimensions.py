from functools import cache

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor

from biasvariance import labs, run
from biasvariance.drawing.report import Report
from biasvariance.labs.dimensions.study import TEST_X, scoring_inputs
from biasvariance.populations.cube import TRUTHS, CubePopulation

LAB = labs.load("dimensions")


@cache
def study(target, n):
    return LAB.study(LAB.settings.parse({"target": target, "n": n}))


def report(target="sine", n=100, **view):
    settings = LAB.settings.parse({"target": target, "n": n, **view})
    return Report("dimensions", {}, LAB.present(settings, study(target, n)))


@pytest.mark.parametrize("share", [0.01, 0.1, 1])
def test_the_measured_edge_is_the_exact_one(share):
    for row in report(share=share).tables["curve"]:
        held = row["measured_edge"] ** row["d"]
        assert held == pytest.approx(share, abs=4 * np.sqrt(share * (1 - share) / 4000) + 0.002)
    assert report().numbers["edge"] == pytest.approx(0.794, abs=5e-4)


@pytest.mark.parametrize(("d", "n"), [(1, 30), (20, 31), (7, 123), (12, 800)])
def test_it_equals_scikit_learn_on_the_same_sets(d, n):
    numbers = run("dimensions", d=d, n=n, k=30, sets=3).numbers
    population, truth = CubePopulation(TRUTHS["sine"], 0.3), np.sin(np.pi * TEST_X)
    sets = [(*population.sample(0, n, index), scoring_inputs(0, index)) for index in range(3)]
    models = {
        "linear_mse": LinearRegression(),
        "fixed_k_mse": KNeighborsRegressor(30),
        "knn_mse": KNeighborsRegressor(numbers["best_k"]),
    }
    for name, model in models.items():
        fits = np.array([model.fit(x[:, :d], y).predict(at[:, :d]) for x, y, at in sets])
        assert numbers[name] == pytest.approx(np.mean((fits - truth) ** 2) + 0.09, rel=1e-10)
    assert numbers["knn_variance"] == pytest.approx(fits.var(axis=0).mean())
    assert numbers["knn_bias2"] == pytest.approx(np.mean((fits.mean(axis=0) - truth) ** 2))


@pytest.mark.parametrize("target", TRUTHS)
def test_the_linear_model_nears_its_exact_floor_as_the_text_says(target):
    result = report(target, d=5)
    for row in result.tables["sizes"][2:]:
        expected = result.numbers["least_linear_mse"] * (1 + 6 / row["n"])
        assert abs(row["linear_mse"] - expected) < 4 * row["linear_mse_error"]


@pytest.mark.parametrize(
    ("params", "verdict", "reason"),
    [
        ({"d": 1}, "Neighbours win", "No line can"),
        ({"d": 20}, "The linear model wins", "shape is wrong"),
        ({"d": 1, "target": "line"}, "The linear model wins", "shape is right"),
        ({"d": 20, "n": 30}, "Neighbours win", "too few points"),
    ],
)
def test_the_caption_reads_the_result(params, verdict, reason):
    result = report(**params).result
    assert result.verdict == verdict
    assert reason in result.caption


def test_more_data_helps_neighbours_less_as_inputs_are_added():
    excess = [[row["knn_mse"] - 0.09 for row in report(d=d).tables["sizes"]] for d in (1, 5, 20)]
    left = [errors[-1] / errors[0] for errors in excess]
    assert left[0] < left[1] < left[2] < 1
