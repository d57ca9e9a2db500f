"""Linear fits to the first p Gaussian features, for every p, at a small part of the usual cost.

A fit β̂ is scored by three numbers, and none needs β̂ itself. With G = XXᵀ + penalty·I, which is
n × n whatever p is, and α = G⁻¹y, the fit is β̂ = Xᵀα. So its residuals are penalty·α,
‖β̂‖² = yᵀα − penalty·‖α‖², and ⟨β̂, β⟩ = (Xβ)ᵀα.

Up to a margin past p = n, X may be nearly singular, and the fits come from `minimum_norm`. Beyond
it, Gaussian features keep G so well conditioned that LAPACK's rounding stays near 1e-14.
"""

from collections import deque
from collections.abc import Iterator

import numpy as np

from biasvariance.arrays import Flags, Floats
from biasvariance.models.minimum_norm import nested_fits, whiten

MILD_CONDITION = 200
GRAM_STRIP = 10  # Rows of G updated at once. Strips skip most of the half that is never read.
UNBOUNDED = 1e30  # A diagonal entry that keeps any bordered matrix positive definite.


def margin(n: int) -> int:
    """How far past n the features must go before G is sure to be well conditioned."""
    return max(14, 2 * n // 5)


def delicate(n: int, penalties: Floats) -> Flags:
    """By p, whether G could be too ill-conditioned for LAPACK at that p's penalty."""
    p = np.arange(1, len(penalties) + 1)
    largest_eigenvalue = p + n + 2 * np.sqrt(p * float(n))
    flags: Flags = (p <= n + margin(n)) & (largest_eigenvalue > MILD_CONDITION * penalties)
    return flags


class FeatureSweep:
    """Scores the fits to `x`, (n, features, sets), and `y`, (n, sets), against the true `beta`.

    Running one of the two methods to its end fills `rss`, `norm2` (‖β̂‖²) and `overlap` (⟨β̂, β⟩),
    each (features, sets). Both are generators that pause often.
    """

    def __init__(self, x: Floats, y: Floats, beta: Floats) -> None:
        self._x, self._y, self._beta = x, y, beta
        self.rss, self.norm2, self.overlap = np.zeros((3, *x.shape[1:]))

    def one_penalty(self, penalty: float) -> Iterator[None]:
        n = len(self._y)
        mild = min(n + margin(n), len(self._beta))
        for p, fit in enumerate(nested_fits(self._x[:, :n], self._y, penalty), start=1):
            self._score(p, *fit)
            yield
        if not penalty:
            self.rss[n - 1] = 0  # What is left there is rounding.
        yield from self._just_past_n(mild, penalty)
        yield from self._far_past_n(mild, penalty)

    def own_penalties(self, penalties: Floats) -> Iterator[None]:
        """Each p has its own penalty, so no factor can be shared: only XXᵀ and Xβ carry over."""
        n, _, sets = self._x.shape
        y = np.ascontiguousarray(self._y.T)
        gram, signal, unpenalised = np.zeros((sets, n, n)), np.zeros((sets, n)), np.zeros((sets, n))
        diagonal = gram.reshape(sets, -1)[:, :: n + 1]
        needs_care = delicate(n, penalties)
        for row, penalty in enumerate(penalties.tolist()):
            feature = np.ascontiguousarray(self._x[:, row].T)
            gram += feature[:, :, None] * feature[:, None]
            unpenalised += feature * feature
            signal += self._beta[row] * feature
            if needs_care[row]:
                (fit,) = deque(nested_fits(self._x[:, : row + 1], self._y, penalty), maxlen=1)
                self._score(row + 1, *fit)
            else:
                np.add(unpenalised, penalty, out=diagonal)
                alpha = np.linalg.solve(gram, y[..., None])[..., 0]
                self.norm2[row] = (alpha * y).sum(axis=1)
                self.overlap[row] = (alpha * signal).sum(axis=1)
                self._charge(row, penalty, (alpha * alpha).sum(axis=1))
            yield

    def _score(self, p: int, residuals: Floats, coefficients: Floats) -> None:
        self.rss[p - 1] = (residuals * residuals).sum(axis=0)
        self.norm2[p - 1] = (coefficients * coefficients).sum(axis=0)
        self.overlap[p - 1] = (coefficients * self._beta[:p, None]).sum(axis=0)

    def _charge(self, rows: int | slice, penalty: float, alpha2: Floats) -> None:
        """Given ‖α‖², fill in the residuals, and turn the yᵀα in `norm2` into ‖β̂‖²."""
        self.rss[rows] = penalty * penalty * alpha2
        self.norm2[rows] -= penalty * alpha2

    def _just_past_n(self, last: int, penalty: float) -> Iterator[None]:
        """Whitened by the first n features, the next ones pose a ridge problem with penalty 1.

        Its coefficients are theirs in β̂, and its residuals are Rα.
        """
        n = len(self._y)
        first = self._x[:, :n]
        signal = (np.ascontiguousarray(first) * self._beta[:n, None]).sum(axis=1, keepdims=True)
        given = np.concatenate([self._x[:, n:last], signal, self._y[:, None]], axis=1)
        columns, inverse = yield from whiten(first, given, penalty)
        fits = nested_fits(columns[:, :-2], columns[:, -1], 1.0)
        for row, (residuals, later) in enumerate(fits, start=n):
            self.norm2[row] = (residuals * residuals).sum(axis=0) + (later * later).sum(axis=0)
            self.overlap[row] = (residuals * columns[:, -2]).sum(axis=0)
            self.overlap[row] += (later * self._beta[n : row + 1, None]).sum(axis=0)
            if penalty:
                alpha = (inverse * residuals[:, None]).sum(axis=0)
                self._charge(row, penalty, (alpha * alpha).sum(axis=0))
            yield

    def _far_past_n(self, done: int, penalty: float) -> Iterator[None]:
        """One Cholesky factor scores a whole block of p, from its last feature backwards.

        For some of the features U, the top left of the inverse of [[G, U], [Uᵀ, I]] is
        (G − UUᵀ)⁻¹: the inverse for the fit without them. The factor nests, so each further
        column of it removes one more feature. Bordered with the rows (y, 0) and (Xβ, β), it
        gives yᵀα and (Xβ)ᵀα as running sums along those rows; bordered with (I, 0), it gives α.
        """
        n, features, sets = self._x.shape
        x = self._x.transpose(2, 0, 1)
        gram, signal = np.tile(penalty * np.eye(n), (sets, 1, 1)), np.zeros((sets, n))
        border = n + 2 if penalty else 2
        block = (n + border) // 2 + 1  # Balances the factor's cubic cost against sharing it.
        counted = 0
        for first in range(done, features, block):
            last = min(first + block, features)
            added = x[..., counted:last]
            for top in range(0, n, GRAM_STRIP):
                strip, left = slice(top, top + GRAM_STRIP), slice(top + GRAM_STRIP)
                gram[:, strip, left] += added[:, strip] @ added[:, left].transpose(0, 2, 1)
            signal += added @ self._beta[counted:last]
            counted = last

            removed, size = slice(last - 1, first, -1), n + last - first - 1
            diagonal = np.append(np.ones(size), np.full(border, UNBOUNDED))
            matrix = np.zeros((sets, len(diagonal), len(diagonal)))
            matrix.reshape(sets, -1)[:, :: len(diagonal) + 1] = diagonal
            matrix[:, :n, :n] = gram
            matrix[:, n:size, :n] = x[..., removed].transpose(0, 2, 1)
            matrix[:, size, :n] = self._y.T
            matrix[:, size + 1, :n], matrix[:, size + 1, n:size] = signal, self._beta[removed]
            matrix[:, size + 2 :, :n] = np.eye(border - 2, n)

            solved = np.linalg.cholesky(matrix)[:, size:, :size]
            sums = np.cumsum(solved * solved[:, :1], axis=2)[..., n - 1 :][..., ::-1].T
            rows = slice(first, last)
            self.norm2[rows], self.overlap[rows] = sums[:, 0], sums[:, 1]
            if penalty:
                self._charge(rows, penalty, (sums[:, 2:] * sums[:, 2:]).sum(axis=1))
            yield
