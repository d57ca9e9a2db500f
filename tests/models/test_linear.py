"""The polynomial, ridge and lasso paths."""

import csv

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Lasso, LinearRegression, Ridge, RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import reference
from biasvariance.models import lasso, linear
from biasvariance.models.lasso import NotConvergedError, lasso_coefficients, lasso_path
from biasvariance.models.polynomial_path import polynomial_leave_one_out, polynomial_path
from biasvariance.models.ridge import ridge_coefficients, ridge_leave_one_out, ridge_path
from biasvariance.models.training import Training
from biasvariance.populations.curves import CURVES, CurvePopulation

DEGREES, PENALTIES = np.array([2.0, 0, 1, 3]), np.array([0.03, 0, 1e-4, 0.3, 2])
PATHS = {
    "polynomial": (polynomial_path, DEGREES),
    "ridge": (ridge_path, PENALTIES),
    "lasso": (lasso_path, PENALTIES),
}
every_path = pytest.mark.parametrize(("path", "knobs"), PATHS.values(), ids=PATHS)
seeds = st.integers(0, 2**32)


def one_set(x, y, classes=0):
    return Training(
        np.reshape(x, (len(y), -1, 1)) * 1.0, np.reshape(y, (-1, 1)) * 1.0, None, classes
    )


def predict(path, x, y, at, knobs, classes=0):
    at = np.reshape(at, (len(at), -1, 1)) * 1.0
    return path(one_set(x, y, classes), at, np.array(knobs, dtype=float))[..., 0]


def coefficients(path, x, y, knob):
    fit = predict(path, x, y, np.eye(x.shape[1] + 1)[:, 1:], [knob])[0]
    return np.append(fit[0], fit[1:] - fit[0])


def table(seed, n=40, features=3):
    random = np.random.default_rng(seed)
    x = random.standard_normal((n + 7, features)) + random.standard_normal((n + 7, 1))
    y = np.sin(x[:n, 0]) + x[:n, -1] + 0.3 * random.standard_normal(n)
    return x[:n], y, x[n:]


def published(name, target, features):
    answer = reference.answers()[name]
    rows = csv.DictReader(reference.path(answer["file"]).read_text("utf-8").splitlines())
    cells = ([row[name] for name in (*features, target)] for row in rows)
    x = np.array([row for row in cells if "NA" not in row], dtype=float)
    return x[:, :-1], x[:, -1], answer


@pytest.mark.parametrize(("n", "features"), [(40, 1), (40, 4), (6000, 10)])
def test_additive_polynomials_match_scikit_learn(n, features):
    x, y, at = table(0, n, features)
    for degree, ours in enumerate(predict(polynomial_path, x, y, at, [1, 2, 3]), 1):
        powers, wanted = (np.hstack([v ** (k + 1) for k in range(degree)]) for v in (x, at))
        np.testing.assert_allclose(ours, LinearRegression().fit(powers, y).predict(wanted), 1e-9)


@pytest.mark.parametrize(("n", "features"), [(40, 1), (40, 6), (12, 30), (90, 60), (50, 400)])
def test_ridge_and_lasso_match_scikit_learn(n, features):
    x, y, at = table(1, n, features)
    for penalty in (0.01, 0.2, 3):
        for path, model in (
            (ridge_path, Ridge(n * penalty)),
            (lasso_path, Lasso(penalty * y.std(), tol=1e-13, max_iter=10**6)),
        ):
            theirs = make_pipeline(StandardScaler(), model).fit(x, y).predict(at)
            np.testing.assert_allclose(predict(path, x, y, at, [penalty])[0], theirs, atol=1e-8)


def test_classes_match_scikit_learn():
    x, y, at = table(2, 90)
    codes, at = np.digitize(y, [-0.7, 0.9]), np.vstack([x, at])
    theirs = make_pipeline(StandardScaler(), RidgeClassifier(90 * 0.1)).fit(x, codes).predict(at)
    assert (predict(ridge_path, x, codes, at, [0.1], 3)[0] == theirs).all()
    plain = LinearRegression().fit(x, np.eye(3)[codes]).predict(at).argmax(axis=1)
    for path, knob in ((polynomial_path, 1), (lasso_path, 1e-9)):
        assert (predict(path, x, codes, at, [knob], 3)[0] == plain).all()


@pytest.mark.parametrize(("path", "knob"), [(polynomial_path, 1), (ridge_path, 0), (lasso_path, 0)])
def test_published_least_squares(path, knob):
    for name, target, features, tolerance in (
        ("penguins_ols", "body_mass_g", ["flipper_length_mm"], 5e-4),
        ("mtcars_ols", "mpg", ["wt"], 5e-5),
        ("power_plant_ols", "PE", ["AT", "V", "AP", "RH"], 5e-5),
    ):
        x, y, answer = published(name, target, features)
        np.testing.assert_allclose(coefficients(path, x, y, knob), answer["coef"], 0, tolerance)
    longley = np.loadtxt(reference.path("nist/Longley.csv"), delimiter=",", skiprows=1)
    certified = reference.answers("nist/certified.json")["Longley"]
    x, y = longley[:, :-1], longley[:, -1]
    rss = ((predict(path, x, y, x, [knob])[0] - y) ** 2).sum()
    assert rss == pytest.approx(certified["rss"], rel=1e-12)
    np.testing.assert_allclose(coefficients(path, x, y, knob), certified["coefficients"], 1e-7)


def test_published_lasso():
    x, y, answer = published("mtcars_lasso", "hp", ["mpg", "wt", "drat"])
    at_0, at_1, at_5 = (coefficients(lasso_path, x, y, alpha / y.std()) for alpha in (0, 1, 5))
    np.testing.assert_allclose(at_0, answer["ols"], 0, answer["tol"])
    np.testing.assert_allclose(at_1, answer["lambda_1"], 0, answer["tol"])
    assert at_1[2] == 0
    assert at_5[0] == pytest.approx(answer["lambda_5_intercept"], abs=answer["tol"])


def test_published_ridge_which_does_not_scale_its_features():
    answer = reference.answers()["ridge_small"]
    x, y, *_ = one_set(answer["X"], answer["y"])
    centred = x - x.mean(axis=0), (y - y.mean())[:, None]
    slopes = ridge_coefficients(*centred, np.array([0.1])).ravel()
    intercept = y.mean() - x.mean(axis=0).ravel() @ slopes
    np.testing.assert_allclose([intercept, *slopes], answer["coef"], 0, 1e-7)


def test_published_leave_one_out():
    x, y, answer = published("auto_loocv_mse", "mpg", ["horsepower"])
    errors = polynomial_leave_one_out(one_set(x, y), np.arange(1.0, 11)) - y
    np.testing.assert_allclose((errors**2).mean(axis=1), answer["values"], 0, answer["tol"])


def test_leave_one_out_of_five_points():
    y = np.array([2, 4, 5, 4, 5])
    errors = polynomial_leave_one_out(one_set(np.arange(1, 6), y), np.ones(1)) - y
    assert (errors**2).mean() == pytest.approx(1.45638, abs=5e-6)


@pytest.mark.parametrize(
    ("n", "features", "classes"), [(25, 1, 0), (25, 3, 0), (7, 9, 0), (41, 2, 3)]
)
@pytest.mark.parametrize(
    ("short_cut", "path", "knobs"),
    [
        (polynomial_leave_one_out, polynomial_path, DEGREES[DEGREES > 0]),
        (ridge_leave_one_out, ridge_path, PENALTIES),
    ],
)
def test_leave_one_out_equals_refitting(short_cut, path, knobs, n, features, classes):
    x, y, _ = table(3, n, features)
    x = np.column_stack([x, np.arange(n) == 4, np.full(n, 14.62)])  # A lone category; a constant.
    y = np.digitize(y, [-0.7, 0.9]) if classes else y
    copies = np.arange(n) % 3 + 1
    ours = short_cut(one_set(x, y, classes)._replace(counts=copies[:, None] * 1.0), knobs)
    for row in range(n):
        rest = np.repeat(np.arange(n), copies * (np.arange(n) != row))
        refit = predict(path, x[rest], y[rest], x[[row]], knobs, classes)[:, 0]
        np.testing.assert_allclose(ours[:, row], refit, atol=1e-9)


@pytest.mark.parametrize(("path", "knob"), [(polynomial_path, 1), (ridge_path, 0), (lasso_path, 0)])
def test_a_line_with_a_large_offset(path, knob):
    x, y = 4155915305 + 200 * np.arange(20), 3 + 0.5 * np.arange(20)
    ends = predict(path, x, y, x[[0, -1]], [knob])[0]
    assert (ends[1] - ends[0]) / (x[-1] - x[0]) == pytest.approx(0.0025, rel=1e-13)


@every_path
@given(seed=seeds, features=st.integers(1, 3), shared=st.booleans())
def test_counts_equal_repeated_rows(path, knobs, seed, features, shared):
    x, y, at = table(seed, 30, features)
    x, at = x.round(1), np.vstack([at, at])
    x[0] = 1e6  # In no set, so it must not matter.
    counts = np.random.default_rng(seed).integers(0, 4, (30, 3)) * (np.arange(30) > 0)[:, None]
    data = one_set(x, y)._replace(counts=counts * 1.0)
    ours = path(data if shared else data._replace(x=data.x.repeat(3, 2)), at[..., None], knobs)
    for index, times in enumerate(counts.T):
        plain = predict(path, x.repeat(times, 0), y.repeat(times), at, knobs)
        np.testing.assert_allclose(ours[..., index], plain, 1e-9, 1e-9)


@every_path
@given(seed=seeds, unit=st.sampled_from([1e-9, -3.0, 1e9]))
def test_units_do_not_matter(path, knobs, seed, unit):
    x, y, at = table(seed)
    units = np.array([unit, 1, 1 / unit])
    moved = predict(path, (x + 100) * units, (y + 50) * unit, (at + 100) * units, knobs)
    np.testing.assert_allclose(moved / unit - 50, predict(path, x, y, at, knobs), atol=1e-9)


@every_path
def test_constant_and_collinear_columns_are_harmless(path, knobs):
    x, y, at = table(4, 1000)
    plain = predict(path, x, y, at, knobs)
    constant = [np.column_stack([np.full(len(v), c), v]) for v, c in ((x, 14.62), (at, 9))]
    np.testing.assert_allclose(predict(path, constant[0], y, constant[1], knobs), plain, atol=1e-12)
    copied = [np.column_stack([v, 1.8 * v[:, 0] + 32]) for v in (x, at)]
    # Ridge shares a coefficient between copies, which lightens its penalty.
    same = knobs == 0 if path is ridge_path else slice(None)
    ours = predict(path, copied[0], y, copied[1], knobs)
    np.testing.assert_allclose(ours[same], plain[same], atol=1e-9)
    assert (predict(path, x, np.full(1000, 0.1), at, knobs).round(13) == 0.1).all()
    np.testing.assert_allclose(predict(path, x * 0, y, at, knobs), y.mean())


@every_path
def test_small_batches_change_nothing(path, knobs, monkeypatch):
    x, y, at = (np.stack(parts, axis=-1) for parts in zip(*map(table, range(5)), strict=True))
    whole = path(Training(x, y), at, knobs)
    monkeypatch.setattr(linear, "BATCH_CELLS", 1)
    np.testing.assert_allclose(path(Training(x, y), at, knobs), whole, atol=1e-12)


def test_a_two_valued_column_stops_at_degree_one():
    x, y, at = table(5, features=2)
    x[:, 1] = x[:, 1] > 0
    design, wanted = (np.column_stack([v, v[:, 0] ** 2, v[:, 0] ** 3]) for v in (x, at))
    theirs = LinearRegression().fit(design, y).predict(wanted)
    np.testing.assert_allclose(predict(polynomial_path, x, y, at, [3])[0], theirs)


def test_more_features_than_rows_are_interpolated():
    x, y, _ = table(6, 20, 300)
    for path, knob in ((polynomial_path, 10), (ridge_path, 1e-11), (lasso_path, 1e-11)):
        np.testing.assert_allclose(predict(path, x, y, x, [knob])[0], y, atol=1e-8)


@pytest.mark.parametrize("n", [8, 30])
def test_the_lasso_is_exact_on_correlated_powers(n):
    random, penalties = np.random.default_rng(n), np.array([1e-6, 1e-4, 1e-2])
    x = random.uniform(-1, 1, (n, 1, 6))
    y = np.sin(3 * x) + 0.3 * random.standard_normal(x.shape)
    z, y = (linear.standardise(v, np.ones((n, 1))).unit for v in (x ** np.c_[1:13], y))
    found = lasso_coefficients(z, y, penalties)[:, :, 0]
    for knob, index in np.ndindex(3, 6):
        ours = found[:, knob, index]
        with mpmath.workdps(50):
            every, response = mpmath.matrix(z[..., index]), mpmath.matrix(y[..., index])
            chosen = mpmath.matrix(z[:, ours != 0, index])
            pull = mpmath.matrix(penalties[knob] * np.sign(ours[ours != 0]))
            exact = mpmath.lu_solve(chosen.T * chosen, chosen.T * response - pull)
            left = np.array(list(every.T * (response - chosen * exact)), dtype=float)
        assert np.abs(left).max() <= penalties[knob] * (1 + 1e-9)
        np.testing.assert_allclose(ours[ours != 0], np.array(list(exact), dtype=float), 1e-6)


@given(seeds, st.integers(2, 12), st.integers(1, 25))
def test_the_lasso_passes_through_ties(seed, n, features):
    random = np.random.default_rng(seed)
    x, y = random.integers(0, 2, (n, features, 20)) * 1.0, random.integers(0, 3, (n, 20)) * 1.0
    fits = lasso_path(Training(x, y), x, np.array([1e-5, 0.01, 0.1, 0.5, 1]))
    assert (np.diff(((fits - y) ** 2).sum(axis=1), axis=0) > -1e-9).all()


@pytest.mark.parametrize(("n", "degree"), [(4, 15), (5, 10), (5, 20), (8, 10)])
def test_the_lasso_converges_on_many_powers_of_few_points(n, degree):
    x, y = next(CurvePopulation(CURVES["wave"], 0.3).samples(n, n, 300))
    path, x = linear.on_powers(lasso_path, degree, 0, 1), x[:, None]
    rss = ((path(Training(x, y), x, np.array([1e-6, 1e-3, 0.1])) - y) ** 2).sum(axis=1)
    assert (np.diff(rss, axis=0) > 0).all()


@given(seeds, st.integers(3, 13))
def test_near_copies_leave_the_lasso_as_it_was(seed, digits):
    x, y, _ = table(seed, 14, 20)
    both = np.hstack([x, x + 10.0**-digits * np.random.default_rng(0).standard_normal(x.shape)])
    fits = [predict(lasso_path, columns, y, columns, [1e-3, 0.2]) for columns in (x, both)]
    np.testing.assert_allclose(*fits, atol=1e-6 + 10.0 ** (1 - digits))


def test_a_lasso_that_has_not_converged_says_so(monkeypatch):
    monkeypatch.setattr(lasso, "BENDS_PER_FEATURE", 1)
    with pytest.raises(NotConvergedError, match=r"did not converge at penalty 0\.0001"):
        predict(lasso_path, *table(7), [1e-4, 0.9])
