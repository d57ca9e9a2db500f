import numpy as np
import pytest
from scipy import stats
from sklearn.neighbors import KNeighborsRegressor

from biasvariance import labs, run
from biasvariance.evaluation.intervals import fit_lines, student_reach
from biasvariance.labs.inference.study import InferenceSettings, draws


@pytest.mark.parametrize("freedom", [1, 2, 7, 8, 47, 48, 497, 498])
@pytest.mark.parametrize("level", [0.5, 0.95, 0.99])
def test_student_quantiles_equal_scipys(level, freedom):
    expected = stats.t.ppf(0.5 + level / 2, freedom)
    assert student_reach(level, freedom) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("inputs", [1, 2])
def test_lines_equal_the_textbook_formulas(inputs):
    x1, x2, y = np.random.default_rng(0).normal(size=(3, 4, 15)).cumsum(axis=0) + 5
    fits = fit_lines(x1, x2 if inputs == 2 else None, y)
    for index, (*coefficients, error) in enumerate(zip(*fits, strict=True)):
        design = np.column_stack([np.ones(15), x1[index], x2[index]][: inputs + 1])
        expected, (rss,), *_ = np.linalg.lstsq(design, y[index])
        assert coefficients == pytest.approx([*expected, 0][:3])
        variance = rss / (14 - inputs) * np.linalg.inv(design.T @ design)[1, 1]
        assert error == pytest.approx(np.sqrt(variance))


def test_the_flexible_model_equals_scikit_learns():
    settings = InferenceSettings.parse({"sets": 5, "bend": 0.5})
    train, test = map(settings.populations[settings.own].pair, next(draws(settings)))
    errors = [
        (KNeighborsRegressor(4).fit(X, y).predict(at) - fresh) ** 2
        for X, y, at, fresh in zip(
            np.dstack(train[:2]), train.y, np.dstack(test[:2]), test.y, strict=True
        )
    ]
    row = run("inference", **settings.values).tables["neighbours"][3]
    assert row["test_mse"] == pytest.approx(np.mean(errors))


@pytest.mark.parametrize("model", ["both", "first"])
def test_measurements_agree_with_closed_forms(model):
    for row in run("inference", model=model, n=15, sets=6000, level=80).tables["curve"]:
        assert abs(row["coefficient"] - row["coefficient_exact"]) < 4 * row["coefficient_error"]
        assert abs(row["linear_mse"] - row["linear_mse_exact"]) < 4 * row["linear_mse_error"]
        assert row["coefficient_sd"] == pytest.approx(row["coefficient_sd_exact"], rel=0.04)
        if model == "both" or row["correlation"] == 0:
            assert abs(row["coverage"] - 0.8) < 4 * row["coverage_error"]


@pytest.mark.parametrize("seed", range(3))
def test_the_presets_part_prediction_from_inference(seed):
    presets = labs.load("inference").presets
    assert [run("inference", **params, seed=seed).result.verdict for _, params in presets] == [
        "Predicts and explains well",
        "Predicts well, but its coefficient is unsteady",
        "Predicts well, but its intervals mislead",
        "Predicts poorly, and its intervals mislead",
    ]
