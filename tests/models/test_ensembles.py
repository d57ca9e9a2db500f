import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

from biasvariance.models import tree_batch
from biasvariance.models.ensembles import Resampler, ensemble_size_path, forest_path
from biasvariance.models.training import Training

FULL = np.array([np.inf])


def smooth(seed, n, features=5):
    chance = np.random.default_rng(seed)
    x = chance.integers(0, 2**20, (n, features)) / 2**20
    return x, np.sin(5 * x[:, 0]) + 2 * x[:, -1] + 0.3 * chance.standard_normal(n)


def test_bagging_is_the_mean_of_scikit_learn_trees_on_the_same_resamples():
    (x, y), at = smooth(0, 60, 1), smooth(1, 100, 1)[0]
    counts, _ = Resampler(np.ones(60), seed=3, place=0).draw(7)
    members = [DecisionTreeRegressor().fit(x, y, sample_weight=c).predict(at) for c in counts]
    training = Training(x[..., None], y[:, None])
    ours = ensemble_size_path(training, at[..., None], np.array([7, 1, 4]), seed=3)[..., 0]
    assert ours == pytest.approx(np.array([np.mean(members[:m], axis=0) for m in (7, 1, 4)]))


def test_resamples_draw_from_the_rows_present_in_proportion():
    counts, _ = Resampler(np.array([0.0, 1, 3, 0, 2]), seed=0, place=0).draw(4000)
    assert (counts.sum(axis=1) == 6).all()
    assert counts.mean(axis=0) == pytest.approx([0, 1, 3, 0, 2], rel=0.05)


@pytest.mark.parametrize("features", [1, 2, 5])
def test_a_regression_forest_converges_to_scikit_learns(features):
    (x, y), at = smooth(2, 150), smooth(3, 200)[0]
    training = Training(x[..., None], y[:, None])
    ours = forest_path(training, at[..., None], np.array([4]), trees=300, features=features)
    peer, other = (
        RandomForestRegressor(300, max_depth=4, max_features=features, random_state=seed)
        .fit(x, y)
        .predict(at)
        for seed in (0, 1)
    )
    assert np.mean((ours.ravel() - peer) ** 2) < 3 * np.mean((other - peer) ** 2)


@pytest.mark.parametrize("classes", [2, 4])
def test_a_classification_forest_converges_to_scikit_learns(classes):
    (x, y), at = smooth(4, 200, 4), smooth(5, 300, 4)[0]
    y = np.digitize(y, np.quantile(y, np.arange(1, classes) / classes))
    training = Training(x[..., None], y[:, None].astype(float), classes=classes)
    ours = forest_path(training, at[..., None], FULL, trees=200).ravel()
    shares = RandomForestClassifier(200, random_state=0).fit(x, y).predict_proba(at)
    ordered = np.sort(shares, axis=1)
    clear = ordered[:, -1] - ordered[:, -2] > 0.25
    assert clear.mean() > 0.5
    assert (ours[clear] == shares.argmax(axis=1)[clear]).all()


def test_features_that_are_constant_in_a_node_are_not_drawn():
    x, y = np.tile(np.eye(8), (30, 1))[..., None], np.tile(np.arange(8.0), 30)[:, None]
    assert (forest_path(Training(x, y), x, FULL, trees=5, features=1)[0] == y).all()


@pytest.mark.parametrize("chunk_cells", [1000, 120_000])
def test_more_trees_or_depth_extend_the_same_forest(chunk_cells, monkeypatch):
    monkeypatch.setattr(tree_batch, "CHUNK_CELLS", chunk_cells)
    x, y = smooth(6, 50)
    training = Training(x[..., None], y[:, None], np.ones((50, 2)))
    by_depth = forest_path(training, training.x, np.array([9, 3]), trees=6)
    by_size = ensemble_size_path(training, training.x, np.array([6, 11]), depth=3)
    assert by_size[0] == pytest.approx(by_depth[1], abs=1e-12)
    assert not np.allclose(by_size[..., 0], by_size[..., 1]), "each set has its own resamples"
