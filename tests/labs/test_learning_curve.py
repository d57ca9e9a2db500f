import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import PredefinedSplit, learning_curve
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from biasvariance import run
from biasvariance.errors import InputError
from biasvariance.evaluation.polynomial_grid import polynomial_grid
from biasvariance.evaluation.resampling import assign_folds
from biasvariance.labs.learning_curve import LAB
from biasvariance.labs.learning_curve.study import LADDERS
from biasvariance.models.catalogue import MODELS
from biasvariance.populations.curves import CURVES, CurvePopulation

WAVE = CurvePopulation(CURVES["wave"], 0.3)


def test_every_model_is_offered_from_stiff_to_flexible():
    assert set(LADDERS) == set(MODELS)
    for name, ladder in LADDERS.items():
        assert len(ladder.knobs) == LAB.settings.flexibility.high
        assert ((np.diff(ladder.knobs) > 0) == MODELS[name].rising).all()


def test_the_true_curves_equal_a_scikit_learn_loop():
    numbers = run("learning-curve", model="ridge", flexibility=7, n=37, sets=25).numbers
    x, y = next(WAVE.samples(0, 37, 25))
    at, f = WAVE.test_points(200)
    model = make_pipeline(PolynomialFeatures(10), StandardScaler(), Ridge(37 * 0.01))
    fits, train = [], []
    for inputs, responses in zip(2 * x.T[..., None] - 1, y.T, strict=True):
        fits.append(model.fit(inputs, responses).predict(2 * at[:, None] - 1))
        train.append((model.predict(inputs) - responses) ** 2)
    assert numbers["train_mse"] == pytest.approx(np.mean(train))
    assert numbers["bias2"] == pytest.approx(np.mean((np.mean(fits, axis=0) - f) ** 2))
    assert numbers["variance"] == pytest.approx(np.var(fits, axis=0).mean())


def test_cross_validation_equals_scikit_learns_learning_curve():
    rows = run("learning-curve", model="knn", flexibility=8, n=50, sets=2).tables["folds"]
    x, y = next(WAVE.samples(0, 50, 1))
    _, train, validation = learning_curve(
        KNeighborsRegressor(3),
        x,
        y[:, 0],
        train_sizes=[row["cv_points"] for row in rows],
        cv=PredefinedSplit(assign_folds(50, 5, 0)),
        scoring="neg_mean_squared_error",
    )
    assert rows[-1]["cv_points"] == 40
    assert [row["cv_train_mse"] for row in rows] == pytest.approx(-train.mean(axis=1))
    assert [row["cv_mse"] for row in rows] == pytest.approx(-validation.mean(axis=1))


def test_a_model_that_holds_the_truth_has_the_exact_training_error():
    for row in run("learning-curve", target="cubic", flexibility=3, sets=500).tables["curve"]:
        error = 0.09 * np.sqrt(2 * (row["n"] - 4) / 500) / row["n"]
        assert abs(row["train_mse"] - 0.09 * (1 - 4 / row["n"])) < 4 * error


def test_variance_meets_the_theory_at_the_largest_size():
    line = run("learning-curve", flexibility=1, sets=500).tables["curve"][-1]
    theory = polynomial_grid(WAVE.curve).variance_times_n(1, 0.3) / 500
    assert abs(line["variance"] - theory) < 4 * line["variance_error"] < 0.25 * theory
    assert line["bias2"] == pytest.approx(0.196036, rel=1e-3)
    knn = run("learning-curve", model="knn", flexibility=7, sets=40).tables["curve"][-1]
    assert knn["variance"] == pytest.approx(0.09 / 5 * 39 / 40, rel=0.07)


@pytest.mark.parametrize(
    ("preset", "verdict"),
    [
        ("A wide gap", "A wide gap: get more data or simplify"),
        ("A high plateau", "A high plateau: add flexibility"),
        ("A good fit", "A good fit: little left to gain"),
        ("A gap that never closes", "A wide gap: simplify"),
        ("Bias that data cures", "Both errors high: get more data or add flexibility"),
    ],
)
def test_each_preset_is_what_it_says(preset, verdict):
    assert run("learning-curve", **dict(LAB.presets)[preset]).result.verdict == verdict


def test_too_many_forests_are_refused():
    with pytest.raises(InputError, match="too large"):
        LAB.settings.parse({"model": "forest", "sets": 401})
