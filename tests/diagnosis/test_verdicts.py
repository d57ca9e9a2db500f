"""Verdicts on simulated tables whose truth is known, over many seeds."""

from collections import Counter

import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

from biasvariance import diagnose
from diagnosing import QUICK, plane, prose, wave


def noise(seed, n):
    chance = np.random.default_rng(seed)
    return chance.standard_normal((n, 3)), chance.standard_normal(n)


def coin(seed, n):
    X, y = noise(seed, n)
    return X, y > 0


def crossed(seed, n):
    X, flip = noise(seed, n)
    return X[:, :2], (X[:, 0] * X[:, 1] > 0) ^ (flip > 1.5)


def verdicts(model, table, n, seeds=20, **options):
    found = (diagnose(model, *table(seed, n), **QUICK | options) for seed in range(seeds))
    return Counter(each.result.verdict for each in found)


@pytest.mark.parametrize(
    ("truth", "model", "table", "n", "options"),
    [
        ("Underfitting", "polynomial", wave, 200, {"current": 1}),
        ("Underfitting", "polynomial", wave, 200, {"grid": [0, 1]}),
        ("Underfitting", "ridge", plane, 200, {"current": 20}),
        ("Overfitting", "knn", wave, 200, {"current": 1}),
        ("Overfitting", "polynomial", plane, 80, {"current": 10}),
        ("About right", "polynomial", wave, 200, {"current": 5}),
        ("About right", "lasso", plane, 200, {}),
        ("No better than the baseline", "ridge", noise, 400, {}),
        ("Cannot tell", "knn", noise, 25, {}),
        ("Cannot tell", "polynomial", wave, 8, {}),
    ],
)
def test_the_verdict_is_nearly_always_the_truth(truth, model, table, n, options):
    counts = verdicts(model, table, n, **options)
    assert counts[truth] >= 17, counts
    assert counts[truth] + counts["Cannot tell"] >= 19, counts


@pytest.mark.parametrize(
    ("truth", "model", "table"),
    [
        ("Underfitting", "ridge", wave),
        ("Underfitting", "lasso", crossed),
        ("Overfitting", DecisionTreeRegressor(), plane),
        ("About right", "ridge", plane),
        ("About right", "auto", crossed),
    ],
)
def test_other_models_show_what_tuning_cannot(truth, model, table):
    assert verdicts(model, table, 200, seeds=3, compare="all") == {truth: 3}


@pytest.mark.parametrize("table", [noise, coin])
@pytest.mark.parametrize("n", [30, 150])
def test_skill_is_hardly_ever_claimed_on_noise(table, n):
    counts = verdicts("knn", table, n, seeds=50)
    assert counts["About right"] + counts["Underfitting"] <= 1, counts


def test_two_standard_errors_usually_cover_the_true_error():
    found = [diagnose("polynomial", *plane(seed, 200), grid=[1], **QUICK) for seed in range(100)]
    truth = (1 + 1 / 160) * (160 - 2) / (160 - 4 - 2)  # Least squares on 160 Gaussian rows.
    gaps = [(each.numbers["test_error"] - truth) / each.numbers["test_error_se"] for each in found]
    assert np.mean(np.abs(gaps) < 2) >= 0.88
    assert 0.8 < np.std(gaps) < 1.3


def test_more_data_is_advised_where_it_would_help():
    for seed in range(5):
        X = np.random.default_rng(seed).standard_normal((300, 100))
        y = X.sum(axis=1) / 3 + np.random.default_rng(seed + 9).standard_normal(300)
        assert "would probably lower" in prose(diagnose("ridge", X, y, **QUICK))
        assert "would do little" in prose(diagnose("ridge", *plane(seed, 2000), **QUICK))


def test_the_stiffest_good_setting_is_named():
    found = diagnose("polynomial", *wave(0, 1000), **QUICK)
    assert found.numbers["best"] >= 5
    assert "A stiffer setting, degree 3" in prose(found) or "degree 4," in prose(found)


def test_a_model_is_not_blamed_for_the_wild_miss_of_another():
    chance = np.random.default_rng(0)
    x = chance.uniform(0, 10, 200).round(2)
    y = (2 * x + 3 * chance.normal(size=200)).round(2)
    x[0] = 1e7  # The fold that holds this row out chooses a line, and extrapolates.
    found = diagnose("auto", x, y, rounds=10)
    assert found.numbers["test_error"] > 1e6 * found.numbers["cv_error"]
    assert found.result.verdict == "Cannot tell"
    assert "folds that chose another model" in prose(found)
