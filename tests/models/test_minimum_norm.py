import mpmath
import numpy as np
import pytest
from sklearn.linear_model import Ridge

from biasvariance.evaluation.gaussian_theory import optimal_penalties
from biasvariance.models.feature_sweep import FeatureSweep, delicate, margin
from biasvariance.models.gradient_descent import descend
from biasvariance.models.minimum_norm import coefficients
from biasvariance.models.relu_features import ReluFeatures
from biasvariance.populations.gaussian_features import GaussianDraws, decaying_signal

SIGNAL = decaying_signal(1.0)


def swept(x, y, beta, penalty):
    sweep = FeatureSweep(x, y, beta)
    list(sweep.own_penalties(penalty) if np.ndim(penalty) else sweep.one_penalty(penalty))
    return np.array([sweep.rss, sweep.norm2, sweep.overlap])


def by_svd(x, y, penalty):
    left, singular, right = np.linalg.svd(x, full_matrices=False)
    return (y @ left * singular / (singular**2 + penalty)) @ right


def scores(x, y, fit, beta):
    return [((x @ fit - y) ** 2).sum(), fit @ fit, fit @ beta[: len(fit)]]


@pytest.mark.parametrize("n", [5, 13, 40])
@pytest.mark.parametrize("penalty", [0.0, 1e-300, 1e-3, 7.0, "optimal"])
def test_every_p_equals_a_separate_fit(n, penalty):
    x, y = GaussianDraws(SIGNAL.beta, 0.3, n, seed=n).draw(2)
    penalty = optimal_penalties(SIGNAL, 0.3) if penalty == "optimal" else penalty
    ours = swept(x, y, SIGNAL.beta, penalty)[..., 1]
    for row, each in enumerate(np.broadcast_to(penalty, 400)):
        used = x[:, : row + 1, 1]
        expected = scores(used, y[:, 1], by_svd(used, y[:, 1], each), SIGNAL.beta)
        assert ours[:, row] == pytest.approx(expected, rel=1e-10, abs=1e-11), row


def test_tiny_penalties_of_their_own_take_the_careful_route():
    signal = decaying_signal(2.0)
    penalties = optimal_penalties(signal, 0.0)
    assert delicate(40, penalties)[39]
    assert not delicate(40, optimal_penalties(SIGNAL, 0.3)).any()
    x, y = GaussianDraws(signal.beta, 0.0, 40, seed=0).draw(1)
    ours = swept(x, y, signal.beta, penalties)[..., 0]
    for row in range(70):
        used = x[:, : row + 1, 0]
        expected = scores(used, y[:, 0], by_svd(used, y[:, 0], penalties[row]), signal.beta)
        assert ours[:, row] == pytest.approx(expected, abs=1e-12), row


def test_the_worst_of_many_sets_is_accurate_through_the_threshold():
    n = 20
    x, y = GaussianDraws(SIGNAL.beta, 0.3, n, seed=3).draw(500)
    conditions = np.linalg.cond(x[:, :n].transpose(2, 0, 1))
    worst = [conditions.argmax()]
    assert conditions.max() > 5000
    x, y = x[..., worst], y[:, worst]
    ours = swept(x, y, SIGNAL.beta, 0.0)[1:, :, 0]
    with mpmath.workdps(50):
        for p in (n - 1, n, n + 1, n + 2, n + margin(n), n + margin(n) + 1):
            used, response = mpmath.matrix(x[:, :p, 0].tolist()), mpmath.matrix(y.tolist())
            if p <= n:
                fit = mpmath.lu_solve(used.T * used, used.T * response)
            else:
                fit = used.T * mpmath.lu_solve(used * used.T, response)
            exact = [float(mpmath.fdot(fit, other)) for other in (fit, SIGNAL.beta[:p].tolist())]
            # The normal equations would be out by the square of the condition number.
            tolerance = 1e-15 * conditions.max() if p <= n + margin(n) else 1e-13
            assert ours[:, p - 1] == pytest.approx(exact, rel=tolerance), p


@pytest.mark.parametrize("n", [5, 40])
def test_where_lapack_takes_over_its_rounding_is_far_inside_the_parity_promise(n):
    """Shuffling the points changes nothing but the order of rounding."""
    beta = SIGNAL.beta[: 2 * n + 20]
    x, y = GaussianDraws(beta, 1.0, n, seed=0).draw(400)
    one, other = (swept(x[::way], y[::way], beta, 0.0)[:, n + margin(n) :] for way in (1, -1))
    assert one == pytest.approx(other, rel=1e-13, abs=1e-13)


@pytest.mark.parametrize("features", [3, 12, 13, 60])
def test_coefficients_follow_numpy_and_scikit_learn(features):
    random = np.random.default_rng(features)
    x, y = random.standard_normal((12, features)), random.standard_normal(12)
    plain, ridge = (coefficients(x[..., None], y[:, None], penalty)[:, 0] for penalty in (0, 2.5))
    assert plain == pytest.approx(np.linalg.lstsq(x, y)[0], abs=1e-10)
    assert ridge == pytest.approx(Ridge(2.5, fit_intercept=False).fit(x, y).coef_, abs=1e-12)


@pytest.mark.parametrize(("features", "penalty"), [(6, 0.0), (30, 0.0), (30, 2.0)])
def test_gradient_descent_equals_the_real_steps_and_ends_at_the_smallest_fit(features, penalty):
    truth = SIGNAL.beta[:features]
    x, y = (part[..., 0] for part in GaussianDraws(truth, 0.3, 12, seed=1).draw(1))
    rate, beta, path = 1 / (np.linalg.norm(x, 2) ** 2 + penalty), np.zeros(features), []
    for _ in range(1000):
        beta = beta - rate * (x.T @ (x @ beta - y) + penalty * beta)
        path.append(beta)
    path, smallest = np.array(path), by_svd(x, y, penalty)
    ours = descend(x, y, penalty, truth, np.arange(1.0, 1001))
    assert beta == pytest.approx(smallest, abs=1e-12)
    assert ours.rss == pytest.approx(((path @ x.T - y) ** 2).sum(axis=1), abs=1e-11)
    assert ours.from_truth == pytest.approx(((path - truth) ** 2).sum(axis=1), abs=1e-12)
    assert ours.from_end == pytest.approx(((path - smallest) ** 2).sum(axis=1), abs=1e-12)


@pytest.mark.parametrize("count", [1, 2, 9, 50])
def test_a_relu_sum_is_the_line_through_its_corners(count):
    random = np.random.default_rng(count)
    inputs, weights = np.sort(random.uniform(-1, 1, 9)), random.standard_normal(count)
    features, at = ReluFeatures.between(inputs, count, seed=4), np.linspace(-1, 1, 200)
    drawn = np.interp(at, *features.corners(weights, -1, 1))
    assert drawn == pytest.approx(features.at(at) @ weights, abs=1e-12)
    assert np.linalg.matrix_rank(features.at(inputs)) == min(count, 9)
    assert (ReluFeatures.between(inputs, 400, seed=4).kinks[: count - 1] == features.kinks).all()
