from collections import deque

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import mode, sem
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.model_selection import PredefinedSplit, cross_validate

from biasvariance.evaluation import resampling
from biasvariance.evaluation.decomposition import decompose
from biasvariance.evaluation.jackknife import BatchSums, Estimate
from biasvariance.models.polynomial_path import polynomial_path
from biasvariance.models.training import Training
from biasvariance.populations.curves import CURVES, CurvePopulation
from biasvariance.streams import stream

WAVE = CurvePopulation(CURVES["wave"], 0.3)
VAR_F = 1 / 2 + 1 / 48 - 1 / (2 * np.pi)
LINE = np.ones(1)


def finished(pauses):
    return deque(pauses, maxlen=1)[0].estimate()


def line_data(n, seed=0):
    x, noise = np.random.default_rng(seed).standard_normal((2, n, 1))
    return Training(x[..., None], 2 * x + noise)


class Plane:
    """Three standard normal inputs, where least squares has a known variance."""

    sigma = 0.5

    def samples(self, seed, n, sets, block):
        random = np.random.default_rng(seed)
        x = random.standard_normal((n, 3, sets))
        yield x, x.sum(axis=1) + self.sigma * random.standard_normal((n, sets))

    def test_points(self, count):
        x = np.sqrt(3) * np.vstack([np.eye(3), -np.eye(3)])
        return x, x.sum(axis=1)


@given(st.integers(0, 2**32), st.integers(2, 20))
def test_the_jackknife_of_a_mean_is_its_standard_error(seed, sets):
    values, sums = np.random.default_rng(seed).standard_normal((3, sets)), BatchSums(sets)
    for block in np.array_split(values, 3, axis=1):
        sums.add(block)
    np.testing.assert_allclose(Estimate(sums.means()).error, sem(values, axis=1))


def test_closed_forms():
    constant = finished(decompose(polynomial_path, np.zeros(1), WAVE, n=30, sets=4000, seed=0))
    plane = finished(decompose(polynomial_path, LINE, Plane(), n=20, sets=4000, seed=0))
    for measured, exact in (
        (constant.variance, (VAR_F + 0.09) / 30),
        (constant.train_mse, (VAR_F + 0.09) * 29 / 30),
        (constant.test_mse, (VAR_F + 0.09) * 31 / 30),
        (plane.variance, 0.25 * (1 / 20 + (1 + 1 / 20) * 3 / 15)),
        (plane.train_mse, 0.25 * 16 / 20),
    ):
        assert abs(measured.value - exact) < 4 * measured.error < 0.1 * exact
    assert constant.bias2.value == pytest.approx(VAR_F, abs=1e-4)
    assert not plane.bias_resolved
    total = constant.bias2.value + constant.variance.value + constant.noise
    assert 1e-9 < abs(constant.test_mse.value - total) < 0.002


def test_blocks_change_nothing_and_the_shown_fits_give_the_same_terms():
    small, large = (
        finished(decompose(polynomial_path, LINE, WAVE, n=9, sets=47, seed=0, block=b, shown=47))
        for b in (3, 100)
    )
    for name in ("bias2", "variance", "train_mse", "test_mse"):
        np.testing.assert_allclose(getattr(small, name).versions, getattr(large, name).versions)
    fits, (_, f) = small.shown_fits[0], WAVE.test_points(200)
    assert small.variance.value == pytest.approx(fits.var(axis=1).mean())
    assert small.bias2.value == pytest.approx(np.mean((fits.mean(axis=1) - f) ** 2))


def test_monte_carlo_errors_match_the_scatter_between_seeds():
    degrees, figures = np.array([1.0, 2]), []
    for seed in range(80):
        study = finished(
            decompose(polynomial_path, degrees, WAVE, n=40, sets=100, seed=seed, test_points=20)
        )
        paired = study.variance.at(1).minus(study.variance.at(0))
        figures.append(
            [(e.value, e.error) for e in (study.bias2.at(0), study.variance.at(0), paired)]
        )
    values, errors = np.array(figures).T
    ratios = np.sqrt((errors**2).mean(axis=1)) / values.std(axis=1, ddof=1)
    assert ((ratios > 0.75) & (ratios < 1.5)).all(), ratios


@given(st.integers(0, 2**32), st.integers(2, 6))
def test_folds_are_even_stratified_and_keep_groups_whole(seed, folds):
    strata = np.repeat([0.0, 1, 2], [30, 12, 7])
    fold = resampling.assign_folds(49, folds, seed, strata=strata)
    for rows in (strata == 0, strata == 1, strata == 2, strata >= 0):
        assert np.ptp(np.bincount(fold[rows], minlength=folds)) <= 1
    grouped = resampling.assign_folds(49, folds, seed, groups=np.arange(49) % 7 * 10)
    assert (grouped.reshape(7, 7) == grouped[:7]).all()


def test_cross_validation_matches_scikit_learn():
    data, fold = line_data(33), resampling.assign_folds(33, 5, 0)
    train, validation = resampling.cross_validate(polynomial_path, data, LINE, fold)
    theirs = cross_validate(
        LinearRegression(),
        data.x[..., 0],
        data.y[:, 0],
        cv=PredefinedSplit(fold),
        scoring="neg_mean_squared_error",
        return_train_score=True,
    )
    np.testing.assert_allclose(train[0], -theirs["train_score"])
    np.testing.assert_allclose(validation[0], -theirs["test_score"])


@pytest.mark.parametrize("classes", [0, 3])
@pytest.mark.parametrize("out_of_bag", [True, False])
def test_the_bootstrap_equals_a_plain_loop(classes, out_of_bag):
    data, other = line_data(50), line_data(30, 1)
    if classes:
        data, other = (
            Training(d.x, np.digitize(d.y, [-1, 1]) * 1.0, None, 3) for d in (data, other)
        )
    held_out, scored = (None, data) if out_of_bag else (other, other)
    ours = finished(
        resampling.bootstrap(
            polynomial_path, data, LINE, rounds=40, seed=3, held_out=held_out, block=7
        )
    )
    counts = next(resampling.bootstrap_counts(50, 40, 40, stream(3, "bootstrap"))).T
    assert (counts.sum(axis=1) == 50).all()
    model = RidgeClassifier(1e-12) if classes else LinearRegression()
    x, at, y = data.x[..., 0], scored.x[..., 0], scored.y[:, 0]
    fits = np.array([model.fit(x, data.y[:, 0], times).predict(at) for times in counts])
    terms = []
    for row, response in enumerate(y):
        seen = fits[counts[:, row] == 0 if out_of_bag else slice(None), row]
        main = mode(seen).mode if classes else seen.mean()
        gaps = (seen - response, main - response, seen - main)
        terms.append([np.mean(gap != 0 if classes else gap**2) for gap in gaps])
    np.testing.assert_allclose([term.value[0] for term in ours[:3]], np.mean(terms, axis=0))


def test_noise_is_reported_with_bias_and_variance_is_near_its_closed_form():
    ours = finished(
        resampling.bootstrap(polynomial_path, line_data(2000), LINE, rounds=300, seed=0)
    )
    assert ours.bias2_plus_noise.value == pytest.approx(1, abs=0.1)
    assert ours.variance.value == pytest.approx(2 / 2000, rel=0.25)
    assert ours.variance.error == pytest.approx(ours.variance.value / np.sqrt(300), rel=0.6)


def test_groups_are_drawn_whole():
    groups = np.arange(12) % 4 * 5
    counts = next(resampling.bootstrap_counts(12, 9, 9, stream(0, "bootstrap"), groups))
    assert (counts.reshape(3, 4, 9) == counts[:4]).all()
    assert (counts.sum(axis=0) == 12).all()
