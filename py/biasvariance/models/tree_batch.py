"""Training sets made ready for trees: sorted once, then handed out a few trees at a time."""

from collections.abc import Iterator
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from biasvariance.arrays import Floats, Indices
from biasvariance.models.training import Training
from biasvariance.models.tree_splits import Level, Rows

T = TypeVar("T", bound=np.generic)

CHUNK_CELLS = 120_000  # Enough to make each call to numpy worth its while, in a few megabytes.
VOTE_TIE = 1e-12


class Batch:
    """`owners`, wherever it appears, names the training set of each tree in a chunk."""

    def __init__(self, training: Training, at: Floats) -> None:
        self.classes = training.classes
        self._y = np.ascontiguousarray(training.y.T, dtype=np.float64)
        self._counts = np.ascontiguousarray(training.weights.T, dtype=np.float64)
        self.sets = max(training.sets, at.shape[-1])
        self.inputs = len(at)
        varies = (training.x != training.x[:1]).any(axis=(0, 2))
        columns = varies.nonzero()[0] if varies.any() else np.zeros(1, dtype=np.intp)
        self.features = len(columns)
        self._x = training.x.transpose(1, 2, 0).take(columns, axis=0).astype(np.float64, copy=False)
        self._order = self._x.argsort(axis=-1, kind="stable")
        ordered = np.take_along_axis(self._x, self._order, axis=-1)
        self._repeats = bool((ordered[..., 1:] == ordered[..., :-1]).any())
        self.at: Floats = at.transpose(2, 0, 1).take(columns, axis=2)
        # Of two classes, one's share says it all.
        self.outputs = training.classes if training.classes > 2 else 1
        cells = len(training.x) * max(self.features, self.outputs, 2)
        self.trees_per_chunk = max(CHUNK_CELLS // max(cells, len(at) * self.outputs // 2), 1)

    def chunks(self, trees_per_set: int = 1) -> Iterator[tuple[slice, Indices]]:
        """Yield a few sets at a time, as a slice and as their numbers."""
        step = max(self.trees_per_chunk // trees_per_set, 1)
        for first in range(0, self.sets, step):
            yield slice(first, first + step), np.arange(first, min(first + step, self.sets))

    def counts(self, owners: Indices) -> Floats:
        """How often each row is in each of these sets, as (trees, n)."""
        return _owned(self._counts, owners)

    def roots(self, owners: Indices, counts: Floats) -> Level:
        """The first level of one tree for each line of `counts`."""
        trees, n = counts.shape
        y = _owned(self._y, owners).reshape(1, -1)
        if self.classes:
            codes = np.arange(self.outputs)[:, None] if self.outputs > 1 else 1
            y = (y == codes).astype(np.float64)
        order = _owned(self._order, owners, axis=1)
        order += n * np.arange(trees)[:, None]
        present = counts > 0
        if not present.all():
            order = order.ravel()[np.flatnonzero(present.ravel()[order])]
        x = _owned(self._x, owners, axis=1).reshape(self.features, -1)
        rows = Rows(x, y, counts.ravel() if counts.max() > 1 else None, self._repeats)
        return Level(rows, order.reshape(self.features, -1), present.sum(axis=1, dtype=np.intp))

    def first_cells(self, owners: Indices) -> Indices:
        """Where each tree finds each input in the flattened `at`, as (m, trees)."""
        sets = _owned(np.arange(len(self.at)), owners)
        return (sets * self.inputs + np.arange(self.inputs)[:, None]) * self.features

    def vote(self, shares: Floats, owners: Indices) -> Floats:
        """The commonest class, given `shares` of shape (outputs, ..., len(owners)).

        A tied vote goes to the class met first in the training set, so names do not matter.
        """
        handicap = _owned(self._handicaps, owners, axis=1)
        if self.outputs == 1:
            second: Floats = (shares[0] > 0.5 + handicap[-1] - handicap[0]).astype(np.float64)
            return second
        codes: Floats = (np.moveaxis(shares, 0, -1) - handicap.T).argmax(axis=-1).astype(np.float64)
        return codes

    @cached_property
    def _handicaps(self) -> Floats:
        present = self._counts > 0
        met = np.array([((self._y == k) & present).argmax(axis=1) for k in range(self.classes)])
        return VOTE_TIE * met.argsort(axis=0, kind="stable").argsort(axis=0).astype(np.float64)


def _owned(array: NDArray[T], owners: Indices, axis: int = 0) -> NDArray[T]:
    """Each tree's part of an array whose `axis` runs over the sets, or is shared by them."""
    return array.take(owners, axis=axis, mode="clip")
