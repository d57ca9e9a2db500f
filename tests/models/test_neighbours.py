import numpy as np
import pytest

from biasvariance.models import neighbours
from biasvariance.models.neighbours import nearest_in_prefixes, search


@pytest.mark.parametrize("features", [1, 4, 7])
@pytest.mark.parametrize("values", [2, 12, 3000])  # From nearly all ties to nearly none.
@pytest.mark.parametrize("scaled", [False, True])
def test_a_search_equals_a_stable_sort_of_all_distances(features, values, scaled):
    chance = np.random.default_rng(features)
    x = chance.integers(values, size=(3000, features)).astype(float)
    at = chance.integers(-1, values + 1, size=(150, features)).astype(float)
    scales = chance.integers(3, size=at.shape).astype(float) if scaled else np.ones(at.shape)
    order = np.argsort((((at[:, None] - x) * scales[:, None]) ** 2).sum(axis=-1), kind="stable")
    for count in (1, 40):
        assert (search(x.T, at, count, scales if scaled else None) == order[:, :count]).all()


def test_few_features_need_few_of_the_distances(monkeypatch):
    measured, plain = [], neighbours.nearest
    monkeypatch.setattr(neighbours, "nearest", lambda d, k: measured.append(d.size) or plain(d, k))
    x = np.random.default_rng(0).normal(size=(5000, 2))
    search(x.T, x, 20)
    assert sum(measured) < 5000 * 5000 / 10


def test_prefixes_may_be_closer_together_than_the_count():
    distances, sizes = np.random.default_rng(1).random((20, 60)), [5, 6, 8, 59]
    found = nearest_in_prefixes(distances.copy(), 5, sizes)
    for rows, size in zip(found, sizes, strict=True):
        assert (rows == distances[:, :size].argsort()[:, :5]).all()
