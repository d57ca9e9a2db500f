"""Published answers, reached from the files as they were saved."""

import runpy

import numpy as np
import pytest

import reference
from diagnosing import column, of_file


@pytest.mark.parametrize(("name", "dropped"), [("Auto.csv", 0), ("Auto_raw.csv", 5)])
def test_auto_leave_one_out(name, dropped):
    published = reference.answers()["auto_loocv_mse"]
    found = of_file(
        f"islr/{name}", target="mpg", features="horsepower", model="polynomial", cv="loo"
    )
    assert column(found, "value") == list(range(11))
    assert column(found, "cv_error")[1:] == pytest.approx(published["values"], abs=published["tol"])
    assert [found.numbers[key] for key in ("best", "rows_used", "rows_dropped")] == [
        7,
        392,
        dropped,
    ]


@pytest.mark.parametrize(
    ("key", "target", "features", "rows"),
    [
        ("penguins_ols", "body_mass_g", "flipper_length_mm", 342),
        ("mtcars_ols", "mpg", "wt", 32),
        ("power_plant_ols", "PE", "", 9568),
    ],
)
def test_least_squares(key, target, features, rows):
    published = reference.answers()[key]
    found = of_file(
        published["file"], target=target, features=features, model="polynomial", grid="0,1"
    )
    total, left = column(found, "train_error")
    assert found.numbers["rows_used"] == rows
    assert 1 - left / total == pytest.approx(published["r2"], abs=5e-4)
    if "residual_sd" in published:
        assert np.sqrt(left * rows / (rows - 2)) == pytest.approx(
            published["residual_sd"], rel=2e-4
        )


def test_lasso_on_mtcars():
    published, cars = reference.answers()["mtcars_lasso"], reference.columns("tables/mtcars.csv")
    X, y = np.column_stack([np.ones(32), cars["mpg"], cars["wt"], cars["drat"]]), cars["hp"]
    options = {"target": "hp", "features": "mpg,wt,drat", "model": "lasso"}
    found = of_file(published["file"], grid=[0, 1 / y.std()], **options)
    expected = [np.mean((X @ published[fit] - y) ** 2) for fit in ("ols", "lambda_1")]
    assert column(found, "train_error") == pytest.approx(expected, rel=2e-5)


@pytest.mark.parametrize("name", ["Norris", "Pontius", "Filip", "Longley", "Wampler1", "Wampler2"])
def test_certified_residuals(name):
    certified = reference.answers("nist/certified.json")[name]
    path = f"nist/{certified['file']}"
    *features, target = reference.columns(path).dtype.names
    degree = certified.get("degree") or 1
    found = of_file(path, target=target, features=features, model="polynomial", grid=[degree])
    rss = found.numbers["train_error"] * certified["n"]
    assert rss == pytest.approx(certified["rss"], rel=1e-9, abs=1e-16)


def test_the_textbook_mixture():
    published = reference.answers()["esl_train_error"]
    line = of_file(published["file"], target="y", model="polynomial", grid=[1])
    assert line.numbers["train_error"] == pytest.approx(published["linear_regression"])
    # The book measures distance in the inputs' own units, which moves a row or two.
    neighbours = of_file(published["file"], target="y", model="knn", grid=[15])
    assert neighbours.numbers["train_error"] == pytest.approx(published["knn15"], abs=0.0101)


def test_the_bootstrap_is_mlxtends_on_the_same_resamples():
    peers = runpy.run_path(reference.ROOT / "benchmarks" / "table_peers.py")
    data = reference.path("islr/Auto.csv").read_bytes()
    given = {"target": "mpg", "features": "horsepower", "model": "polynomial", "grid": [1, 4, 10]}
    ours, theirs = (
        peers[side](data, rounds=20, **given) for side in ("our_bootstrap", "mlxtend_bootstrap")
    )
    assert ours == pytest.approx(theirs, rel=1e-9)
