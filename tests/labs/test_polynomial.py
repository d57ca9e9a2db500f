import numpy as np
import pytest
from numpy.polynomial import legendre
from scipy.stats import ks_2samp

from biasvariance import run
from biasvariance.evaluation.polynomial_grid import FreshResponses, polynomial_grid
from biasvariance.populations.curves import CURVES, CurvePopulation

VAR_F = 1 / 2 + 1 / 48 - 1 / (2 * np.pi)
# Degree: train MSE, mean test MSE (where it settles) and median test MSE.
PUBLISHED = {
    0: (0.438, 0.447, 0.443),
    1: (0.266, 0.309, 0.302),
    3: (0.082, 0.112, 0.108),
    5: (0.072, None, 0.114),
    7: (0.066, None, 0.134),
    10: (0.057, None, 0.267),
}


@pytest.mark.parametrize("seed", range(6))
def test_the_published_table_holds(seed):
    curve = run("polynomial", seed=seed).tables["curve"]
    for degree, (train, mean, median) in PUBLISHED.items():
        row = curve[degree]
        assert row["train_mse"] == pytest.approx(train, rel=0.06)
        assert row["test_mse_median"] == pytest.approx(median, rel=0.12 if degree == 10 else 0.06)
        assert mean is None or row["test_mse"] == pytest.approx(mean, rel=0.06)


def test_closed_forms():
    curve = run("polynomial", sets=20_000).tables["curve"]
    constant = curve[0]
    assert constant["bias2"] == pytest.approx(VAR_F, abs=2e-5)
    assert abs(constant["test_mse"] - (VAR_F + 0.09) * 31 / 30) < 4 * constant["test_mse_error"]
    assert constant["train_mse"] == pytest.approx((VAR_F + 0.09) * 29 / 30, rel=0.005)
    floors = [curve[degree]["least_bias2"] for degree in (1, 3, 5)]
    assert floors == pytest.approx([0.196036, 0.0043901, 1.849e-5], rel=2e-3)


@pytest.mark.parametrize(("target", "design"), [("wave", "uniform"), ("step", "grid")])
def test_it_equals_a_plain_loop_over_the_same_sets(target, design):
    curve = CURVES[target]
    samples = CurvePopulation(curve, 0.3, design).samples(0, 30, 520)
    x, y = (np.hstack(part).T for part in zip(*samples, strict=True))
    at = curve.midpoints(400)
    numbers = run("polynomial", target=target, design=design, sets=520, degree=4).numbers
    fits = [
        legendre.Legendre.fit(inputs, responses, 4) for inputs, responses in zip(x, y, strict=True)
    ]
    predictions = np.array([fit(at) for fit in fits])
    fitted = np.array([fit(inputs) for fit, inputs in zip(fits, x, strict=True)])
    bias2 = np.mean((predictions.mean(axis=0) - curve.f(at)) ** 2)
    assert numbers["bias2"] == pytest.approx(bias2, rel=1e-9)
    assert numbers["variance"] == pytest.approx(predictions.var(axis=0).mean(), rel=1e-9)
    assert numbers["train_mse"] == pytest.approx(np.mean((fitted - y) ** 2), rel=1e-9)


@pytest.mark.parametrize("target", ["wave", "step"])
def test_responses_drawn_as_coordinates_score_like_responses_drawn_at_each_input(target):
    grid, sets = polynomial_grid(CURVES[target]), 5000
    fit = np.array([0.1, -0.3, 0.05])
    ours = FreshResponses(grid, 0.3, seed=1).draw(sets).mse(np.tile(fit[:, None], sets))
    responses = grid.f + 0.3 * np.random.default_rng(2).standard_normal((sets, 400))
    assert ks_2samp(ours, ((responses - fit @ grid.basis[:3]) ** 2).mean(axis=1)).pvalue > 0.001


def test_test_error_is_measured_apart_from_the_sum():
    for row in run("polynomial").tables["curve"][:4]:
        assert 1e-9 < abs(row["test_mse"] - row["total"]) < 4 * row["test_mse_error"]


@pytest.mark.parametrize(
    ("params", "verdict", "settled"),
    [
        ({"degree": 1}, "Underfitting", True),
        ({"degree": 3}, "About right", True),
        ({"degree": 9}, "Overfitting", False),
        ({"degree": 5, "sigma": 0, "target": "cubic"}, "About right", True),
    ],
)
def test_the_caption_reads_the_result(params, verdict, settled):
    report = run("polynomial", **params)
    assert report.result.verdict == verdict
    assert report.numbers["best_degree"] == 3
    assert ("has settled" in report.result.caption) == settled


def test_more_points_or_sets_extend_the_same_draws():
    population = CurvePopulation(CURVES["wave"], 0.3)
    small, large = next(population.samples(7, 10, 20)), next(population.samples(7, 50, 400))
    assert (large.y[:10, :20] == small.y).all()
