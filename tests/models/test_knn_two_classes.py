import numpy as np
import pytest

from biasvariance.models.knn_two_classes import TwoClassNeighbours, queries


@pytest.mark.parametrize(("n", "share"), [(200, 0.5), (75, 0.2), (9, 0), (9, 1), (1, 1)])
@pytest.mark.parametrize("scale", [1, 1e-3])  # At the smaller, nearly all 16-bit keys collide.
def test_it_equals_counting_the_votes(n, share, scale):
    chance = np.random.default_rng(n)
    x, second = scale * chance.normal(size=(n, 2)), chance.random(n) < share
    at = np.vstack([x, scale * chance.normal(size=(2000, 2)), [[20, 0]]])
    order = np.argsort(((at[:, None] - x) ** 2).sum(axis=-1))
    majority = 2 * second[order].cumsum(axis=1) > np.arange(1, n + 1)
    assert (TwoClassNeighbours(x, second, 20).says_second(queries(at)) == majority[:, ::2]).all()
