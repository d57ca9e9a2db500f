"""What a caller passes as X, y, groups and time, as one sheet."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from biasvariance.diagnosis.estimators import Originals
from biasvariance.diagnosis.selection import Selection
from biasvariance.errors import InputError
from biasvariance.tables.frames import field_from, sheet_from
from biasvariance.tables.sheet import Sheet


def gather(X: Any, roles: Mapping[str, Any]) -> tuple[Sheet, dict[str, str]]:
    """Each role is the name of a column of X, or its values. Return the column name of each."""
    sheet, names = sheet_from(X), {}
    for role, given in roles.items():
        if isinstance(given, str):
            names[role] = given
        elif given is not None:
            own = getattr(given, "name", None)
            name = own if own and isinstance(own, str) else role
            while any(field.name == name for field in sheet.fields):
                name += f" ({role})"
            field = field_from(name, given)
            if len(field.values) != sheet.rows:
                raise InputError(
                    f"X has {sheet.rows} rows, but the {role} has {len(field.values)}."
                )
            sheet, names[role] = sheet._replace(fields=[*sheet.fields, field]), name
    return sheet, names


def originals(X: Any, y: Any, sheet: Sheet, selection: Selection) -> Originals:
    """The features and the target in the form that the user gave them."""
    names = [field.name for field in sheet.fields]
    places = [names.index(field.name) for field in selection.features]
    if isinstance(X, np.ndarray) and X.dtype.names:
        X = {name: X[name] for name in X.dtype.names}
    if isinstance(X, Mapping) or hasattr(X, "columns"):
        keys = list(getattr(X, "columns", X))
        y = X[keys[names.index(selection.target.name)]] if isinstance(y, str) else y
        kept = [keys[place] for place in places]
        X = np.column_stack([X[key] for key in kept]) if isinstance(X, Mapping) else X[kept]
    else:
        X = X.tocsr() if hasattr(X, "tocsr") else np.asarray(X)
        y = X[:, names.index(selection.target.name)] if isinstance(y, str) else y
        # A lone column of text stays flat, as a vectoriser expects.
        X = X[:, places] if X.ndim == 2 else X if X.dtype.kind in "OSU" else X[:, None]
    return Originals(X, np.asarray(y).ravel())
