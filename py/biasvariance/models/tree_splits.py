"""The best split of every node on one level of many trees, found all at once.

Rows lie end to end, node after node, so one running sum scores every threshold of every node.
Only elementwise arithmetic and sums in a fixed order are used: all platforms choose alike.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from biasvariance.arrays import Floats, Indices

# Splits are tied if the shares of a node's impurity that they remove are this close. It is far
# above rounding error, so neither a change of units nor the rest of the batch can break a tie.
TIE = 1e-10
BLOCK_CELLS = 32_768  # Features are scored about this many cells at a time, to stay in the cache.

# One array per output. Gathering is most of the work, so counts ride along as the first one's
# imaginary part.
Residuals: TypeAlias = list[NDArray[Any]]


class Rows(NamedTuple):
    """The rows of all the trees: `x` is (features, rows) and `y` is (outputs, rows).

    `counts` is None where all are 1. `repeats` is whether a feature may have equal values.
    """

    x: Floats
    y: Floats
    counts: Floats | None
    repeats: bool

    def values(self, features: Indices, rows: Indices) -> Floats:
        cells: Indices = features * self.x.shape[1] + rows
        return self.x.ravel()[cells]


class Level:
    """The nodes at one depth. Each line of `order` lists their rows, `sizes` at a time.

    `mean` is (outputs, nodes), and `impurity` is each node's sum of squares about it.
    """

    def __init__(self, rows: Rows, order: Indices, sizes: Indices) -> None:
        self.rows, self.order, self.sizes = rows, order, sizes
        self.lasts: Indices = sizes.cumsum() - 1
        self.firsts: Indices = self.lasts - sizes + 1
        self.places: Indices = np.arange(order.shape[1])

        counts = self._counts = None if rows.counts is None else rows.counts[order[0]]
        self.weight: Floats = sizes.astype(np.float64) if counts is None else self._sum(counts)
        # Measured from one of its own responses, a pure node is exactly pure, whatever the offset.
        gaps = rows.y.take(order[0], axis=1, mode="clip")
        origin = gaps.take(self.firsts, axis=1)
        gaps -= origin.repeat(self.sizes, axis=1)
        shift = self._sum(gaps if counts is None else gaps * counts) / self.weight
        gaps -= shift.repeat(self.sizes, axis=1)
        self._residuals = gaps if counts is None else gaps * counts
        self.mean: Floats = origin + shift
        self.impurity: Floats = self._sum(gaps * self._residuals).sum(axis=0)

    def best_splits(self, min_leaf: float, drawn: Indices | None = None) -> "Splits":
        """Search every feature, or those in `drawn`, which is (features per split, nodes).

        A tie goes to the feature listed first, and then to the lowest threshold.
        """
        width = len(self.places)
        residuals = self._scaled_residuals()
        scores = np.empty((len(self.order if drawn is None else drawn), width))
        step = max(BLOCK_CELLS // width, 1)
        for first in range(0, len(scores), step):
            block = slice(first, first + step)
            if drawn is None:
                features, order = np.arange(len(scores))[block, None], self.order[block]
            else:
                features = drawn[block].repeat(self.sizes, axis=1)
                order = self.order.ravel()[features * width + self.places]
            self._score(residuals, features, order, min_leaf, scores[block])

        best = np.maximum.reduceat(scores, self.firsts, axis=1)
        top = best.max(axis=0)
        good_enough = top - TIE / (self.weight * self.weight)
        feature = (best >= good_enough).argmax(axis=0)
        cells = (feature * width).repeat(self.sizes) + self.places
        (good,) = (scores.ravel()[cells] >= good_enough.repeat(self.sizes)).nonzero()
        cuts = good.take(good.searchsorted(self.firsts))
        if drawn is not None:
            feature = drawn[feature, np.arange(len(feature))]
            cells = (feature * width).repeat(self.sizes) + self.places
        (nodes,) = ((top >= 0) & (self.impurity > 0)).nonzero()
        return Splits(nodes, feature.take(nodes), cuts.take(nodes), self.order.ravel()[cells])

    def _sum(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.firsts, axis=-1)

    def _scaled_residuals(self) -> Residuals:
        """By row. A node's add up to 0, so a running sum starts afresh at the next node.

        They are scaled alike in all nodes, so no node's rounding error can swamp another's.
        """
        size = np.sqrt(self.weight * self.impurity)
        scaled = self._residuals / np.where(size > 0, size, 1).repeat(self.sizes)
        counts, rows = self._counts, self.rows.y.shape[1]
        by_row: Residuals = [np.empty(rows) for _ in scaled]
        if counts is not None:
            by_row[0] = np.empty(rows, dtype=np.complex128)
        for output, values in zip(by_row, scaled, strict=True):
            output.real[self.order[0]] = values
        if counts is not None:
            by_row[0].imag[self.order[0]] = counts
        return by_row

    def _score(
        self, residuals: Residuals, features: Indices, order: Indices, min_leaf: float, out: Floats
    ) -> None:
        """Score a cut after each row: the share of impurity removed ÷ weight², or below 0."""
        if self.rows.counts is None:
            sums = residuals[0][order].cumsum(axis=1)
            left = (self.places - (self.firsts - 1.0).repeat(self.sizes))[None]
        else:
            pairs = residuals[0][order]
            pairs.imag[:, self.firsts[1:]] -= self.weight[:-1]
            pairs = pairs.cumsum(axis=1)
            sums, left = pairs.real, pairs.imag
        np.multiply(sums, sums, out=out)
        for output in residuals[1:]:
            sums = output[order].cumsum(axis=1)
            out += np.multiply(sums, sums, out=sums)

        left[:, self.lasts] = 0.5  # No cut falls there; this only avoids dividing by 0.
        right = self.weight.repeat(self.sizes) - left
        too_small = np.minimum(left, right) < min_leaf if min_leaf > 1 else None
        right *= left
        out /= right

        # No score reaches 1, so subtracting a flag rules a cut out.
        if too_small is not None:
            out -= too_small
        if self.rows.repeats:
            x = self.rows.values(features, order)
            out[:, :-1] -= x[:, :-1] == x[:, 1:]
        out[:, self.lasts] = -1


class Splits(NamedTuple):
    """`rows` has each node's rows in order of its best feature.

    Those `nodes` that can be split send them to the left up to and including the place in `cuts`.
    """

    nodes: Indices
    features: Indices
    cuts: Indices
    rows: Indices

    def thresholds(self, rows: Rows) -> Floats:
        """Midway across each gap, and a hair above, so that the midpoint goes left in any units."""
        low = rows.values(self.features, self.rows.take(self.cuts))
        high = rows.values(self.features, self.rows.take(self.cuts + 1))
        middle = low + (high - low) * (0.5 + 1e-9)
        middle += 1e-15 * np.abs(middle)
        return np.where(middle < high, middle, low)

    def children(self, level: Level, *, last: bool) -> Level:
        """All the left children, then all the right ones. Rows keep their order, so none is sorted.

        The `last` level is not searched, so it needs its rows in one order only.
        """
        cuts = np.full(len(level.sizes), -1, dtype=np.intp)
        cuts[self.nodes] = self.cuts
        cuts = cuts.repeat(level.sizes)
        # 0 for a row that goes left, 1 for right, and 2 for one whose node is a leaf.
        side = np.empty(level.rows.x.shape[1], dtype=np.int8)
        side[self.rows] = (level.places > cuts).view(np.int8) + (cuts < 0).view(np.int8)
        order = level.order[:1] if last else level.order
        sides = side[order].ravel()
        halves = [
            order.ravel()[np.flatnonzero(sides == which)].reshape(len(order), -1)
            for which in (0, 1)
        ]
        left_sizes = self.cuts + 1 - level.firsts.take(self.nodes)
        sizes = np.concatenate([left_sizes, level.lasts.take(self.nodes) - self.cuts])
        return Level(level.rows, np.concatenate(halves, axis=1), sizes)
