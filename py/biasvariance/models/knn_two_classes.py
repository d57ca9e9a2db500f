"""Nearest neighbours for two classes, at every K, without counting any votes.

A class wins among 2j − 1 neighbours exactly when its own j-th nearest point is nearer than the
other class's. A tied vote drops its farthest neighbour, as in `knn`, so K = 2j agrees with 2j − 1.
Sorting each class's distances therefore settles every K with one comparison per pair of K.

The distances are first cut to 16 bits, which numpy sorts by radix, with no branches to mispredict.
Cutting keeps their order but can make two equal; the few points where that matters are redone.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from biasvariance.arrays import Flags, Floats
from biasvariance.models.neighbours import squared_distances

Reaches: TypeAlias = NDArray[np.uint16]

# Bits 40 to 55 of a float rise with its value from 2 to 2¹⁷, so squared distances are stretched
# and shifted into that range. The shift is irrational to keep round numbers off the cuts.
CUT, SHIFT, LARGEST = 40, np.pi, 2.0**16
NEVER = np.iinfo(np.uint16).max  # The reach of a class that has run out of points.


def decider(k: int) -> int:
    """The place, along the last axis of the answers below, that holds the vote of `k`."""
    return (k - 1) // 2


def queries(at: Floats) -> Floats:
    """Points to classify, (m, features), with the terms that make a distance one product."""
    return np.column_stack([at, (at * at).sum(axis=1), np.ones(len(at))])


class TwoClassNeighbours:
    """A training set, `x` of (n, features), to be asked `queries` within `radius` of 0."""

    def __init__(self, x: Floats, second: Flags, radius: float) -> None:
        self.deciders = (len(x) + 1) // 2
        stretch = LARGEST / (radius + np.sqrt((x * x).sum(axis=1).max())) ** 2
        self._columns = [x[~second].T, x[second].T]
        self._terms = [
            np.vstack([-2 * own, np.ones(own.shape[1]), (own * own).sum(axis=0) + SHIFT / stretch])
            * stretch
            for own in self._columns
        ]

    def says_second(self, at: Floats) -> Flags:
        """Whether the second class wins, (m, deciders)."""
        first, second = self.reaches(at)
        return first > second

    def reaches(self, at: Floats) -> tuple[Reaches, Reaches]:
        """How far each class must reach for its j-th point, (m, deciders), on a log scale.

        The class with the shorter reach wins. An exact draw goes to the first.
        """
        first, second = (self._rough(at, terms) for terms in self._terms)
        doubtful = np.flatnonzero(first == second) // self.deciders
        if doubtful.size:
            exact = [self._exact(at[doubtful, :-2], columns) for columns in self._columns]
            first[doubtful] += (first[doubtful] == second[doubtful]) & (exact[0] > exact[1])
        return first, second

    def _rough(self, at: Floats, terms: Floats) -> Reaches:
        count = terms.shape[1]
        keys = np.empty((len(at), max(count, self.deciders)), dtype=np.uint16)
        np.right_shift((at @ terms).view(np.uint64), CUT, out=keys[:, :count], casting="unsafe")
        keys[:, count:] = NEVER
        keys.sort(kind="stable")
        return keys[:, : self.deciders]

    def _exact(self, at: Floats, columns: Floats) -> Floats:
        distances = np.full((len(at), max(columns.shape[1], self.deciders)), np.inf)
        distances[:, : columns.shape[1]] = squared_distances(columns, at)
        distances.sort(kind="stable")
        return distances[:, : self.deciders]
