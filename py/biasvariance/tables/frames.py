"""Arrays and data frames as typed columns. No data-frame library is imported."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from biasvariance.tables.sheet import Field, Sheet


def sheet_from(table: Any) -> Sheet:
    """Read a data frame, a mapping of names to columns, or an array with a row per case.

    An array's columns are named x1, x2 and so on.
    """
    if isinstance(table, Mapping) or hasattr(table, "columns"):
        columns = {str(name): table[name] for name in getattr(table, "columns", table)}
    else:
        array = np.asarray(table)
        columns = {f"x{i}": c for i, c in enumerate(array.reshape(len(array), -1).T, 1)}
    fields = [field_from(name, column) for name, column in columns.items()]
    return Sheet(fields, len(fields[0].values))


def field_from(name: str, column: Any) -> Field:
    """Read one column: a series, an array or a list."""
    cells = ["nan" if str(cell) in ("", "NA", "?", "None") else str(cell) for cell in column]
    try:
        return Field(name, "number", np.array(cells, dtype=np.float64))
    except ValueError:
        levels = sorted(set(cells) - {"nan"})
        codes = {level: float(code) for code, level in enumerate(levels)}
        values = np.array([codes.get(cell, np.nan) for cell in cells])
        return Field(name, "category" if len(levels) <= 50 else "text", values, levels)
