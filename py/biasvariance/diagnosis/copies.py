"""Telling copies of a row from rows that merely happen to match.

A copy in the training rows gives away its twin's answer. But in a table of a few discrete values
matches are normal, new cases will match too, and holding them out together would test the wrong
thing. So rows count as copies only where far more match than chance explains.
"""

import math
from collections.abc import Sequence

import numpy as np

from biasvariance.arrays import Floats, Indices

BEYOND_CHANCE = 10
FEW_PATTERNS = 20


def codes(values: Floats | Indices) -> Indices:
    """Number the distinct values in their order. Missing ones share the last number."""
    return np.unique(values, return_inverse=True)[1].astype(np.intp)


def patterns(columns: Sequence[Floats | Indices]) -> Indices:
    """Number the distinct rows in their sorted order, which is free of the table's own."""
    joint = codes(columns[0])
    for column in columns[1:]:
        if joint.max() == len(joint) - 1:
            break
        joint = codes(joint * float(len(joint)) + codes(column))
    return joint


def find_copies(features: Sequence[Floats], target: Floats) -> Indices | None:
    """Number the rows so that copies share a number, or return None if there are no copies."""
    inputs = patterns(features)
    rows = patterns([inputs, target])
    n, distinct = len(rows), int(rows.max()) + 1
    if distinct == n or distinct < min(FEW_PATTERNS, n / 4) or distinct < 3:
        return None
    matching, pairs = _pairs(rows), n * (n - 1) / 2

    def chance(column: Indices) -> float:
        """That two rows which are not identical agree in this column."""
        return (_pairs(column) - matching) / (pairs - matching)

    # Taking the features as independent understates chance, so try them as one column too.
    apart = math.prod(chance(codes(feature)) for feature in features)
    expected = pairs * max(apart, chance(inputs)) * chance(codes(target))
    return rows if matching > BEYOND_CHANCE * expected else None


def _pairs(column: Indices) -> float:
    counts = np.bincount(column).astype(np.float64)
    return float((counts * (counts - 1)).sum() / 2)
