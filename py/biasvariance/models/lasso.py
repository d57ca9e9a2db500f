"""The lasso along its penalty λ: minimise RSS ÷ 2n + λ‖b‖₁, with features and y standardised.

That is scikit-learn's `Lasso(alpha=λ * y.std())` after `StandardScaler`. From λ = 1 up, the fit is
a constant.

The solution is piecewise linear in λ, and bends only where a feature joins or leaves the fit. So it
is followed exactly from one bend to the next (the homotopy method), for all sets in step. Unlike
coordinate descent, that needs no stopping tolerance and is not slowed by correlated features.
Every answer is then checked against the conditions for a minimum.
"""

import numpy as np

from biasvariance.arrays import Flags, Floats, Indices
from biasvariance.errors import InputError
from biasvariance.models import linear
from biasvariance.models.penalised import penalised_path
from biasvariance.models.polynomial import reciprocal
from biasvariance.models.training import Training

BENDS_PER_FEATURE = 50  # Far more than real paths have. It only ends a cycle.
DEPENDENT = 1e-13  # A feature cannot join if the new share of its variance is mere rounding.
LARGE_INVERSE = 1e5  # Subtracting an entry this large leaves too few digits in the rest.
PARALLEL = 1e-9  # A correlation that closes on λ more slowly than this is moving with it.
SLACK = 1e-6  # How far a correlation with the residual may be from what a minimum requires.


class NotConvergedError(InputError):
    """The lasso's answer failed its check, so none is given."""


def lasso_path(training: Training, at: Floats, penalties: Floats) -> Floats:
    """Raises `NotConvergedError` rather than return a fit that is not the minimum."""
    return penalised_path(lasso_coefficients, training, at, penalties)


def lasso_coefficients(x: Floats, y: Floats, penalties: Floats) -> Floats:
    """Minimise ‖y − xb‖² ÷ 2 + λ‖b‖₁ for each λ: (features, penalties, responses, sets)."""
    cross = linear.correlations(x, y)
    gram = np.broadcast_to(linear.correlations(x, x), (len(cross), len(cross), cross.shape[-1]))
    paths = []
    for response in cross.swapaxes(0, 1):
        path = _Homotopy(gram, response, min(x.shape[:2])).follow(penalties)
        _check(gram, response, penalties, path)
        paths.append(path)
    return np.stack(paths, axis=2)


def _check(gram: Floats, cross: Floats, penalties: Floats, path: Floats) -> None:
    """At a minimum, correlations with the residual are ±λ where b ≠ 0, and no larger elsewhere."""
    left, bound = cross[:, None] - linear.product(gram, path), penalties[:, None]
    excess = np.where(path == 0, np.abs(left) - bound, np.abs(left - np.sign(path) * bound))
    if (failed := ~(excess <= SLACK).all(axis=(0, 2))).any():
        raise NotConvergedError(
            f"The lasso did not converge at penalty {penalties[failed].max():g}, because some "
            "features are almost copies of others. Use a larger penalty, fewer features or ridge."
        )


class _Homotopy:
    """The state of each set's path. A feature in the fit holds one of `slots` places.

    By place: `members` names the feature, `signs` is ±1 (0 for a free place), `values` is its
    coefficient and `rows` its row of the Gram matrix. `inverse` inverts the members' Gram matrix.
    """

    def __init__(self, gram: Floats, cross: Floats, slots: int) -> None:
        features, sets = cross.shape
        self.gram, self.sets = gram, np.arange(sets)
        self.left = cross.copy()  # Each feature's correlation with the residual.
        self.penalty = np.abs(cross).max(axis=0)
        self.members = np.zeros((slots, sets), dtype=np.intp)
        self.signs, self.values = np.zeros((2, slots, sets))
        self.rows, self.inverse = np.zeros((slots, features, sets)), np.zeros((slots, slots, sets))
        self.inside, self.barred = np.zeros((2, features, sets), dtype=np.bool_)
        self.newest = np.full(sets, -1)  # The feature that joined at the latest bend, if one did.
        self.used = 1  # No set has touched a place past this many.

    def follow(self, penalties: Floats) -> Floats:
        """Return the coefficients at each penalty: (features, penalties, sets)."""
        features, sets = self.left.shape
        # Free places write to a spare last row.
        path, last = np.zeros((features + 1, len(penalties), sets)), penalties.min()
        for _ in range(BENDS_PER_FEATURE * len(self.signs)):
            signs, values = self.signs[: self.used], self.values[: self.used]
            rates, falls = self._solve(signs)
            joining, sign, until_join = self._next_to_join(falls)
            shrinking = -signs * rates
            until_zero = _time_to_close(signs * values, shrinking, shrinking > 0)
            leaving, until_leave = until_zero.argmin(axis=0), until_zero.min(axis=0)
            reached = np.maximum(self.penalty - np.minimum(until_join, until_leave), last)
            reached = np.minimum(reached, self.penalty)

            knob, passed = np.nonzero(
                (reached <= penalties[:, None]) & (penalties[:, None] < self.penalty)
            )
            found = values[:, passed] + (self.penalty[passed] - penalties[knob]) * rates[:, passed]
            found[found * signs[:, passed] < 0] = 0  # Rounding, at the very point of a bend.
            path[np.where(signs, self.members[: self.used], -1)[:, passed], knob, passed] = found

            values += (self.penalty - reached) * rates
            self.left -= (self.penalty - reached) * falls
            self.penalty = reached
            if not (going := reached > last).any():
                break
            leaves = going & (until_leave <= until_join)
            self._leave(leaving[leaves], self.sets[leaves])
            self._join(joining, sign, going & ~leaves)
        return path[:-1]

    def _solve(self, right: Floats) -> tuple[Floats, Floats]:
        """Solve the members' Gram system. Return the solution, and the whole Gram matrix × it."""
        used = self.used
        inverse, rows = self.inverse[:used, :used], self.rows[:used]
        solution = _weighted(inverse, right)
        # The inverse gathers rounding as features come and go. One correction removes its effect.
        missed = right - _weighted(rows, solution)[self.members[:used], self.sets]
        solution += _weighted(inverse, missed)
        return solution, _weighted(rows, solution)

    def _next_to_join(self, falls: Floats) -> tuple[Indices, Floats, Floats]:
        """The first feature whose correlation will reach ±λ, that sign, and how far λ falls."""
        # A correlation meets the bound on the side where it would end up at λ = 0.
        sides = np.copysign(1.0, self.left - self.penalty * falls)
        closing = 1 - sides * falls
        free = (closing > PARALLEL) & ~(self.inside | self.barred)
        until = _time_to_close(self.penalty - sides * self.left, closing, free)
        first = until.argmin(axis=0)
        return first, sides[first, self.sets], until[first, self.sets]

    def _leave(self, place: Indices, sets: Indices) -> None:
        if not len(sets):
            return
        inverse = self.inverse[: self.used, : self.used]
        column, pivot = inverse[:, place, sets], inverse[place, place, sets]
        inverse[..., sets] -= column[:, None] * column / pivot
        inverse[:, place, sets] = inverse[place, :, sets] = 0
        self.signs[place, sets] = self.values[place, sets] = 0
        feature = self.members[place, sets]
        self.inside[feature, sets] = False
        # Only rounding sends a feature straight back out, and it would come and go for ever.
        bounced = self.newest[sets] == feature
        self.barred[:, sets[~bounced]] = False
        self.barred[feature, sets], self.newest[sets] = bounced, -1
        if (cancelled := pivot > LARGE_INVERSE).any():
            self._invert_afresh(sets[cancelled])

    def _invert_afresh(self, sets: Indices) -> None:
        """Sweep out each member of the members' Gram matrix, which leaves minus its inverse."""
        members, held = self.members[: self.used, sets], self.signs[: self.used, sets] != 0
        matrix = self.gram[members[:, None], members, sets] * (held[:, None] & held)
        for place in range(self.used):
            scale = reciprocal(matrix[place, place])
            scaled = matrix[place] * scale
            matrix -= matrix[place, :, None] * scaled
            matrix[place] = matrix[:, place] = scaled
            matrix[place, place] = -scale
        self.inverse[: self.used, : self.used, sets] = -matrix

    def _join(self, feature: Indices, sign: Floats, joins: Flags) -> None:
        row = self.gram[feature, :, self.sets].T
        overlaps, explained = self._solve(row[self.members[: self.used], self.sets])
        new_variance = (row - explained)[feature, self.sets]
        place = (self.signs == 0).argmax(axis=0)
        rounding = DEPENDENT * (1 + (overlaps * overlaps).sum(axis=0))
        fits = joins & (new_variance > rounding) & (self.signs[place, self.sets] == 0)
        self.barred[feature, self.sets] |= joins & ~fits
        sets, place, feature = self.sets[fits], place[fits], feature[fits]
        self.used = max(self.used, int(place.max(initial=0)) + 1)
        border = np.zeros((self.used, len(fits)))
        border[: len(overlaps)] = overlaps
        border[place, sets] = -1
        scaled = border * reciprocal(np.where(fits, new_variance, 0))
        self.inverse[: self.used, : self.used] += border[:, None] * scaled
        self.members[place, sets], self.signs[place, sets] = feature, sign[fits]
        self.rows[place, :, sets] = row.T[fits]
        self.inside[feature, sets], self.newest[sets] = True, feature


def _weighted(rows: Floats, weights: Floats) -> Floats:
    total: Floats = (rows * weights[:, None]).sum(axis=0)
    return total


def _time_to_close(gap: Floats, speed: Floats, closing: Flags) -> Floats:
    time: Floats = np.divide(
        np.maximum(gap, 0), speed, out=np.full(gap.shape, np.inf), where=closing
    )
    return time
