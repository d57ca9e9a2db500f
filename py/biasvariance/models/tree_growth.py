"""Grows many trees together, a level at a time, and follows inputs down them."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

import numpy as np

from biasvariance.arrays import Floats, Indices
from biasvariance.models.tree_splits import Level, Splits

TIDY_EVERY = 4  # Levels between setting aside the inputs that have reached a leaf.


class FeatureDraws(Protocol):
    """Limits each node to some of the features."""

    def draw(self, level: Level) -> Indices: ...
    def follow(self, splits: Splits) -> None: ...


class Trees(NamedTuple):
    """Nodes, numbered level by level from the roots. Level d is `starts[d]` to `starts[d + 1]`.

    A level holds its left children and then their siblings, in the same order. A leaf is its own
    `left` child, and has an infinite threshold. `mean` is (outputs, nodes).
    """

    starts: list[int]
    root: Indices
    left: Indices
    feature: Indices
    threshold: Floats
    mean: Floats
    impurity: Floats

    @property
    def depth(self) -> int:
        return len(self.starts) - 2

    def pairs(self, depth: int) -> int:
        """How many nodes split at this depth, and so how far apart their children lie."""
        return (self.starts[depth + 2] - self.starts[depth + 1]) // 2

    def descend(
        self, at: Floats, first_cells: Indices, depths: Iterable[float]
    ) -> Iterator[Indices]:
        """Yield the node that each input has reached at each of the rising `depths`.

        `first_cells`, (m, trees), says where in the flattened `at` each input's features start.
        """
        reached = np.tile(np.arange(self.starts[1]), len(first_cells))
        nodes, cells, depth = reached, first_cells.ravel(), 0
        inputs, several = at.ravel(), self.feature.any()  # Splits on feature 0 need no offset.
        moving: Indices | None = None
        for wanted in depths:
            while depth < min(wanted, self.depth):
                thresholds = self.threshold[nodes]
                if depth % TIDY_EVERY == 0 and (inner := thresholds < np.inf).mean() < 0.6:
                    reached = _merged(reached, moving, nodes)
                    (kept,) = inner.nonzero()
                    moving = kept if moving is None else moving[kept]
                    nodes, cells, thresholds = nodes[kept], cells[kept], thresholds[kept]
                rightwards = inputs[cells + self.feature[nodes] if several else cells] > thresholds
                nodes = self.left[nodes]
                nodes += rightwards * np.intp(self.pairs(depth))
                depth += 1
            reached = _merged(reached, moving, nodes)
            yield reached.reshape(first_cells.shape)

    def pruned(self, alphas: Floats) -> Iterator[Indices]:
        """For each α, map every node to itself or to the ancestor that replaces it as a leaf.

        The pruned tree is the smallest that minimises impurity + α × root's impurity × leaves.
        """
        families = []
        for depth, (start, stop) in enumerate(itertools.pairwise(self.starts[:-1])):
            parents = start + (self.threshold[start:stop] < np.inf).nonzero()[0]
            middle = stop + self.pairs(depth)
            left, right = slice(stop, middle), slice(middle, self.starts[depth + 2])
            families.append((parents, left, right))
        whole = self.impurity.take(self.root)
        for alpha in alphas:
            as_leaf = self.impurity + alpha * whole
            cost = as_leaf.copy()
            for parents, left, right in reversed(families):
                cost[parents] = np.minimum(as_leaf.take(parents), cost[left] + cost[right])
            # A split must pay for itself by more than rounding error. At α = 0 all of them stay.
            cut = (cost >= as_leaf * (1 - 1e-12)) & (alpha > 0)
            stand_in = np.arange(len(self.left))
            for parents, left, right in families:
                above = stand_in.take(parents)
                gone = cut.take(above)
                np.copyto(stand_in[left], above, where=gone)
                np.copyto(stand_in[right], above, where=gone)
            yield stand_in


def _merged(reached: Indices, moving: Indices | None, nodes: Indices) -> Indices:
    if moving is None:
        return nodes
    merged = reached.copy()
    merged[moving] = nodes
    return merged


def grow(
    level: Level, max_depth: float, min_leaf: float = 1, draws: FeatureDraws | None = None
) -> Trees:
    """Split from the roots in `level` until each node is pure, too deep or too small."""
    starts, means, impurities = [0], [], []
    decisions = []
    for depth in itertools.count():
        start = starts[-1]
        starts.append(start + len(level.sizes))
        means.append(level.mean)
        impurities.append(level.impurity)
        if depth + 1 > max_depth or not level.impurity.any():
            break
        splits = level.best_splits(min_leaf, draws.draw(level) if draws else None)
        if not len(splits.nodes):
            break
        thresholds = splits.thresholds(level.rows)
        decisions.append((start + splits.nodes, starts[-1], splits.features, thresholds))
        if draws:
            draws.follow(splits)
        level = splits.children(level, last=depth + 2 > max_depth)

    left, root = np.arange(starts[-1]), np.arange(starts[-1])
    feature = np.zeros_like(left)
    threshold = np.full(len(left), np.inf)
    for parents, first_child, features, thresholds in decisions:
        left[parents] = np.arange(first_child, first_child + len(parents))
        feature[parents], threshold[parents] = features, thresholds
        root[first_child : first_child + 2 * len(parents)].reshape(2, -1)[:] = root.take(parents)
    mean, impurity = np.hstack(means), np.concatenate(impurities)
    return Trees(starts, root, left, feature, threshold, mean, impurity)
