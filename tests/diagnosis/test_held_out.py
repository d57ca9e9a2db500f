"""Nothing about a held-out row reaches the fit, or the choice, that is scored on it."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import (
    GridSearchCV,
    LeaveOneGroupOut,
    LeaveOneOut,
    PredefinedSplit,
    cross_val_predict,
)
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from biasvariance import diagnose
from biasvariance.diagnosis.candidates import own_model
from biasvariance.diagnosis.encoding import MOST_LEVELS, Encoding
from biasvariance.diagnosis.folds import make_folds, time_blocks
from biasvariance.diagnosis.inputs import gather
from biasvariance.diagnosis.options import DiagnosisOptions
from biasvariance.diagnosis.problem import Feature, prepare
from biasvariance.diagnosis.run import report
from biasvariance.diagnosis.selection import select
from diagnosing import QUICK, column, plane, prose, wave


def folds_of(X, y, count=5, **roles):
    """Each row's fold, in the table's own order."""
    sheet, names = gather(X, {"target": y} | roles)
    options = DiagnosisOptions.parse(names)
    problem = prepare(sheet, select(sheet, options), options)
    return make_folds(problem, count).blocks[np.argsort(problem.rows)]


def test_the_reported_error_is_scikit_learns_nested_cross_validation():
    (X, y), ks = plane(0, 100), [1, 3, 5, 10, 20]
    fold, predictions = folds_of(X, y), np.empty(100)
    model = make_pipeline(StandardScaler(), KNeighborsRegressor())
    for held in range(5):
        inside, grid = fold != held, {"kneighborsregressor__n_neighbors": ks}
        inner = PredefinedSplit(fold[inside])
        search = GridSearchCV(model, grid, cv=inner, scoring="neg_mean_squared_error")
        predictions[~inside] = search.fit(X[inside], y[inside]).predict(X[~inside])
    found = diagnose("knn", X, y, grid=ks, **QUICK).numbers
    losses = (predictions - y) ** 2
    assert found["test_error"] == pytest.approx(losses.mean(), rel=1e-12)
    assert found["test_error_se"] == pytest.approx(losses.std(ddof=1) / 10, rel=1e-12)
    assert found["test_error"] > found["cv_error"]


@pytest.mark.parametrize("count", [2, 5, 10])
def test_the_curve_is_scikit_learns_on_the_same_folds(count):
    X, y = plane(1, 63)
    split = PredefinedSplit(folds_of(X, y, count))
    expected = np.mean((cross_val_predict(LinearRegression(), X, y, cv=split) - y) ** 2)
    found = diagnose("polynomial", X, y, cv=count, **QUICK)
    assert column(found, "cv_error")[1] == pytest.approx(expected, rel=1e-10)


def test_choosing_among_many_useless_models_claims_no_skill():
    def guesses(training, at, knobs):
        return (np.sin(1e4 * at[:, 0] * knobs[:, None, None]) > 0).astype(float)

    own, found = own_model(guesses, np.arange(1, 101)), []
    for seed in range(30):
        chance = np.random.default_rng(seed)
        sheet, names = gather(chance.random(60), {"target": chance.integers(0, 2, 60)})
        found.append(report(sheet, DiagnosisOptions.parse(names | QUICK), own).numbers)
    assert np.mean([each["cv_error"] for each in found]) < 0.38
    assert np.mean([each["test_error"] for each in found]) == pytest.approx(0.5, abs=0.05)


def test_gaps_and_categories_are_handled_inside_each_fold():
    X, y = plane(2, 40)
    X[::4, 0] = np.nan
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "c": np.resize(["p", "q", "r"], 40)})
    columns = make_column_transformer((SimpleImputer(), ["a", "b"]), (OneHotEncoder(), ["c"]))
    left_out = cross_val_predict(
        make_pipeline(columns, LinearRegression()), frame, y, cv=LeaveOneOut()
    )
    found = diagnose("polynomial", frame, y, grid=[1], cv="loo", **QUICK)
    assert found.numbers["cv_error"] == pytest.approx(np.mean((left_out - y) ** 2), rel=1e-10)
    assert found.numbers["rows_used"] == 40


def test_a_level_that_is_common_only_in_held_out_rows_gets_no_column():
    codes = np.append(np.arange(2.0 * MOST_LEVELS), np.full(100, 2.0 * MOST_LEVELS))
    rows = np.arange(len(codes))
    counts = np.column_stack([codes < codes[-1], codes >= 0]).astype(float)
    encode = Encoding([Feature("c", codes, 2 * MOST_LEVELS + 1)]).fit(rows, counts)
    assert encode(rows[-1:, None]).sum(axis=1).tolist() == [[0, 1]]


@pytest.mark.parametrize("seed", range(5))
def test_folds_are_stratified(seed):
    chance = np.random.default_rng(seed)
    y = np.repeat(["a", "b", "c"], [61, 23, 6])
    fold = folds_of(chance.random(90), y)
    for name in "abc":
        assert np.ptp(np.bincount(fold[y == name], minlength=5)) <= 1


def test_groups_stay_whole_and_folds_stay_even():
    chance = np.random.default_rng(3)
    group = np.repeat(np.arange(30), chance.integers(1, 20, 30))
    fold = folds_of(chance.random(len(group)), group % 2, groups=group)
    assert all(np.ptp(fold[group == each]) == 0 for each in range(30))
    assert np.ptp(np.bincount(fold)) <= 0.2 * len(group) / 5
    assert all(0.3 < (group[fold == each] % 2).mean() < 0.7 for each in range(5))


def test_recognising_a_group_is_no_skill():
    chance = np.random.default_rng(4)
    group = np.repeat(np.arange(40), 5)
    x, y = (chance.standard_normal(40)[group] + 0.001 * chance.standard_normal(200) for _ in "xy")
    assert diagnose("knn", x, y, grid=[1], **QUICK).numbers["r2"] > 0.9
    found = diagnose("knn", x, y, grid=[1], groups=group, cv="loo", **QUICK)
    model = KNeighborsRegressor(1)
    left_out = cross_val_predict(model, x[:, None], y, groups=group, cv=LeaveOneGroupOut())
    assert found.numbers["cv_error"] == pytest.approx(np.mean((left_out - y) ** 2))
    assert min(found.numbers["test_error"], found.numbers["loss"]) > y.var()


def test_in_time_order_no_fit_sees_the_future():
    class Witness:
        def fit(self, X, y):
            self.latest = X.max()

        def predict(self, X):
            return np.where(X[:, 0] > self.latest, 0.0, 1000.0)

    _, y = wave(5, 120)
    day = np.random.default_rng(5).permutation(120) // 3
    found = diagnose(Witness(), day, y, time=day, **QUICK)
    held_out = [*column(found, "cv_error"), *column(found, "cv_error", "learning")]
    assert max(*held_out, found.numbers["test_error"], found.numbers["loss"]) < 2
    assert "come later" in prose(found)


@pytest.mark.parametrize("sizes", [[1, 1, 1], [100, 1, 1, 1], [1, 1, 1, 100], [5] * 12, [1, 90, 1]])
def test_no_time_block_is_empty_or_parts_a_time(sizes):
    times = np.repeat(np.arange(len(sizes)), sizes)
    blocks = time_blocks(times, 6)
    assert set(blocks) == set(range(min(6, len(sizes))))
    assert (np.diff(blocks) >= 0).all()
    assert not np.diff(blocks)[np.diff(times) == 0].any()


def test_a_subsample_is_stated():
    X, y = plane(6, 21_000)
    found = diagnose("knn", X[:, 0], y, grid=[30], rounds=10, compare="baseline")
    assert "knn 10,000" in prose(found)
    assert "folds on 20,000" in prose(found)
    assert column(found, "rows_per_fit", "comparison")[0] == 10_000
    assert found.numbers["test_error"] == pytest.approx(2.25 * (1 + 1 / 30), rel=0.05)
