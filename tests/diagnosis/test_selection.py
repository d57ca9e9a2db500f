import numpy as np
import pytest

from biasvariance import InputError, diagnose
from biasvariance.diagnosis.options import DiagnosisOptions
from biasvariance.diagnosis.selection import select
from biasvariance.tables.frames import sheet_from
from biasvariance.tables.read import read_table
from diagnosing import QUICK, plane, prose, wave

X, Y = wave(0, 60)
SHUFFLED = np.random.default_rng(0).permutation(60)


def selected(table, **options):
    return select(sheet_from(table), DiagnosisOptions.parse({"target": "y"} | options))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("n", np.arange(60)),
        ("passenger", 1001 + SHUFFLED + 5000),
        ("Unnamed: 0", SHUFFLED * 7),
        ("customerID", SHUFFLED * 7919),
        ("customer_no", SHUFFLED * 7919),
        ("patient_id", SHUFFLED // 4),
        ("who", [f"person {i}" for i in SHUFFLED]),
    ],
)
def test_labels_of_rows_are_left_out_unless_named(name, values):
    table = {name: values, "x": X, "y": Y}
    assert list(selected(table).left_out) == [name]
    assert [field.name for field in selected(table, features=[name, "x"]).features] == [name, "x"]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("year", 1950 + SHUFFLED),
        ("price", SHUFFLED * 1371),
        ("acid", SHUFFLED // 4),
        ("index", SHUFFLED / 7),
        ("colour", np.resize(["red", "blue", "green"], 60)),
    ],
)
def test_real_features_are_kept(name, values):
    assert not selected({name: values, "x": X, "y": Y}).left_out


def test_rows_are_dropped_only_when_nothing_can_be_done_with_them():
    a, b, y = X.copy(), X * X, Y.copy()
    y[:2], a[1:6], b[4:9] = np.nan, np.nan, np.inf
    selection = selected({"a": a, "b": b, "y": y})
    assert selection.dropped == {"no value for “y”": 2, "no value for any feature": 2}
    assert selection.rows_used == 56


@pytest.mark.parametrize(
    ("y", "task", "classes"),
    [
        (SHUFFLED % 2, "auto", 2),
        (SHUFFLED % 2, "regression", 0),
        (SHUFFLED % 3, "auto", 0),
        (SHUFFLED % 3, "classification", 3),
        (np.resize(list("abcd"), 60), "auto", 4),
    ],
)
def test_the_task(y, task, classes):
    assert selected({"x": X, "y": y}, task=task).classes == classes


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ({"x": X, "y": Y}, {"features": "x,z"}, "no column “z”"),
        ({"x": X, "y": Y}, {"features": "x,y"}, "cannot be a feature too"),
        ({"y": Y}, {}, "no column besides"),
        ({"id": SHUFFLED, "y": Y}, {}, "“id” is an identifier"),
        ({"x": X, "y": np.ones(60)}, {}, "is constant"),
        ({"x": X[:3], "y": Y[:3]}, {}, "At least 4 rows"),
        ({"x": X, "y": Y * 1e200}, {}, "Rescale"),
        ({"x": X, "y": Y}, {"task": "classification"}, "too many to be classes"),
        ({"x": X, "y": np.resize(["a", "b"], 60)}, {"task": "regression"}, "needs numbers"),
        ({"x": X, "y": Y, "g": SHUFFLED % 2}, {"groups": "g"}, "3 different values of “g”"),
        ({"x": X, "y": Y, "t": np.resize(list("abc"), 60)}, {"time": "t"}, "dates or numbers"),
        ({"x": X, "y": Y}, {"time": "x", "cv": "loo"}, "later rows"),
        ({"x": X, "y": Y}, {"cv": 1}, "cv must be"),
        ({"x": X, "y": Y}, {"grid": [2.5]}, "degree must be a whole number from 0 to 30"),
        ({"x": X, "y": Y}, {"current": "nan"}, "current must be a number"),
    ],
)
def test_what_cannot_be_diagnosed_is_refused_by_name(table, options, message):
    with pytest.raises(InputError, match=message):
        diagnose("polynomial", table, "y", **options)


def test_an_endless_leave_one_out_is_refused_before_it_starts():
    with pytest.raises(InputError, match="too long"):
        diagnose("forest", *plane(0, 5000), cv="loo")


@pytest.mark.parametrize(
    ("leak", "y"),
    [
        (1.8 * Y + 32 + 0.02 * np.sin(SHUFFLED), Y),
        (np.exp(5 * Y), Y),
        (np.where(Y > 0, "paid", "open"), Y > 0),
        ((Y > 0) + SHUFFLED / 1000, Y > 0),
    ],
)
def test_a_near_copy_of_the_target_is_named_in_the_verdict(leak, y):
    found = diagnose("tree", {"x": X, "after": leak}, y, **QUICK)
    assert "“after” is nearly a copy of the target" in found.result.verdict
    assert "copy" not in prose(diagnose("tree", {"x": X}, y, **QUICK))


def test_the_saved_index_of_a_filtered_data_frame_is_left_out():
    rows = [f"{7 * label},{x},{y}" for label, x, y in zip(SHUFFLED, X, Y, strict=True)]
    sheet = read_table("\n".join([",x,y", *rows]).encode(), "table.csv")
    selection = select(sheet, DiagnosisOptions.parse({"target": "y"}))
    assert selection.left_out == {"unnamed": "an identifier"}
