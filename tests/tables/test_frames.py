import numpy as np
import pandas as pd
import pytest

from biasvariance.errors import InputError
from biasvariance.tables.frames import field_from, sheet_from


@pytest.mark.parametrize(
    ("column", "kind", "values", "levels"),
    [
        (pd.Series([1.5, None, np.inf]), "number", [1.5, np.nan, np.nan], ()),
        (pd.Series([1, None, 3], dtype="Int64"), "number", [1, np.nan, 3], ()),
        (pd.Series([True, None, False], dtype="boolean"), "category", [1, np.nan, 0], None),
        (pd.Series(["b", None, "a"]), "category", [1, np.nan, 0], ["a", "b"]),
        (pd.Series([8, None, 4], dtype="category"), "category", [1, np.nan, 0], ["4", "8"]),
        (pd.to_datetime(pd.Series(["1970-01-03", None])), "date", [2, np.nan], ()),
        (pd.to_datetime(pd.Series(["1970-01-03T00:00+12:00"])), "date", [1.5], ()),
        (pd.to_timedelta(pd.Series(["36h"])), "number", [1.5], ()),
        (np.ma.array([1, 2], mask=[False, True]), "number", [1, np.nan], ()),
        (np.array([2**60, 2**60 + 1]), "category", [0, 1], None),
        ([1.125, None, "?"], "number", [1.125, np.nan, np.nan], ()),
        (np.array([[1], [2]]), "number", [1, 2], ()),
    ],
)
def test_columns(column, kind, values, levels):
    field = field_from("y", column)
    assert field.kind == kind
    assert levels is None or field.levels == levels
    np.testing.assert_array_equal(field.values, values)


def test_tables_keep_their_names_and_are_not_modified():
    array = np.array([[1.0, np.inf], [3.0, 4.0]])
    assert [field.name for field in sheet_from(array).fields] == ["x1", "x2"]
    assert array[0, 1] == np.inf
    assert [field.name for field in sheet_from(pd.DataFrame({"a": [1], 7: [2]})).fields] == [
        "a",
        "7",
    ]
    assert [field.kind for field in sheet_from([[1, "a"], [2, "b"]]).fields] == [
        "number",
        "category",
    ]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"a": [1], "b": [1, 2]}, "differ in length"),
        (np.zeros((2, 2, 2)), "3 dimensions"),
        ([], "empty"),
        ([[1, 2], [3]], "one real number"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), "same name"),
    ],
)
def test_unusable_tables(table, message):
    with pytest.raises(InputError, match=message):
        sheet_from(table)
