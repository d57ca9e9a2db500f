import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import reference
from biasvariance.evaluation.polynomial_grid import polynomial_grid
from biasvariance.models.polynomial import fit_polynomials
from biasvariance.populations.curves import CURVES, CurvePopulation, Sample


def precise_fits(x, y, at, max_degree):
    """Every degree's fit at `at`, by Gram–Schmidt on plain powers in 120 digits."""
    with mpmath.workdps(120):
        n = len(x)
        points = np.array([mpmath.mpf(value) for value in (*x, *at)])
        responses = [mpmath.mpf(value) for value in y]
        basis, fits, fit = [], [], 0
        for degree in range(max_degree + 1):
            power = points**degree
            for q in basis:
                power = power - q * mpmath.fdot(q[:n], power[:n])
            basis.append(power / mpmath.norm(list(power[:n])))
            fit = fit + basis[-1] * mpmath.fdot(basis[-1][:n], responses)
            fits.append(fit[n:].astype(float))
        return np.array(fits)


@pytest.mark.parametrize(("n", "seed"), [(30, 0), (30, 1), (30, 2), (6, 3), (12, 4), (80, 5)])
def test_fits_match_high_precision_even_for_the_hardest_sets(n, seed):
    grid = polynomial_grid(CURVES["wave"])
    x, y = next(CurvePopulation(grid.curve, 0.3).samples(seed, n, 500))
    gaps = np.diff(np.sort(x, axis=0), axis=0)
    chosen = [0, gaps.min(axis=0).argmin(), gaps.max(axis=0).argmax(), np.ptp(x, axis=0).argmin()]
    max_degree, shown = min(n - 1, 30), slice(None, None, 21)
    fits = grid.fit(Sample(x[:, chosen], y[:, chosen]), max_degree)
    at_points = fits.predict(grid.centred(grid.x[shown])[:, None])
    from_coordinates = np.array([grid.basis[: len(c), shown].T @ c for c in grid.coordinates(fits)])
    for place, column in enumerate(chosen):
        exact = precise_fits(x[:, column], y[:, column], grid.x[shown], max_degree)
        for ours in (at_points, from_coordinates):
            error = np.abs(ours[..., place] - exact).max(axis=1) / np.abs(exact).max(axis=1)
            assert error.max() < 1e-12


@pytest.mark.parametrize("name", ["Norris", "Pontius", "Filip", "Wampler1", "Wampler2"])
def test_residual_sums_of_squares_match_nist(name):
    certified = reference.answers("nist/certified.json")[name]
    x, y = np.loadtxt(reference.path(f"nist/{name}.csv"), delimiter=",", skiprows=1).T
    rss = fit_polynomials(x[:, None], y[:, None], certified["degree"]).rss[-1, 0]
    if certified["rss"]:
        assert rss == pytest.approx(certified["rss"], rel=1e-12, abs=0)
    else:
        assert np.sqrt(rss) < 1e-14 * np.linalg.norm(y)


def test_degrees_beyond_the_distinct_inputs_repeat_the_last_fit():
    x = np.array([[1.0, 1, 2, 2, 5, 5]]).T
    y = np.array([[1.0, 3, 0, 2, 7, 9]]).T
    predictions = fit_polynomials(x, y, 5).predict(np.array([[1.0, 2, 5, 3]]).T)[..., 0]
    np.testing.assert_allclose(predictions[2, :3], [2, 1, 8], rtol=1e-14)
    assert (predictions[3:] == predictions[2]).all()


@given(st.integers(0, 2**32), st.integers(0, 8), st.sampled_from([1e-9, 1.0, 1e9]))
def test_a_polynomial_is_recovered_in_any_units(seed, degree, unit):
    random = np.random.default_rng(seed)
    coefficients = random.standard_normal(degree + 1)
    x, at = random.uniform(-1, 1, (40, 2)), np.linspace(-0.5, 0.5, 5)[:, None]
    fits = fit_polynomials(x * unit, np.polyval(coefficients, x), degree)
    expected = np.polyval(coefficients, at) * np.ones(2)
    np.testing.assert_allclose(fits.predict(at * unit)[-1], expected, atol=1e-11)
