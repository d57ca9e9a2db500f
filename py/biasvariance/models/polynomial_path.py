"""Least-squares polynomials as a `ModelPath`, whose knob is the degree.

With several features the model is additive: powers of each feature, and no interactions. A feature
with k distinct values stops at degree k − 1, so a 0/1 column stops at 1. Columns are taken in order
of degree, so one factorisation serves every degree. One that adds nothing to those before it is
left out, which also settles the fit when there are more columns than rows.
"""

from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Flags, Floats, Indices
from biasvariance.models import linear
from biasvariance.models.polynomial import Root, fit_polynomials, newton_polynomials, reciprocal
from biasvariance.models.training import Training

DEPENDENT = 1e-7  # A column is left out if no more than this share of its length is new.
# Rows × columns², up to which LAPACK is avoided: high degrees magnify its rounding past 1e-12.
PORTABLE_FACTORING = 400_000_000
HIGH_LEVERAGE = 0.999  # Above this, dividing by 1 − leverage would lose too many digits.


def polynomial_path(training: Training, at: Floats, degrees: Floats) -> Floats:
    n, features, _ = training.x.shape
    if features == 1 and not training.classes:
        return _one_feature(training, at, degrees)
    columns = features * int(degrees.max()) + 1 + len(degrees) * max(training.classes, 1)
    return linear.in_batches(additive_scores, training, at, degrees, (n + len(at)) * columns)


def polynomial_leave_one_out(data: Training, degrees: Floats) -> Floats:
    """Predict each row of one set from all the others: (degrees, n).

    This equals refitting, since the left-out residual is residual ÷ (1 − leverage). A row with a
    count above 1 leaves with all its copies.
    """
    design = _Design.of(data, int(degrees.max()))
    factors = _factorise(design.matrix, len(design.powers))
    y, root_counts = linear.responses(data), np.sqrt(data.weights)[:, None]
    leverage, residuals = np.zeros((len(y), 1, 1)), (y - design.origin) * root_counts
    predictions = np.empty((len(degrees), len(y)))
    unsafe, used = np.zeros(predictions.shape, dtype=np.bool_), 0
    for knob in np.argsort(degrees, kind="stable"):
        wanted = min(design.size(degrees[knob]), len(factors.triangle))
        for column in range(used, wanted):
            direction = design.matrix[column, :, None]
            leverage += direction * direction
            residuals -= direction * factors.projections[column]
        used = wanted
        left_out = residuals * reciprocal(root_counts * (1 - leverage))
        predictions[knob] = linear.decide(y - left_out, data.classes)[:, 0]
        unsafe[knob] = ((leverage > HIGH_LEVERAGE) | (root_counts == 0)).ravel()
    rows = np.flatnonzero(unsafe.any(axis=0))
    predictions[:, rows] = linear.refit_without(polynomial_path, data, rows, degrees)
    return predictions


def _one_feature(training: Training, at: Floats, degrees: Floats) -> Floats:
    wanted, places = degrees.astype(np.intp), None
    if training.x.shape[-1] == 1:
        training = _merge_ties(training)
    if at.shape[-1] == 1:
        distinct, inverse = np.unique(at.ravel(), return_inverse=True)
        if len(distinct) < len(at):
            at, places = distinct[:, None, None], inverse

    def scores(batch: Training, at: Floats, _: Floats) -> Floats:
        shape = len(batch.y), max(batch.sets, at.shape[-1])
        x, y = np.broadcast_to(batch.x[:, 0], shape), np.broadcast_to(batch.y, shape)
        counts = None if batch.counts is None else np.broadcast_to(batch.counts, shape)
        fits = fit_polynomials(x, y, int(wanted.max()), counts=counts)
        return fits.predict(at[:, 0])[wanted, :, None]

    cells = (len(training.y) + len(at)) * (int(wanted.max()) + 1)
    predictions = linear.in_batches(scores, training, at, degrees, cells)
    return predictions if places is None else predictions.take(places, axis=1)


def _merge_ties(training: Training) -> Training:
    """Rows with the same input act on the fit as one row, with their count and mean response."""
    order = np.argsort(training.x.ravel(), kind="stable")
    x = training.x[order]
    starts = np.flatnonzero(np.append(True, x[1:] != x[:-1]))
    if len(starts) == len(x):
        return training
    weights = training.weights[order]
    counts = np.add.reduceat(weights, starts)
    totals = np.add.reduceat(weights * training.y[order], starts)
    return Training(x[starts], totals / np.where(counts > 0, counts, 1), counts)


class _Design(NamedTuple):
    """`matrix`, (columns + responses, n, sets), has each row multiplied by the root of its count.

    Its columns are the constant and then Newton's polynomials, which stay far from dependent
    however a feature is spread. Column j has degree `powers[j]`. Responses start from `origin`.
    """

    matrix: Floats
    powers: Indices
    origin: Floats
    roots: list[tuple[Flags, Root]]

    @classmethod
    def of(cls, training: Training, max_degree: int) -> "_Design":
        n, sets = len(training.y), training.sets
        root_counts = np.broadcast_to(np.sqrt(training.weights), (n, sets))
        x = np.broadcast_to(training.x, (n, training.x.shape[1], sets))
        features = np.arange(x.shape[1])
        latest = np.broadcast_to(root_counts[:, None], x.shape)
        blocks, roots = [root_counts[None]], []
        for _ in range(max_degree):
            following = np.empty((1, n, len(features) * sets))
            (root,) = newton_polynomials(x.reshape(n, -1), following, latest.reshape(n, -1))
            latest = following.reshape(x.shape)
            at, scale = (part.reshape(-1, sets) for part in root)
            if not (live := np.count_nonzero(scale, axis=1) > 0).all():
                x, latest, features = x[:, live], latest[:, live], features[live]
            if not len(features):
                break
            blocks.append(latest.swapaxes(0, 1))
            roots.append((live, Root(at[live], scale[live])))
        powers = np.repeat(np.arange(len(blocks)), [len(block) for block in blocks])
        y = linear.responses(training)
        origin = (y * training.weights[:, None]).sum(axis=0) / training.weights.sum(axis=0)
        blocks.append((y - origin).swapaxes(0, 1) * root_counts)
        matrix = np.empty((len(powers) + y.shape[1], n, sets))
        return cls(np.concatenate(blocks, out=matrix), powers, origin, roots)

    def size(self, degree: float) -> int:
        return int((self.powers <= degree).sum())

    def at(self, x: Floats) -> Floats:
        """The columns at new inputs: (m, columns, sets)."""
        latest = np.ones((*x.shape[:2], max(x.shape[-1], self.matrix.shape[-1])))
        blocks = [latest[:, :1]]
        for live, root in self.roots:
            if not live.all():
                x, latest = x[:, live], latest[:, live]
            latest = (x - root.at) * latest * root.scale
            blocks.append(latest)
        return np.concatenate(blocks, axis=1)


class _Factors(NamedTuple):
    """R and Qᵀy. `triangle[j]` is row j of R past its diagonal, and `scales[j]` is 1 ÷ Rⱼⱼ."""

    triangle: list[Floats]
    scales: list[Floats]
    projections: list[Floats]


def _factorise(matrix: Floats, columns: int) -> _Factors:
    """Turn the first `columns` of `matrix` into Q in place, by modified Gram–Schmidt."""
    floors = DEPENDENT * np.sqrt((matrix * matrix).sum(axis=1))
    factors, rank = _Factors([], [], []), np.zeros(matrix.shape[-1])
    scratch = np.empty_like(matrix)
    for column in range(columns):
        direction, later, spare = matrix[column], matrix[column + 1 :], scratch[column + 1 :]
        length = np.sqrt((direction * direction).sum(axis=0))
        scale = reciprocal(np.where(length > floors[column], length, 0))
        direction *= scale
        overlaps = np.multiply(later, direction, out=spare).sum(axis=1)
        later -= np.multiply(overlaps[:, None], direction, out=spare)
        factors.triangle.append(overlaps[: columns - column - 1])
        factors.projections.append(overlaps[columns - column - 1 :])
        factors.scales.append(scale)
        rank += scale > 0
        if rank.min() >= matrix.shape[1]:
            break
    return factors


def additive_scores(training: Training, at: Floats, degrees: Floats) -> Floats:
    design = _Design.of(training, int(degrees.max()))
    matrix = design.matrix
    width, n, sets = matrix.shape
    if n > 2 * width and n * width * width > PORTABLE_FACTORING:
        # A tall table's triangular factor has the same fits, and LAPACK finds it sooner.
        matrix = np.ascontiguousarray(np.transpose(np.linalg.qr(matrix.T, mode="r")))
    triangle, scales, projections = _factorise(matrix, len(design.powers))
    used = len(scales)
    included = design.powers[:used, None] <= degrees
    coefficients = np.zeros((used, len(degrees), len(design.origin), sets))
    for column in reversed(range(used)):
        known = triangle[column][: used - column - 1, None, None] * coefficients[column + 1 :]
        solved = (projections[column] - known.sum(axis=0)) * scales[column]
        coefficients[column] = solved * included[column, :, None, None]
    return linear.combine(design.at(at)[:, :used], coefficients) + design.origin
