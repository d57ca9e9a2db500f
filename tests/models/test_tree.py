import tracemalloc

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import reference
from biasvariance.models import tree_batch, tree_splits
from biasvariance.models.ensembles import forest_path
from biasvariance.models.training import Training
from biasvariance.models.tree import leaf_size_path, pruning_path, tree_path

DEPTHS = np.array([1, 2, 3, 5, 8, np.inf])
PATHS = [
    (tree_path, DEPTHS),
    (leaf_size_path, np.array([1.0, 2, 7])),
    (pruning_path, np.array([0, 0.003, 0.05])),
    (forest_path, np.array([2, np.inf])),
]
every_path = pytest.mark.parametrize(
    ("path", "knobs"), PATHS, ids=lambda p: getattr(p, "__name__", "")
)


def table(seed, n, features, classes=0, sets=1, levels=2**20):
    """Inputs that scikit-learn's single precision holds exactly, and responses that follow them."""
    chance = np.random.default_rng(seed)
    x = chance.integers(0, levels, (n, features, sets)) / levels
    y = np.sin(5 * x[:, 0]) + x[:, -1] + 0.4 * chance.standard_normal((n, sets))
    if classes:
        y = np.digitize(y, np.quantile(y, np.arange(1, classes) / classes)).astype(float)
    return x, y


def resamples(seed, n, sets):
    return np.random.default_rng(seed).multinomial(n, np.full(n, 1 / n), sets).T.astype(float)


def one_set(path, x, y, at, knobs, classes=0):
    x, at = (np.reshape(part, (len(part), -1, 1)).astype(float) for part in (x, at))
    training = Training(x, np.array(y, dtype=float)[:, None], classes=classes)
    return path(training, at, np.array(knobs, dtype=float))[..., 0]


@pytest.mark.parametrize("seed", range(3))
def test_regression_on_one_input_equals_scikit_learn(seed):
    x, y = table(seed, 60, 1, sets=4)
    at = table(99, 200, 1)[0]
    cases = [
        (tree_path, [8, 1, 3, 60], lambda depth, _: {"max_depth": depth}),
        (leaf_size_path, [1, 2, 5, 30, 31], lambda size, _: {"min_samples_leaf": size}),
        (pruning_path, [0, 1e-3, 0.01, 0.1, 1], lambda alpha, y: {"ccp_alpha": alpha * y.var()}),
    ]
    for path, knobs, options in cases:
        for knob, ours in zip(knobs, path(Training(x, y), at, np.array(knobs)), strict=True):
            for s in range(4):
                peer = DecisionTreeRegressor(**options(knob, y[:, s])).fit(x[..., s], y[:, s])
                assert ours[:, s] == pytest.approx(peer.predict(at[..., 0]), abs=1e-12)


@pytest.mark.parametrize("levels", [8, 2**20])
def test_resamples_with_several_inputs_equal_scikit_learn_on_copied_rows(levels):
    """Small nodes can be cut alike by several features, so only the fitted rows are compared."""
    x, y = table(1, 150, 4, levels=levels)
    counts = resamples(2, 150, 3)
    training = Training(x, y, counts)
    by_depth = tree_path(training, x, np.array([2, 6, 99]))
    by_leaf = leaf_size_path(training, x, np.array([4]))
    by_alpha = pruning_path(training, x, np.array([0.004]))
    for s in range(3):
        rows = np.arange(150).repeat(counts[:, s].astype(int))
        options = [{"max_depth": depth} for depth in (2, 6, 99)]
        options += [{"min_samples_leaf": 4}, {"ccp_alpha": 0.004 * y[rows].var()}]
        for ours, option in zip([*by_depth, *by_leaf, *by_alpha], options, strict=True):
            peer = DecisionTreeRegressor(**option).fit(x[rows, :, 0], y[rows, 0])
            assert ours[rows, s] == pytest.approx(peer.predict(x[rows, :, 0]), abs=1e-12)


@pytest.mark.parametrize("classes", [2, 3, 6])
def test_classification_equals_scikit_learn(classes):
    """Its tied splits are random, so compare where twenty of its seeds agree on a clear winner."""
    x, y = table(classes, 400, 3, classes)
    at = table(98, 300, 3)[0]
    gini = 1 - ((np.bincount(y[:, 0].astype(int)) / 400) ** 2).sum()
    for path, knob, option in [
        (tree_path, 2, {"max_depth": 2}),
        (tree_path, 4, {"max_depth": 4}),
        (leaf_size_path, 15, {"min_samples_leaf": 15}),
        (pruning_path, 0.0151, {"ccp_alpha": 0.0151 * gini}),
    ]:
        ours = path(Training(x, y, classes=classes), at, np.array([knob]))[0, :, 0]
        peers = [DecisionTreeClassifier(random_state=seed, **option) for seed in range(20)]
        shares = np.array([p.fit(x[..., 0], y[:, 0]).predict_proba(at[..., 0]) for p in peers])
        ordered, winners = np.sort(shares), shares.argmax(axis=2)
        clear = ((winners == winners[0]) & (ordered[..., -1] > ordered[..., -2])).all(axis=0)
        assert clear.mean() > 0.75
        assert (ours[clear] == winners[0, clear]).all()


def test_the_power_plant_table_equals_scikit_learn():
    columns = reference.columns("tables/power_plant.csv")
    x = np.rint(100 * np.column_stack([columns[name] for name in ("AT", "V", "AP", "RH")]))
    ours = one_set(tree_path, x, columns["PE"], x, [1, 5, 10])
    for depth, fitted in zip([1, 5, 10], ours, strict=True):
        peer = DecisionTreeRegressor(max_depth=depth, random_state=0).fit(x, columns["PE"])
        assert fitted == pytest.approx(peer.predict(x), rel=1e-12)


def test_tiny_scales_still_split():
    x, y = [0, 1e-9, 2e-9, 3e-9], [0, 0, 1e-9, 1e-9]
    assert one_set(tree_path, x, y, x, [1, 5]).tolist() == [y, y]


def test_neighbouring_floats_are_told_apart():
    x = [1, np.nextafter(1, 2), np.nextafter(np.nextafter(1, 2), 2)]
    assert one_set(tree_path, x, [0, 1, 2], x, [2]).tolist() == [[0, 1, 2]]


def test_a_wild_response_does_not_blur_the_other_splits():
    x, y = table(3, 50, 1)
    calm = one_set(tree_path, x, y[:, 0], x, [3])
    wild = one_set(tree_path, [-1, *x.ravel()], [1e30, *y.ravel()], x, [4])
    assert wild == pytest.approx(calm, abs=1e-12)


def test_ties_go_to_the_first_feature_and_the_lowest_threshold():
    assert one_set(tree_path, [[0, 0], [1, 1]], [5, 7], [[0, 1], [1, 0]], [1]).tolist() == [[5, 7]]
    assert one_set(tree_path, [0, 1, 2], [1, 0, 1], [0, 2], [1]).tolist() == [[1, 0.5]]


def test_a_split_that_gains_nothing_can_lead_to_one_that_does():
    x, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert one_set(tree_path, x, y, x, [0, 1, 2]).tolist() == [[0.5] * 4, [0.5] * 4, y]


@every_path
@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (0.1, 273.15), (200, 4155915305)])
def test_units_and_offsets_do_not_matter(path, knobs, scale, offset):
    """Whole numbers give many tied splits, and inputs that lie exactly on a threshold."""
    chance = np.random.default_rng(4)
    x, y = 2.0 * chance.integers(0, 6, (80, 3, 5)), chance.integers(0, 4, (80, 5)).astype(float)
    at = chance.integers(0, 12, (100, 3, 1)).astype(float)
    plain = path(Training(x, y), at, knobs)
    moved = path(Training(x * scale + offset, y * scale + offset), at * scale + offset, knobs)
    assert (moved - offset) / scale == pytest.approx(plain, abs=1e-7)


@every_path
@pytest.mark.parametrize("classes", [2, 4])
def test_the_names_of_classes_do_not_matter(path, knobs, classes):
    x, y = table(5, 40, 2, classes, sets=6, levels=3)
    renamed = path(Training(x, classes - 1 - y, classes=classes), x, knobs)
    assert (classes - 1 - renamed == path(Training(x, y, classes=classes), x, knobs)).all()


@every_path
@pytest.mark.parametrize("classes", [0, 3])
def test_absent_rows_and_constant_columns_change_nothing(path, knobs, classes):
    x, y = table(6, 60, 3, classes, levels=16)
    kept = np.arange(60) % 3 > 0
    alone = path(Training(x[kept], y[kept], classes=classes), x, knobs)
    padded = np.concatenate([np.full((60, 1, 1), 14.62), x], axis=1)
    masked = path(Training(padded, y, kept[:, None].astype(float), classes), padded, knobs)
    assert masked == pytest.approx(alone, abs=1e-12)


@every_path
@pytest.mark.parametrize("classes", [0, 3])
def test_chunking_changes_nothing(path, knobs, classes, monkeypatch):
    x, y = table(7, 50, 4, classes, sets=5, levels=16)
    training = Training(x, y, resamples(8, 50, 5), classes)
    together = path(training, x, knobs)
    monkeypatch.setattr(tree_batch, "CHUNK_CELLS", 700)
    monkeypatch.setattr(tree_splits, "BLOCK_CELLS", 1)
    assert path(training, x, knobs) == pytest.approx(together, abs=1e-12)


@every_path
def test_nothing_to_split_gives_the_mean(path, knobs):
    assert (one_set(path, [3], [7], [0, 9], knobs) == 7).all()
    assert one_set(path, [1, 2, 3], [0.1] * 3, [0, 9], knobs) == pytest.approx(0.1, abs=1e-15)
    assert (one_set(path, [1, 2, 3], [0] * 3, [0, 9], knobs, classes=1) == 0).all()


def test_memory_does_not_grow_with_the_resamples_beyond_their_counts():
    x, y = table(9, 4000, 4)
    counts = resamples(10, 4000, 100)
    tracemalloc.start()
    tree_path(Training(x, y, counts), x[:10], np.array([4]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < counts.nbytes + 10e6
