"""Ridge regression along its penalty λ: minimise RSS ÷ n + λ‖b‖² on standardised features.

That is scikit-learn's `Ridge(alpha=n * λ)` after `StandardScaler`. One reduction of the correlation
matrix to tridiagonal form serves every λ.
"""

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.models import linear
from biasvariance.models.penalised import NEGLIGIBLE, penalised_path
from biasvariance.models.polynomial import reciprocal
from biasvariance.models.polynomial_path import polynomial_leave_one_out
from biasvariance.models.training import Training

PORTABLE_SIZE = 40  # Larger matrices go to LAPACK, whose last bits vary by platform.
LEAST_LEFT = 0.01  # A row is refitted if leaving it out leaves less of a column's variance.


def ridge_path(training: Training, at: Floats, penalties: Floats) -> Floats:
    return penalised_path(ridge_coefficients, training, at, penalties)


def ridge_coefficients(x: Floats, y: Floats, penalties: Floats) -> Floats:
    """Minimise ‖y − xb‖² + λ‖b‖² for each λ above 0: (features, penalties, responses, sets)."""
    n, features, _ = x.shape
    if features <= n:
        return _solve_shifted(linear.correlations(x, x), linear.correlations(x, y), penalties)
    # b = xᵀ(xxᵀ + λI)⁻¹y is the same, from the smaller matrix.
    duals = _solve_shifted(linear.product(x, x.swapaxes(0, 1)), y, penalties)
    return linear.combine(x.swapaxes(0, 1), duals).swapaxes(0, 1)


def ridge_leave_one_out(data: Training, penalties: Floats) -> Floats:
    """Predict each row of one set from all the others: (penalties, n).

    The usual residual ÷ (1 − leverage) would scale the features with the left-out row among them.
    Here that row is subtracted from the means and correlations instead, which equals refitting
    without passing over the other rows again. A row leaves with all its copies.
    """
    n, features, _ = data.x.shape
    predictions, positive = np.empty((len(penalties), n)), penalties >= NEGLIGIBLE
    if not positive.all():
        predictions[~positive] = polynomial_leave_one_out(data, np.ones(1))
    if features > n:
        refits = linear.refit_without(ridge_path, data, np.arange(n), penalties[positive])
        predictions[positive] = refits
    elif positive.any():
        predictions[positive] = _downdated(data, penalties[positive])
    return predictions


def _downdated(data: Training, penalties: Floats) -> Floats:
    n, features, _ = data.x.shape
    x = linear.standardise(data.x, data.weights)
    y = linear.standardise(linear.responses(data), data.weights)
    gram, cross = linear.correlations(x.unit, x.unit), linear.correlations(x.unit, y.unit)
    all_x, all_y = x.apply(data.x)[..., 0].T, y.apply(linear.responses(data))[..., 0].T
    # Each row's weight against the rest. The rest have mean −odds × row, in standard units.
    all_odds = data.weights[:, 0] / (data.weights.sum() - data.weights[:, 0])
    predictions = np.empty((len(penalties), n))
    size = max(linear.BATCH_CELLS // (features * (features + len(penalties) * len(all_y))), 1)
    for first in range(0, n, size):
        rows = slice(first, first + size)
        row_x, row_y, odds = all_x[:, rows], all_y[:, rows], all_odds[rows]
        scale = 1 / np.sqrt(np.maximum(1 - odds * row_x * row_x, LEAST_LEFT))
        pull = (odds * row_x)[:, None]
        rest_gram = (gram - pull * row_x) * (scale[:, None] * scale)
        slopes = _solve_shifted(rest_gram, (cross - pull * row_y) * scale[:, None], penalties)
        fits = linear.combine(((1 + odds) * row_x * scale)[None], slopes)[:, 0] - odds * row_y
        predictions[:, rows] = linear.decide(y.undo(fits), data.classes)
    both = np.concatenate([all_x, all_y])
    dominant = np.flatnonzero((1 - all_odds * both * both < LEAST_LEFT).any(axis=0))
    predictions[:, dominant] = linear.refit_without(ridge_path, data, dominant, penalties)
    return predictions


def _solve_shifted(matrix: Floats, right: Floats, shifts: Floats) -> Floats:
    """Solve (matrix + shift × I) b = right for each shift: (size, shifts, responses, sets)."""
    size, width, _ = right.shape
    rotation, diagonal, beside = _tridiagonal(matrix)
    rotated = linear.product(rotation.swapaxes(0, 1), right)
    solution = rotated[:, None].repeat(len(shifts), axis=1)
    least = shifts[:, None, None]
    pivots = np.maximum(diagonal[:, None, None], 0) + least
    for row in range(1, size):
        factor = beside[row - 1] / pivots[row - 1]
        pivots[row] = np.maximum(pivots[row] - factor * beside[row - 1], least)
        solution[row] -= factor * solution[row - 1]
    solution[-1] /= pivots[-1]
    for row in reversed(range(size - 1)):
        solution[row] = (solution[row] - beside[row] * solution[row + 1]) / pivots[row]
    solution = linear.product(rotation, solution.reshape(size, len(shifts) * width, -1))
    return solution.reshape(size, len(shifts), width, -1)


def _tridiagonal(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """Write `matrix` as Q T Qᵀ. Return Q, T's diagonal and the entries beside it."""
    size, _, sets = matrix.shape
    beside = np.zeros((size - 1, sets))
    if size > PORTABLE_SIZE:
        values, vectors = np.linalg.eigh(matrix.transpose(2, 0, 1))
        return vectors.transpose(1, 2, 0), values.T, beside
    matrix, rotation = matrix.copy(), np.eye(size)[..., None].repeat(sets, axis=2)
    for row in range(size - 1):
        # Householder's reflection I − vvᵀ clears this column below its first entry.
        v, rest = matrix[row + 1 :, row].copy(), matrix[row + 1 :, row + 1 :]
        v[np.abs(v) < 1e-100] = 0  # Their squares would underflow.
        beside[row] = -np.copysign(np.sqrt((v * v).sum(axis=0)), v[0])
        v[0] -= beside[row]
        v *= reciprocal(np.sqrt(-beside[row] * v[0]))
        image = (rest * v[:, None]).sum(axis=0)
        image -= v * ((image * v).sum(axis=0) / 2)
        rest -= v[:, None] * image + image[:, None] * v
        columns = rotation[:, row + 1 :]
        columns -= (columns * v).sum(axis=1, keepdims=True) * v
    return rotation, matrix[np.arange(size), np.arange(size)], beside
