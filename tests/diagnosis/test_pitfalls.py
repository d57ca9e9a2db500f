"""Cases that other tools have got wrong."""

import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import reference
from biasvariance import decompose, diagnose
from biasvariance.models.catalogue import MODELS
from diagnosing import QUICK, column, numbers, of_file, prose, wave


@pytest.mark.parametrize("model", MODELS)
def test_an_integer_target_scales_like_any_other(model):
    x, y = wave(0, 60)
    whole = np.rint(1000 * y).astype(np.int32)
    large, small = (diagnose(model, x, target, **QUICK) for target in (whole, whole / 1000))
    assert (large.result.verdict, large.numbers["best"]) == (
        small.result.verdict,
        small.numbers["best"],
    )
    for name in ("test_error", "train_error", "cv_error", "variance", "bias2_plus_noise"):
        assert small.numbers[name] == pytest.approx(1e-6 * large.numbers[name], rel=1e-9)


@pytest.mark.parametrize("classes", [False, True])
def test_sorted_rows_give_exactly_the_result_of_shuffled_ones(classes):
    x, y = wave(1, 80)
    table = {"x": x.round(1), "side": np.where(x > 0.3, "far", "near"), "id": np.arange(80)}
    table["y"] = np.array(["low", "mid", "high"])[np.digitize(y, [0, 0.7])] if classes else y
    order = np.argsort(table["y"])
    in_order = {name: values[order] for name, values in table.items()} | {"id": np.arange(80)}
    assert diagnose("auto", in_order, "y").to_dict() == diagnose("auto", table, "y").to_dict()


def test_every_training_subset_of_a_sorted_table_has_every_class():
    seen = []

    class Witness:
        def fit(self, X, y):
            seen.append(set(y))

        def predict(self, X):
            return np.full(len(X), "a")

    y = np.repeat(["a", "b", "c"], [150, 30, 20])
    report = diagnose(Witness(), np.linspace(0, 1, 200), y, **QUICK)
    assert min(column(report, "rows", "learning")) == 10
    assert len(seen) == 15 + 1 + 5 * 5 + QUICK["rounds"]
    assert all(classes == {"a", "b", "c"} for classes in seen)


def test_a_large_offset_in_x_loses_nothing():
    steps = np.arange(20)
    report = diagnose("polynomial", 4155915305 + 200 * steps, 3 + 0.5 * steps, cv="loo", **QUICK)
    assert report.numbers["best"] == 1
    assert report.numbers["cv_error"] < 1e-24  # Only a slope of 0.0025 predicts every row.


def test_renaming_classes_changes_no_tied_vote():
    x, y = wave(2, 60)
    first, second = (
        diagnose("knn", x, np.where(y > 0.2, *names), grid=[2, 4, 6], **QUICK)
        for names in (("apple", "pear"), ("zebra", "ant"))
    )
    assert numbers(first) == numbers(second)


@pytest.mark.parametrize("seed", range(3))
def test_selecting_features_of_pure_noise_claims_no_skill(seed):
    chance = np.random.default_rng(seed)
    X, y = chance.standard_normal((50, 1000)), chance.standard_normal(50)
    pipeline = make_pipeline(SelectKBest(f_regression, k=10), LinearRegression())
    assert pipeline.fit(X, y).score(X, y) > 0.5
    report = diagnose(pipeline, X, y, **QUICK)
    assert report.numbers["r2"] < 0.1
    assert report.result.verdict in ("Cannot tell", "Overfitting")


def test_copies_do_not_flatter_one_neighbour():
    wine = {"target": "quality", "model": "knn", "grid": [1], "cv": "loo"}
    honest = of_file("as-saved/winequality-red.csv", **wine)
    flattered = of_file("as-saved/winequality-red.csv", copies="separate", **wine)
    assert flattered.numbers["cv_error"] == pytest.approx(0.541, abs=0.01)
    assert honest.numbers["cv_error"] == pytest.approx(0.737, abs=0.03)
    assert honest.numbers["test_error"] > 0.7
    assert "240 duplicate rows" in prose(honest)


@pytest.mark.parametrize("classes", [False, True])
def test_a_table_pasted_twice_is_no_easier(classes):
    x, y = wave(3, 60)
    y = y > 0.2 if classes else y
    once, twice = (
        diagnose("knn", np.tile(x, times), np.tile(y, times), grid=[1], cv="loo", **QUICK)
        for times in (1, 2)
    )
    assert twice.numbers["cv_error"] == pytest.approx(once.numbers["cv_error"])
    assert twice.numbers["bias2_plus_noise"] > once.numbers["bias2_plus_noise"] / 2


@pytest.mark.parametrize("noise", [0, 1])
def test_repeated_rows_are_normal_in_a_narrow_table(noise):
    chance = np.random.default_rng(4)
    X = chance.integers(0, 3, (300, 2))
    errors = noise * chance.integers(-1, 2, 300)
    report = diagnose("tree", X, X[:, 0] * X[:, 1] + errors, **QUICK)
    expected = errors.var() * (1 + 9 / 240)  # Nine cell means, from 240 rows.
    assert report.numbers["test_error"] == pytest.approx(expected, abs=0.1)
    assert "duplicate" not in prose(report)


def test_leaving_one_out_of_five_points_pools_r2():
    report = diagnose("polynomial", [1, 2, 3, 4, 5], [2, 4, 5, 4, 5], cv="loo")
    line = report.tables["curve"][1]
    assert (line["cv_error"], line["r2"]) == pytest.approx((1.45638, -0.21365), abs=1e-5)
    assert report.result.verdict == "Cannot tell"


def test_lasso_without_a_penalty_is_least_squares():
    chance = np.random.default_rng(5)
    X = chance.standard_normal((30, 3))
    y = X @ [1, 2, 0] + chance.standard_normal(30)
    report = diagnose("lasso", X, y, grid=[0, 0.1], cv="loo", **QUICK)
    left_out = cross_val_predict(LinearRegression(), X, y, cv=LeaveOneOut())
    assert column(report, "cv_error")[0] == pytest.approx(np.mean((left_out - y) ** 2), rel=1e-10)


def test_a_tree_splits_tiny_values():
    report = diagnose("tree", [0, 1e-9, 2e-9, 3e-9], [0, 0, 1e-9, 1e-9], grid=[0, 1])
    assert column(report, "train_error") == [pytest.approx(2.5e-19, abs=0), 0]


@pytest.mark.parametrize("model", ["polynomial", "ridge", "lasso", "knn", "tree"])
def test_a_constant_column_is_reported_and_changes_nothing(model):
    x, y = wave(6, 1000)
    plain = diagnose(model, {"x": x}, y, **QUICK)
    padded = diagnose(model, {"same": np.full(1000, 14.62), "x": x}, y, **QUICK)
    assert "Left out as constant: “same”." in prose(padded)
    assert numbers(padded) == numbers(plain)


def test_the_bootstrap_does_not_call_noise_bias():
    chance = np.random.default_rng(7)
    x = chance.standard_normal(500)
    report = decompose(LinearRegression(), x, 2 * x + chance.standard_normal(500), rounds=40)
    assert report.numbers["bias2_plus_noise"] == pytest.approx(1, abs=0.2)
    assert not {"bias2", "noise"} & set(report.numbers)


def test_scaling_is_fitted_without_the_row_left_out():
    cars = reference.columns("tables/mtcars.csv")
    X, y = np.column_stack([cars["wt"], cars["qsec"], cars["disp"]]), cars["mpg"]
    pipeline = make_pipeline(StandardScaler(), KNeighborsRegressor(3))
    expected = np.mean((cross_val_predict(pipeline, X, y, cv=LeaveOneOut()) - y) ** 2)
    report = diagnose("knn", X, y, grid=[3], cv="loo", **QUICK)
    assert report.numbers["cv_error"] == pytest.approx(expected, rel=1e-12)
