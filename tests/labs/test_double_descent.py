from functools import cache

import numpy as np
import pytest

from biasvariance import labs, run
from biasvariance.errors import InputError
from biasvariance.evaluation import gaussian_theory
from biasvariance.labs.double_descent import one_input
from biasvariance.populations.gaussian_features import GaussianDraws, decaying_signal

LAB = labs.load("double-descent")
PRESETS = {preset.name: preset.params for preset in LAB.presets}
# p: the published median and its tolerance, then the exact mean, bias² and variance.
PUBLISHED = {
    10: (0.193, 0.05, 0.1969, 0.0564, 0.0505),
    30: (0.437, 0.15, 0.4699, 0.0184, 0.3615),
    60: (0.624, 0.06, 0.6365, 0.1187, 0.4278),
    400: (1.002, 0.02, 1.0, 0.81, 0.1),
}


@cache
def study(**params):
    return LAB.study(LAB.settings.parse(params))


def shown(p=10, **params):
    return LAB.present(LAB.settings.parse({"p": p, **params}), study(**params))


def curve(**params):
    return {name: np.array(c.values) for name, c in shown(**params).tables["curve"].columns.items()}


@pytest.mark.parametrize("seed", range(2))
def test_the_published_table_holds(seed):
    by = curve(seed=seed)
    assert by["p"].tolist() == list(range(1, 401))
    for p, (median, tolerance, *exact) in PUBLISHED.items():
        assert by["test_mse_median"][p - 1] == pytest.approx(median, rel=tolerance)
        ours = [by[name][p - 1] for name in ("theory", "theory_bias2", "theory_variance")]
        assert ours == pytest.approx(exact, abs=5e-5)
    assert by["test_mse_median"][39] == pytest.approx(9.864, rel=0.45)
    assert by["p"][np.isinf(by["theory"])].tolist() == [39, 40, 41]


@pytest.mark.parametrize("params", [{"seed": 0}, {"n": 12, "decay": 0.3, "sigma": 0.8}])
def test_measurements_meet_the_exact_theory(params):
    by, n = curve(**params), params.get("n", 40)
    away = np.abs(by["p"] - n) > 7  # Nearer than this, the tails are too heavy for a z-score.
    assert (np.abs(by["test_mse"] - by["theory"]) < 4.5 * by["test_mse_error"])[away].all()
    assert by["bias2"][away] == pytest.approx(by["theory_bias2"][away], rel=0.05, abs=0.02)
    assert by["variance"][away] == pytest.approx(by["theory_variance"][away], rel=0.15)
    norms = np.sqrt(study(**params).theory.norm2)
    assert by["norm"][2 * n :] == pytest.approx(norms[2 * n :], rel=0.06)
    left = (by["theory_bias2"] + by["noise"]) * (1 - by["p"] / n)
    assert by["train_mse"][: n // 2] == pytest.approx(left[: n // 2], rel=0.08)
    assert not by["train_mse"][n - 1 :].any()


def test_it_equals_a_plain_loop_over_the_same_sets():
    beta, sets = decaying_signal(1.0).beta, 570  # Past one block of summaries.
    x, y = GaussianDraws(beta, 0.3, 8, seed=0).draw(sets)
    by = curve(n=8, sets=sets)
    for p in (3, 8, 15, 400):
        fits = np.zeros((sets, 400))
        fits[:, :p] = [np.linalg.lstsq(x[:, :p, s], y[:, s])[0] for s in range(sets)]
        errors = 0.09 + ((fits - beta) ** 2).sum(axis=1)
        names = ("test_mse", "test_mse_low", "test_mse_median", "test_mse_high")
        expected = [errors.mean(), *np.quantile(errors, [0.1, 0.5, 0.9])]
        assert [by[name][p - 1] for name in names] == pytest.approx(expected, rel=1e-9)
        assert by["norm"][p - 1] ** 2 == pytest.approx((fits**2).sum() / sets, rel=1e-9)
        # The plain estimate also holds the average fit's scatter across β: about variance ÷ sets.
        excess = ((fits.mean(axis=0) - beta) ** 2).sum() - by["bias2"][p - 1]
        assert 0 < excess < 5 * by["variance"][p - 1] / sets


def test_ridge_is_near_its_asymptotic_theory_which_is_named_so():
    by, result = curve(ridge=5, sets=200), shown(ridge=5, sets=200)
    assert by["test_mse"] == pytest.approx(by["theory"], rel=0.06)
    assert result.quantities["theory"].label.startswith("Asymptotic")
    assert not any(m.label == "exact" for figure in result.figures for m in figure.marks)


def test_the_ridge_limit_tends_to_the_exact_theory():
    signal = decaying_signal(0.5)
    limit = gaussian_theory.ridge_limit(signal, 0.3, 200, np.full(400, 1e-300))
    exact = gaussian_theory.least_squares(signal, 0.3, 200)
    assert limit.bias2 == pytest.approx(exact.bias2)
    away = np.abs(np.arange(1, 401) - 200) > 60
    assert limit.variance[away] == pytest.approx(exact.variance[away], rel=0.02)


def test_the_optimal_penalty_removes_the_peak_and_beats_its_neighbours():
    small = {"n": 10, "sets": 400}
    best = curve(tuning="optimal", **small)
    assert (np.diff(best["test_mse"][6:16]) > 0).all()
    assert best["test_mse"][9] < curve(**small)["test_mse_median"][9] / 3
    for factor in (0.5, 2):
        other = curve(ridge=factor * best["penalty"][9], **small)
        assert other["test_mse"][9] > best["test_mse"][9]


@pytest.mark.parametrize(
    ("name", "verdict", "side"),
    [
        ("The classical optimum wins", "The classical optimum", "before"),
        ("The second descent wins", "Past the threshold", "past"),
    ],
)
def test_each_side_wins_where_a_preset_says_so(name, verdict, side):
    result = shown(**PRESETS[name])
    assert result.verdict == verdict
    assert f"lies {side} the threshold" in result.caption


@pytest.mark.parametrize(
    ("p", "verdict"), [(2, "Underfitting"), (30, "Overfitting"), (41, "At the threshold")]
)
def test_the_caption_reads_the_result(p, verdict):
    result = shown(p, seed=0)
    assert result.verdict == verdict
    assert ("has not settled" in result.caption) == (p == 41)


def test_the_relu_fit_goes_wild_at_the_threshold_and_calms_beyond_it():
    def measured(p, seed):
        settings = LAB.settings.parse({"p": p, "seed": seed})
        numbers = one_input.fit(settings, one_input.draw(settings)).quantities(settings.sigma)
        return [numbers[f"relu_{name}_mse"].plain for name in ("train", "test")]

    at, beyond = (np.array([measured(p, seed) for seed in range(12)]) for p in (40, 400))
    assert max(at[:, 0].max(), beyond[:, 0].max()) < 1e-12
    assert np.median(at[:, 1]) > 10
    assert beyond[:, 1].max() < 0.3 < at[:, 1].min()


@pytest.mark.parametrize("p", [10, 40, 200])
def test_the_drawn_descent_arrives_at_the_fit_from_the_sweep(p):
    marks = {mark.label: mark for mark in shown(p, seed=0).figures[-1].marks}
    assert marks["test"].y[-1] == pytest.approx(marks["fit's test"].at, rel=1e-6)


@pytest.mark.parametrize("decay", [0, 0.05, 1, 1.37, 2])
def test_the_coefficients_decay_as_a_power(decay):
    plain = np.arange(1.0, 401) ** -decay
    assert decaying_signal(decay).beta == pytest.approx(plain / np.linalg.norm(plain), rel=1e-13)


def test_more_points_or_sets_extend_the_same_draws():
    beta = decaying_signal(1.0).beta
    draws, large = GaussianDraws(beta, 0.3, 5, seed=7), GaussianDraws(beta, 0.3, 9, seed=7).draw(8)
    assert (np.hstack([draws.draw(2).y, draws.draw(3).y]) == large.y[:5, :5]).all()


def test_the_two_ways_of_setting_a_penalty_exclude_each_other():
    with pytest.raises(InputError, match="not both"):
        run("double-descent", ridge=1, tuning="optimal")
    optimal = LAB.settings.parse({"ridge": 1}).moved("tuning", "optimal")
    assert optimal.changed == {"tuning": "optimal"}
    assert optimal.moved("ridge", 2).changed == {"ridge": 2}


def test_a_run_of_minutes_is_refused():
    with pytest.raises(InputError, match="too large"):
        run("double-descent", n=100, tuning="optimal", sets=5000)
