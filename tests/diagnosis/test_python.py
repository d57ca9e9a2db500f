"""`decompose` and `diagnose` with a user's own estimator."""

import os
import pickle
import subprocess
import sys

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeRegressor

import reference
from biasvariance import InputError, decompose, diagnose
from diagnosing import QUICK, column, numbers, plane, prose, wave

X, Y = plane(0, 60)
FOREST = RandomForestRegressor(3)


def test_a_constant_on_a_population_has_its_exact_terms():
    found = decompose(DummyRegressor(), population="wave", n=30, sigma=0.3, sets=1000).numbers
    spread = 1 / 2 + 1 / 48 - 1 / (2 * np.pi)
    exact = {
        "bias2": spread,
        "variance": (spread + 0.09) / 30,
        "test_mse": (spread + 0.09) * 31 / 30,
    }
    for name, value in exact.items():
        assert abs(found[name] - value) < 4 * found[f"{name}_se"] + 1e-4
        assert 0 < found[f"{name}_se"] < 0.1 * value


def test_an_estimator_and_the_built_in_model_agree():
    cubic = make_pipeline(PolynomialFeatures(3), LinearRegression())
    for data in ({"population": np.exp, "sets": 40}, dict(zip("Xy", wave(1, 50), strict=True))):
        data |= {"rounds": 20} if "X" in data else {}
        theirs, ours = decompose(cubic, **data), decompose("polynomial", grid=[3], **data)
        assert theirs.numbers == pytest.approx({k: ours.numbers[k] for k in theirs.numbers})


def test_monte_carlo_errors_match_the_spread_between_seeds():
    runs = [decompose("ridge", X, Y, grid=[0.1], rounds=100, seed=s).numbers for s in range(40)]
    for name in ("variance", "loss"):
        stated = np.mean([run[f"{name}_se"] for run in runs])
        assert 0.6 < stated / np.std([run[name] for run in runs]) < 1.6


def test_the_estimator_and_the_data_are_left_unmodified():
    model = make_pipeline(StandardScaler(copy=False), RandomForestRegressor(2, warm_start=True))
    model.fit(X.copy(), Y)
    before = pickle.dumps((model, X, Y))
    found = diagnose(model, X, Y, knob="randomforestregressor__max_depth", grid=[1], **QUICK)
    assert pickle.dumps((model, X, Y)) == before
    assert found.numbers["test_error"] > 1  # The earlier fit, which saw every row, is forgotten.


def test_a_pipeline_gets_the_users_own_columns_and_labels():
    frame = pd.DataFrame(
        {"size": X[:, 0], "town": np.resize(["a", "b", "c"], 60), "street": np.arange(60) // 3}
    )
    frame["sold"] = np.where(Y > 0, "yes", "no")
    frame.index = frame.index[::-1] * 10
    columns = make_column_transformer((OneHotEncoder(), ["town"]), (StandardScaler(), ["size"]))
    model = make_pipeline(columns, LogisticRegression(class_weight={"yes": 1, "no": 1.1}))
    by_name = diagnose(model, frame, "sold", groups="street", **QUICK)
    by_value = diagnose(model, frame[["size", "town"]], frame.sold, groups=frame.street, **QUICK)
    assert by_name.to_dict() == by_value.to_dict()
    assert by_name.numbers["test_error"] < 0.4


def test_text_and_sparse_inputs_reach_the_estimator():
    texts = [f"{'good' if y > 0 else 'bad'} thing number{i}" for i, y in enumerate(Y)]
    model = make_pipeline(CountVectorizer(), LogisticRegression())
    assert diagnose(model, texts, Y > 0, **QUICK).numbers["test_error"] == 0
    dense = decompose(Ridge(solver="lsqr", tol=1e-12), X, Y, rounds=10).numbers
    held = decompose(Ridge(solver="lsqr", tol=1e-12), sparse.coo_matrix(X), Y, rounds=10).numbers
    assert held == pytest.approx(dense)


def test_a_knob_is_tried_beside_the_estimators_own_value():
    found = diagnose(DecisionTreeRegressor(), *wave(2, 200), knob="max_depth", grid=[1, 3], **QUICK)
    assert column(found, "value") == ["1", "3", "None"]
    assert found.result.verdict == "Overfitting"
    assert "try max_depth 3" in prose(found)
    found = diagnose(KNeighborsRegressor(100), *wave(2, 200), knob="n_neighbors", grid=[9], **QUICK)
    assert (found.result.verdict, found.numbers["best"]) == ("Underfitting", 9)


def test_the_bootstrap_scores_each_fit_on_the_rows_that_it_missed():
    fits = []

    class Recording(LinearRegression):
        def fit(self, rows, y):
            super().fit(rows, y)
            fits.append(np.where(np.isin(X[:, 0], rows[:, 0]), np.nan, self.predict(X)))
            return self

    found = decompose(Recording(), X, Y, rounds=60).numbers
    assert len(fits) == 60
    assert found["loss"] == pytest.approx(np.nanmean((fits - Y) ** 2, axis=0).mean(), rel=1e-12)
    assert found["variance"] == pytest.approx(np.nanvar(fits, axis=0).mean(), rel=1e-10)


def test_results_do_not_depend_on_n_jobs():
    for work, data in (
        (diagnose, {"X": X, "y": Y} | QUICK),
        (decompose, {"population": "step", "sets": 8}),
    ):
        alone, shared = (work(FOREST, n_jobs=n_jobs, **data) for n_jobs in (None, 2))
        assert numbers(shared) == numbers(alone)


def test_dask_spreads_the_fits_over_a_local_cluster(tmp_path):
    from distributed import Client, LocalCluster

    class Signing(RandomForestRegressor):
        def fit(self, X, y):
            (tmp_path / str(os.getpid())).touch()
            return super().fit(X, y)

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        spread = decompose(Signing(3), X, Y, rounds=40, n_jobs=-1)
        workers = set(map(str, client.run(os.getpid).values()))
    assert {path.name for path in tmp_path.iterdir()} == workers
    assert len(workers) == 2
    assert numbers(spread) == numbers(decompose(FOREST, X, Y, rounds=40))


def test_joblib_is_optional(monkeypatch):
    monkeypatch.setitem(sys.modules, "joblib", None)
    assert decompose(LinearRegression(), X, Y, rounds=10).numbers["variance"] > 0
    with pytest.raises(InputError, match=r"biasvariance\[parallel\]"):
        decompose(LinearRegression(), X, Y, n_jobs=2)


def test_results_print_and_display():
    for found, figures in (
        (diagnose("ridge", X, Y, **QUICK), 4),
        (decompose(Ridge(), X, Y, rounds=10), 1),
        (decompose("tree", population="sine", sets=10), 2),
    ):
        assert "±" in repr(found)
        assert "{" not in repr(found)
        assert found._repr_html_().count('class="bv-figure"') == figures


class Broken:
    def __init__(self, answer):
        self.answer = answer

    def fit(self, X, y):
        pass

    def predict(self, X):
        return self.answer(len(X))


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((Ridge, X, Y), {}, "not the class"),
        ((X, Y, Y), {}, "first argument"),
        ((Ridge(), X, Y[1:]), {}, "60 rows, but the target has 59"),
        ((Ridge(), X, Y), {"knob": "alfa", "grid": [1]}, "no parameter “alfa”"),
        ((Ridge(), X, Y), {"knob": "alpha"}, "both knob"),
        ((Ridge(), X, Y), {"colour": 1}, "no setting “colour”"),
        ((Ridge(), X, Y), {"population": "wave"}, "either X and y"),
        ((Ridge(),), {"population": "moon"}, "one of wave"),
        ((LogisticRegression(),), {"population": "wave"}, "needs a regressor"),
        ((Broken(lambda m: np.full(m, np.nan)), X, Y), {}, "NaN"),
        ((Broken(lambda m: np.zeros((m, 2))), X, Y), {}, "one value per row"),
        ((Broken(lambda m: np.full(m, 0.5)), X, Y > 0), {}, "none of the classes"),
    ],
)
def test_misuse_is_named(arguments, options, message):
    with pytest.raises(InputError, match=message):
        decompose(*arguments, **options)


def test_importing_the_package_leaves_the_diagnosis_unloaded():
    code = "import sys, biasvariance; print(*sys.modules)"
    environment = os.environ | {"PYTHONPATH": str(reference.ROOT / "py")}
    loaded = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert not [word for word in ("diagnosis", "tables", "joblib") if word in loaded]


def test_yes_or_no_labels_with_gaps_give_the_result_of_the_complete_rows():
    labels, known = np.median(Y) < Y, np.arange(len(Y)) >= 5
    with_gaps = pd.Series(labels, dtype="boolean").where(known)
    found = decompose(LogisticRegression(), X, with_gaps, rounds=10).numbers
    complete = decompose(LogisticRegression(), X[known], labels[known], rounds=10).numbers
    assert found["loss"] == complete["loss"]
