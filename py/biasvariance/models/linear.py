"""What the polynomial, ridge and lasso paths share.

They classify by least squares: each class's 0/1 indicator is fitted as a response, and the largest
fit wins (the lowest code, if tied).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats, Indices
from biasvariance.models.polynomial import reciprocal
from biasvariance.models.training import ModelPath, Training

BATCH_CELLS = 500_000  # The size of a working array, unless one set alone needs more.
PORTABLE_WORK = 4_000_000  # Multiplications per set, up to which sums are added in a fixed order.
CONSTANT = 1e-15  # A spread this small beside a column's size is only rounding.

# scores(training, at, knobs) returns (knobs, m, responses, sets).
Scores = Callable[[Training, Floats, Floats], Floats]


def responses(training: Training) -> Floats:
    """What is fitted, (n, responses, sets or 1): y itself, or one indicator per class."""
    y = training.y[:, None]
    if not training.classes:
        return y
    indicators: Floats = (y == np.arange(training.classes)[:, None]).astype(np.float64)
    return indicators


def decide(scores: Floats, classes: int) -> Floats:
    """Turn fitted responses, along the last axis but one, into predictions."""
    return scores.argmax(axis=-2).astype(np.float64) if classes else scores[..., 0, :]


def in_batches(
    scores: Scores, training: Training, at: Floats, knobs: Floats, cells_per_set: int
) -> Floats:
    """Predict for a few sets at a time, so that memory does not grow with their number."""
    sets = max(training.sets, at.shape[-1])
    size = max(BATCH_CELLS // cells_per_set, 1)
    x, y, counts, classes = training
    parts = []
    for first in range(0, sets, size):

        def some(values: Floats, chosen: slice = slice(first, first + size)) -> Floats:
            return values if values.shape[-1] == 1 else values[..., chosen]

        batch = Training(some(x), some(y), None if counts is None else some(counts), classes)
        parts.append(decide(scores(_without_absent_rows(batch), some(at), knobs), classes))
    return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=-1)


def _without_absent_rows(training: Training) -> Training:
    x, y, counts, classes = training
    if counts is None or (present := counts.any(axis=1)).all():
        return training
    return Training(x[present], y[present], counts[present], classes)


def refit_without(path: ModelPath, data: Training, rows: Indices, knobs: Floats) -> Floats:
    """Predict each of `rows` from a fit to all the other rows of one set: (knobs, rows)."""
    predictions = np.empty((len(knobs), len(rows)))
    size = max(BATCH_CELLS // len(data.y), 1)
    for first in range(0, len(rows), size):
        some = rows[first : first + size]
        counts = data.weights * (np.arange(len(data.y))[:, None] != some)
        at = data.x[some].transpose(2, 1, 0)
        predictions[:, first : first + size] = path(data._replace(counts=counts), at, knobs)[:, 0]
    return predictions


def product(a: Floats, b: Floats) -> Floats:
    """Multiply each set's matrices: (i, j, sets) by (j, k, sets) gives (i, k, sets).

    Small problems are the ones that can be nearly singular, so they avoid BLAS, whose order of
    addition varies by platform.
    """
    (rows, inner, _), columns = a.shape, b.shape[1]
    if rows * inner * columns > PORTABLE_WORK:
        left, right = (np.ascontiguousarray(part.transpose(2, 0, 1)) for part in (a, b))
        return (left @ right).transpose(1, 2, 0)
    if inner > rows:
        return np.stack([np.multiply(row[:, None], b, order="C").sum(axis=0) for row in a])
    total = np.zeros((rows, columns, max(a.shape[-1], b.shape[-1])))
    for place in range(inner):
        total += a[:, place, None] * b[place]
    return total


def combine(columns: Floats, coefficients: Floats) -> Floats:
    """(m, p, sets) and (p, knobs, responses, sets) give scores, (knobs, m, responses, sets)."""
    p, knobs, width, sets = coefficients.shape
    scores = product(columns, coefficients.reshape(p, knobs * width, sets))
    return scores.reshape(len(columns), knobs, width, -1).swapaxes(0, 1)


class Standardised(NamedTuple):
    """Columns with mean 0 and variance 1 within each set, or all 0 where they are constant.

    Each row of `unit`, (n, columns, sets), is multiplied by the root of its share of the set, so
    that sums of products down the rows are correlations. The mean is `origin` + `shift`.
    """

    unit: Floats
    origin: Floats
    shift: Floats
    deviation: Floats

    def apply(self, values: Floats) -> Floats:
        return (values - self.origin - self.shift) * reciprocal(self.deviation)

    def undo(self, values: Floats) -> Floats:
        return values * self.deviation + (self.origin + self.shift)


def standardise(values: Floats, weights: Floats) -> Standardised:
    sets = max(values.shape[-1], weights.shape[-1])
    shares = (weights / weights.sum(axis=0))[:, None]
    # Measured from one of its own values, a column loses nothing to a large offset.
    spread_out = np.broadcast_to(values, (*values.shape[:2], sets))
    origin = spread_out[weights.argmax(axis=0), :, np.arange(sets)].T
    unit = np.subtract(values, origin, order="C")
    shift = (unit * shares).sum(axis=0)
    unit -= shift
    unit *= np.sqrt(shares)
    deviation = np.sqrt((unit * unit).sum(axis=0))
    deviation[deviation <= CONSTANT * np.abs(origin)] = 0
    unit *= reciprocal(deviation)
    return Standardised(unit, origin, shift, deviation)


def correlations(a: Floats, b: Floats) -> Floats:
    """Each column of `a` against each of `b`, given as `Standardised.unit`."""
    return product(a.swapaxes(0, 1), b)


def on_powers(path: ModelPath, degree: int, low: float, high: float) -> ModelPath:
    """Give `path` powers 1 to `degree` of each input, once [low, high] is mapped to [−1, 1]."""

    def powers(x: Floats) -> Floats:
        columns = [(x - (low + high) / 2) * (2 / (high - low))]
        while len(columns) < degree:
            columns.append(columns[-1] * columns[0])
        return np.concatenate(columns, axis=1)

    def expanded(training: Training, at: Floats, knobs: Floats) -> Floats:
        return path(training._replace(x=powers(training.x)), powers(at), knobs)

    return expanded
