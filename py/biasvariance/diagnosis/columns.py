"""Which columns are fit to learn from, and which give the answer away."""

import re

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.tables.sheet import Field

CONSTANT = "constant"
EMPTY = "empty"
IDENTIFIER = "an identifier"
ROW_NUMBER = "a row number"
LABELS = (IDENTIFIER, ROW_NUMBER)  # These name a row, and say nothing about it.
USELESS = (CONSTANT, EMPTY)

# The whole name, or its last word after a space, an underscore or a capital.
_IDENTIFYING_NAME = re.compile(
    r"(?i:^(#|no|nr|num|index|idx|key|row ?(name|number|num|no)?s?|unnamed\W*\d*)\.?$)"
    r"|(?i:(^|[\W_])(id|uuid|guid|identifier)$|^id[\W_])|[a-z](Id|ID)$"
)
# "Mach number" is a measurement, so a name like this marks an identifier only if no value repeats.
_NUMBERING_NAME = re.compile(r"(?i)[\W_](no|nr|num|number|code|key|ref)\.?$")
_YEARS = (1500, 2200)
_FEWEST_TO_JUDGE = 12  # Rows. With fewer, a close match with the target may be chance.
_LINEAR_COPY = 0.98  # Shares of the target's variance.
_MONOTONE_COPY = 0.999
_CLASS_COPY = 0.93


def is_categorical(field: Field) -> bool:
    return field.kind in ("category", "text")


def has_identifying_name(field: Field) -> bool:
    return bool(_IDENTIFYING_NAME.search(field.name.strip()))


def unfit_reason(field: Field, values: Floats) -> str:
    """Why the column, with these `values` in the rows used, is no feature. Empty if it is one."""
    known = values[~np.isnan(values)]
    distinct = np.unique(known)
    if not len(known):
        return EMPTY
    if len(distinct) == 1 and (len(known) == len(values) or not is_categorical(field)):
        return CONSTANT
    whole = field.kind == "number" and bool((distinct == np.rint(distinct)).all())
    if has_identifying_name(field) and (whole or is_categorical(field)) and len(distinct) > 2:
        return IDENTIFIER
    if whole and len(distinct) == len(known) and _NUMBERING_NAME.search(field.name.strip()):
        return IDENTIFIER
    if is_categorical(field) and len(distinct) > max(len(known) / 2, 5):
        return "names or free text"
    # The order of the rows plays no part here, so a shuffled table loses the same columns.
    nearly_unique = len(distinct) >= 0.9 * len(known)
    consecutive = distinct[-1] - distinct[0] < 1.1 * len(distinct)
    years = _YEARS[0] <= distinct[0] and distinct[-1] <= _YEARS[1]
    return ROW_NUMBER if whole and nearly_unique and consecutive and not years else ""


def gives_away(values: Floats, categorical: bool, y: Floats, classes: int) -> bool:
    """Whether this one column all but fixes the target."""
    known = ~np.isnan(values)
    if known.sum() < max(_FEWEST_TO_JUDGE, len(y) / 2):
        return False
    values, y = values[known], y[known]
    if not (classes or categorical):
        return _r2(values, y) > _LINEAR_COPY or _r2(_ranks(values), _ranks(y)) > _MONOTONE_COPY
    # Predict each row by its neighbour in the column's order, within a level if it has levels.
    order = np.argsort(values, kind="stable")
    steps = np.diff(y[order])
    if categorical:
        steps = steps[np.diff(values[order]) == 0]
    if len(steps) < len(y) / 2:
        return False
    if not classes:
        return bool((steps * steps).mean() / 2 < (1 - _LINEAR_COPY) * y.var())
    shares = np.bincount(y.astype(np.intp)) / len(y)
    needed = 0 if categorical else np.count_nonzero(shares) - 1
    by_chance = len(steps) * (1 - (shares * shares).sum()) - needed
    return bool(np.count_nonzero(steps) - needed < (1 - _CLASS_COPY) * by_chance)


def _r2(a: Floats, b: Floats) -> float:
    if not (np.ptp(a) and np.ptp(b)):
        return 0.0
    a, b = (a - a.mean()) / np.ptp(a), (b - b.mean()) / np.ptp(b)
    return float((a * b).sum() ** 2 / ((a * a).sum() * (b * b).sum()))


def _ranks(values: Floats) -> Floats:
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks: Floats = (np.cumsum(counts) - counts / 2)[codes]
    return ranks
