import mpmath
import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import sem

from biasvariance.evaluation.moments import Moments
from biasvariance.evaluation.spread import spread
from biasvariance.portable import sin_pi


@given(st.integers(0, 2**32), st.lists(st.integers(1, 9), min_size=1, max_size=6))
def test_moments_do_not_depend_on_the_blocks_or_a_large_offset(seed, sizes):
    values = 1e6 + np.random.default_rng(seed).standard_normal((3, sum(sizes)))
    moments = Moments()
    for block in np.split(values, np.cumsum(sizes)[:-1], axis=1):
        moments.add(block)
    np.testing.assert_allclose(moments.mean, values.mean(axis=1), rtol=1e-14)
    np.testing.assert_allclose(moments.variance, values.var(axis=1), atol=1e-8)


@given(st.integers(0, 2**32), st.integers(2, 40))
def test_spread_agrees_with_numpy_and_scipy(seed, sets):
    errors = np.random.default_rng(seed).exponential(size=(2, sets))
    ours = spread(errors)
    quantiles = np.quantile(errors, [0.1, 0.5, 0.9], axis=1)
    np.testing.assert_allclose([ours.low, ours.median, ours.high], quantiles)
    np.testing.assert_allclose(ours.error, sem(errors, axis=1))
    np.testing.assert_allclose(ours.worst_share, errors.max(axis=1) / errors.sum(axis=1))


def test_the_portable_sine_matches_high_precision():
    x = np.linspace(-5, 5, 2003)
    with mpmath.workdps(40):
        exact = [float(mpmath.sinpi(value)) for value in x]
    np.testing.assert_allclose(sin_pi(x), exact, rtol=0, atol=5e-16)


def test_a_few_alike_sets_have_settled_and_one_wild_set_unsettles_many():
    assert spread(np.linspace(0.46, 0.47, 10)).settled
    assert not spread(np.append(np.ones(2000), 500)).settled
