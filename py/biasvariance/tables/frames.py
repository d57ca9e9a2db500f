"""Arrays and data frames as typed columns. No data-frame library is imported."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from biasvariance.errors import InputError
from biasvariance.tables.cells import JOINT
from biasvariance.tables.columns import Typist, categories, numbers
from biasvariance.tables.options import ReadOptions
from biasvariance.tables.sheet import Field, Sheet, quoted

ABSENT = ("nan", "NaT", "<NA>")  # How the libraries' own markers print.


def sheet_from(table: Any) -> Sheet:
    """Read a data frame, a mapping of names to columns, or an array with a row per case.

    An array's columns are named x1, x2 and so on.
    """
    if isinstance(table, Mapping) or hasattr(table, "columns"):
        names = list(getattr(table, "columns", table))
        if len(set(map(str, names))) < len(names):
            raise InputError("Two columns have the same name. Rename one of them.")
        columns = {str(name): table[name] for name in names}
    else:
        dense = table.toarray() if hasattr(table, "toarray") else table
        array = dense if isinstance(dense, np.ndarray) else np.array(dense, dtype=object)
        if array.dtype.names:
            return sheet_from({name: array[name] for name in array.dtype.names})
        if array.ndim not in (1, 2):
            raise InputError(f"A table needs rows and columns, not {array.ndim} dimensions.")
        parts = [array] if array.ndim == 1 else array.T
        columns = {f"x{number}": column for number, column in enumerate(parts, 1)}
    fields = [field_from(name, column) for name, column in columns.items()]
    lengths = sorted({len(field.values) for field in fields})
    if len(lengths) > 1:
        raise InputError(f"The columns differ in length, from {lengths[0]} to {lengths[-1]} rows.")
    if not any(lengths):
        raise InputError("The table is empty.")
    return Sheet(fields, lengths[0])


def field_from(name: str, column: Any) -> Field:
    """Read one column: a series, an array or a list. Text is read as a file's would be."""
    array = np.asarray(column, dtype=object if isinstance(column, list | tuple) else None)
    if array.ndim == 2 and 1 in array.shape:
        array = array.ravel()
    if array.ndim != 1:
        raise InputError(f"{quoted(name)} must be one column, but its shape is {array.shape}.")
    masked = np.ma.getmaskarray(column).ravel() if isinstance(column, np.ma.MaskedArray) else False
    declared = str(getattr(column, "dtype", "")).lower().startswith(("categor", "enum"))
    if array.dtype.kind in "mM":
        since = array - np.datetime64(0, "s") if array.dtype.kind == "M" else array
        days = np.where(masked, np.nan, since / np.timedelta64(1, "D"))
        return Field(name, "date" if array.dtype.kind == "M" else "number", days)
    if not declared and (array.dtype.kind == "f" or (array.dtype.kind in "iu" and _exact(array))):
        return numbers(name, np.where(masked, np.nan, array.astype(np.float64)))
    items = np.where(masked, np.array(None), array.astype(object)).tolist()
    if any(isinstance(item, list | tuple | dict | complex | np.ndarray) for item in items):
        raise InputError(f"Each cell of {quoted(name)} must be one real number, date or text.")
    cells = [_text(item) for item in items]
    if declared:
        return categories(name, cells)._replace(kind="category")
    typist = Typist(ReadOptions.parse({}), ",", range(1, len(cells) + 1))
    return typist.fields([(name, JOINT.join(cells))])[0] if cells else numbers(name, np.empty(0))


def _exact(whole: Any) -> bool:
    """Whether floats can tell these whole numbers apart."""
    return bool(np.all(np.abs(whole.astype(np.float64)) < 1e16))


def _text(item: object) -> str:
    if isinstance(item, str):
        return item.replace(JOINT, "")
    text = str(item.decode(errors="replace") if isinstance(item, bytes) else item)
    if item is None or text in ABSENT:
        return ""
    return text.removesuffix(".0") if isinstance(item, Real) else text
