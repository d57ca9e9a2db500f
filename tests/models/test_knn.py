import tracemalloc

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import reference
from biasvariance.models.knn import knn_left_out, knn_path
from biasvariance.models.training import Training

KS = np.array([1, 2, 3, 8, 25])


def one_set(x, y, at, ks=KS, classes=0, **options):
    x, y, at = (np.asarray(part, dtype=float)[..., None] for part in (x, y, at))
    return knn_path(Training(x, y, classes=classes), at, np.asarray(ks), **options)[..., 0]


@pytest.mark.parametrize("standardise", [True, False])
@pytest.mark.parametrize("features", [1, 3])
@pytest.mark.parametrize("shared", [True, False])
def test_regression_on_resamples_equals_scikit_learn(standardise, features, shared):
    chance = np.random.default_rng(0)
    units = np.array([1, 50, 0.1])[:features, None]
    x, at = (chance.normal(size=(rows, features, 1 if shared else 4)) * units for rows in (200, 40))
    y = chance.normal(size=(200, 4))
    counts = chance.poisson([1, 0.2, 3, 1], size=(200, 4))
    counts[:, 3] = x[:, 0, -1] > 0  # The nearest rows are then far down a shared ordering.
    ours = knn_path(Training(x, y, counts.astype(float)), at, KS, standardise=standardise)
    for index in range(4):
        rows, own = np.repeat(np.arange(200), counts[:, index]), 0 if shared else index
        for k, predictions in zip(KS, ours[..., index], strict=True):
            model = make_pipeline(StandardScaler(with_std=standardise), KNeighborsRegressor(k))
            model.fit(x[rows, :, own], y[rows, index])
            assert predictions == pytest.approx(model.predict(at[..., own]), abs=1e-12)


@pytest.mark.parametrize("classes", [2, 5])
def test_a_vote_is_scikit_learns_at_the_largest_k_without_a_tie(classes):
    chance = np.random.default_rng(1)
    x, at = chance.normal(size=(2, 150, 2))
    y, ks = chance.integers(classes, size=150), np.arange(1, 31)
    expected = np.zeros(150)
    for k, ours in zip(ks, one_set(x, y, at, ks, classes, standardise=False), strict=True):
        shares = KNeighborsClassifier(k).fit(x, y).predict_proba(at)
        clear = (shares == shares.max(axis=1, keepdims=True)).sum(axis=1) == 1
        expected = np.where(clear, shares.argmax(axis=1), expected)
        assert (ours == expected).all()


def test_names_units_and_constant_columns_change_nothing_among_many_ties():
    chance = np.random.default_rng(2)
    x, y = chance.integers(6, size=(300, 2)), chance.integers(4, size=200)
    plain = one_set(x[:200], y, x[200:], classes=4).astype(int)
    names = np.array([2, 0, 3, 1])
    assert (one_set(x[:200], names[y], x[200:], classes=4) == names[plain]).all()
    other = np.column_stack([x * [1e-9, 0.3] + [0, 273.15], np.full(300, 14.62)])
    other[200:, 2] = 1e9
    assert (one_set(other[:200], y, other[200:], classes=4) == plain).all()


def test_a_table_sorted_by_its_target_is_not_biased():
    y = np.linspace(0, 1, 1000)
    assert one_set(np.zeros((1000, 1)), y, [[0]], [100]) == pytest.approx(0.5, abs=0.1)


def test_k_above_the_rows_uses_them_all():
    assert one_set([[0], [1], [5]], [1, 2, 6], [[0]], [2, 3, 50]).ravel().tolist() == [1.5, 3, 3]


@pytest.mark.parametrize("classes", [0, 3])
def test_leaving_one_out_equals_refitting(classes):
    chance = np.random.default_rng(3)
    x = np.column_stack([chance.normal(size=40), chance.integers(3, size=40), np.zeros((40, 2))])
    x[7, 2], x[9, 0] = 0.1, 1e9
    y = chance.integers(3, size=(40, 1)).astype(float)
    refitted = knn_path(Training(x[..., None], y, 1 - np.eye(40), classes), x.T[None], KS)[:, 0]
    assert knn_left_out(x, y[:, 0], KS, classes) == pytest.approx(refitted, abs=1e-12)


def test_the_published_errors_on_red_wine():
    table = np.loadtxt(reference.path("as-saved/winequality-red.csv"), delimiter=";", skiprows=1)
    for rows, published in ((table, 0.541), (np.unique(table, axis=0), 0.737)):
        x, y = rows[:, :-1], rows[:, -1]
        error = np.mean((knn_left_out(x, y, np.array([1])) - y) ** 2)
        assert error == pytest.approx(published, abs=0.004)


def test_memory_is_far_below_that_of_all_the_distances():
    x = np.random.default_rng(4).normal(size=(4000, 2))
    tracemalloc.start()
    one_set(x, np.arange(4000), x, classes=4000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4000 * 4000 * 8 / 8


def test_a_row_among_many_copies_is_still_left_out():
    y = np.arange(30.0)
    predictions = knn_left_out(np.zeros((30, 1)), y, np.array([1]))[0]
    assert (predictions != y).all()
