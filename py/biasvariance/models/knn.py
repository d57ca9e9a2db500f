"""K nearest neighbours, for every K from one ordering of the training rows.

- Rows at the same distance (to about ten digits, so that a change of units cannot part them) are
  taken in a fixed shuffled order. Taking them in the table's order would bias a sorted table.
- A tied vote is settled by dropping the farthest neighbour until one class leads. The classes'
  names play no part.
- A K above the number of training rows uses them all.
"""

from functools import lru_cache

import numpy as np

from biasvariance.arrays import Flags, Floats, Indices
from biasvariance.models.neighbours import blocks, search
from biasvariance.models.training import Training
from biasvariance.streams import stream

BLOCK_NEIGHBOURS = 1 << 19  # Held at once.
CONSTANT = 1e-15  # A column that varies by less than this share of its size varies by rounding.


def knn_path(training: Training, at: Floats, knobs: Floats, *, standardise: bool = True) -> Floats:
    """A `ModelPath` whose knob is K. `standardise=False` measures distance in the units of x."""
    sets, (n, features, _) = max(training.sets, at.shape[-1]), training.x.shape
    ks = np.asarray(knobs).astype(np.intp)
    order = _tie_order(n)
    counts = np.broadcast_to(training.weights[order].astype(np.intp), (n, sets))
    y = np.broadcast_to(training.y[order], (n, sets))
    x = training.x[order]
    # Scaling a lone input cannot reorder its neighbours, so its resamples can share an ordering.
    shared = x.shape[-1] == at.shape[-1] == 1 and (features == 1 or not standardise)
    predictions = np.empty((len(ks), len(at), sets))
    for block in blocks(len(at), BLOCK_NEIGHBOURS // int(ks.max())):
        ordering = _Ordering(x[..., 0], at[block, :, 0]) if shared else None
        for index in range(sets):
            own_x, own_at = x[..., index % x.shape[-1]], at[block, :, index % at.shape[-1]]
            own_y, own_counts = y[:, index], counts[:, index]
            if ordering is None or (standardise and not _varies(own_x[own_counts > 0]).all()):
                used = np.flatnonzero(own_counts)
                own_x, own_y, own_counts = own_x[used], own_y[used], own_counts[used]
                scales = _scales(own_x, own_counts) if standardise else 1.0
                own = _Ordering((own_x - own_x[0]) * scales, (own_at - own_x[0]) * scales)
            else:
                own = ordering
            neighbours = own.neighbours(own_counts, int(ks.max()))
            predictions[:, block, index] = _combine(own_y[neighbours.T], ks, training.classes)
    return predictions


def knn_left_out(x: Floats, y: Floats, knobs: Floats, classes: int = 0) -> Floats:
    """Predict each row of `x`, (n, features), from all the others: an array of (knobs, n).

    It equals n calls of `knn_path`: a row has no part in the scales that it is predicted with.
    """
    n, ks = len(x), np.asarray(knobs).astype(np.intp)
    order, most = _tie_order(n), min(int(ks.max()), n - 1)
    x, y = x[order], y[order]
    scales, columns = _left_out_scales(x), np.ascontiguousarray(x.T)
    predictions = np.empty((len(ks), n))
    for block in blocks(n, BLOCK_NEIGHBOURS // most):
        rows = np.arange(n)[block]
        found = search(columns, x[block], most + 1, scales[block])
        others = found != rows[:, None]
        others[others.all(axis=1), -1] = False  # Its own copies have crowded the row out.
        neighbours = found[others].reshape(-1, most)
        predictions[:, order[block]] = _combine(y[neighbours.T], ks, classes)
    return predictions


class _Ordering:
    """The rows of `x` by their distance from each row of `at`, worked out as far as is asked."""

    def __init__(self, x: Floats, at: Floats) -> None:
        self._columns, self._at = np.ascontiguousarray(x.T), at
        self._rows: Indices = np.empty((len(at), 0), dtype=np.intp)

    def neighbours(self, counts: Indices, most: int) -> Indices:
        """Each point's nearest rows, (m, most), with a row repeated as often as it is counted."""
        most = min(most, int(counts.sum()))
        self._extend(most if counts.all() else 2 * most + 16)
        if (counts == 1).all():
            return self._rows[:, :most]
        while (reached := np.cumsum(counts[self._rows], axis=1))[:, -1].min() < most:
            self._extend(2 * self._rows.shape[1])
        taken = np.diff(np.minimum(reached, most), axis=1, prepend=0)
        return np.repeat(self._rows.ravel(), taken.ravel()).reshape(-1, most)

    def _extend(self, count: int) -> None:
        if min(count, self._columns.shape[1]) > self._rows.shape[1]:
            self._rows = search(self._columns, self._at, count)


def _combine(responses: Floats, ks: Indices, classes: int) -> Floats:
    """Predictions, (ks, m), from the neighbours' responses, (most, m), nearest first."""
    ks = np.minimum(ks, len(responses))
    if classes:
        return _leaders(responses.astype(np.intp), classes)[ks - 1].astype(np.float64)
    means: Floats = np.cumsum(responses, axis=0)[ks - 1] / ks[:, None]
    return means


def _leaders(labels: Indices, classes: int) -> Indices:
    """The leading class after each neighbour has voted. The lead passes only when it is beaten."""
    most, m = labels.shape
    if classes * m > 4 * BLOCK_NEIGHBOURS and m > 1:
        return np.hstack([_leaders(half, classes) for half in np.array_split(labels, 2, axis=1)])
    votes, tallies = np.zeros(m * classes, dtype=np.int32), np.empty((most, m), dtype=np.int32)
    for ballots, tally in zip(labels + np.arange(m) * classes, tallies, strict=True):
        np.add(votes[ballots], 1, out=tally)
        votes[ballots] = tally
    takes_lead = np.diff(np.maximum.accumulate(tallies), axis=0, prepend=0)
    latest = np.maximum.accumulate(takes_lead * np.arange(most)[:, None])
    return np.take_along_axis(labels, latest, axis=0)


def _varies(x: Floats) -> Flags:
    varies: Flags = np.ptp(x, axis=0) > CONSTANT * np.abs(x[0])
    return varies


def _scales(x: Floats, counts: Indices) -> Floats:
    """1 / each column's standard deviation, and 0 for a constant column."""
    span = np.where(_varies(x), np.ptp(x, axis=0), np.inf)
    shares, weights = (x - x[0]) / span, (counts / counts.sum())[:, None]
    deviations = shares - (shares * weights).sum(axis=0)
    variance = (deviations * deviations * weights).sum(axis=0)
    scales: Floats = 1 / span / np.sqrt(np.where(variance > 0, variance, 1))
    return scales


def _left_out_scales(x: Floats) -> Floats:
    """`_scales` without each row in turn, (n, features), by taking its share off the variance."""
    n, ones = len(x), np.ones(len(x), dtype=np.intp)
    whole = _scales(x, ones)
    scores = (x - x[0]) * whole
    scores -= scores.sum(axis=0) / n
    left = (n - scores * scores * (n / (n - 1))) / (n - 1)
    scales: Floats = whole / np.sqrt(np.maximum(left, 0.01))
    # Where one row is nearly all of a column's variance, the subtraction leaves only rounding.
    for row, feature in np.argwhere(left < 0.01):
        scales[row, feature] = _scales(np.delete(x[:, feature], row)[:, None], ones[1:])[0]
    return scales


@lru_cache(maxsize=4)
def _tie_order(n: int) -> Indices:
    return np.argsort(stream(0, "neighbour ties").random(n), kind="stable")
