"""Which rows each fit learns from, and which it is scored on."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Indices
from biasvariance.diagnosis.problem import Problem

NESTED_FOLDS = 5
MOST_BALANCED = 2000  # Groups. More than this even out by themselves.


class Split(NamedTuple):
    """The blocks that a fit learns from, and those that it is scored on."""

    train: tuple[int, ...]
    test: tuple[int, ...]


class Folds(NamedTuple):
    """`blocks` gives each row's block. Each of the `outer` splits holds out one block.

    `choosers` maps a block to the (split, block) scores that may choose the model for it. None of
    them has seen that block, either in fitting or in scoring.
    """

    blocks: Indices
    outer: list[Split]
    choosers: dict[int, list[tuple[Split, int]]]

    def rows(self, blocks: tuple[int, ...]) -> Indices:
        return np.flatnonzero(np.isin(self.blocks, blocks))

    @property
    def nested(self) -> list[Split]:
        """Every split that the nested estimate needs."""
        inner = (split for scores in self.choosers.values() for split, _ in scores)
        return list(dict.fromkeys([*self.outer, *inner]))


def make_folds(problem: Problem, count: int, *, nested: bool = False) -> Folds:
    """There are fewer than `count` folds if there are too few rows, groups or times for them."""
    if problem.times is not None:
        return _forwards(time_blocks(problem.times, count + 1))
    count = min(count, problem.unit_count)

    def without(*held: int) -> Split:
        return Split(tuple(block for block in range(count) if block not in held), held)

    choosers: dict[int, list[tuple[Split, int]]] = {}
    # One fit without two blocks serves both: each chooses for the other.
    for a, b in combinations(range(count if nested else 0), 2):
        choosers.setdefault(a, []).append((without(a, b), b))
        choosers.setdefault(b, []).append((without(a, b), a))
    return Folds(_deal(problem, count), [without(block) for block in range(count)], choosers)


def time_blocks(times: Indices, count: int) -> Indices:
    """Runs of about equal length, in order. Rows of the same time stay together."""
    sizes = np.bincount(times)
    count = min(count, len(sizes))
    ends = np.cumsum(sizes, dtype=np.float64)
    starts = np.searchsorted(ends, np.arange(1, count) * ends[-1] / count, side="right")
    # A crowded time must not leave a block empty.
    spare = np.clip(starts - np.arange(1, count), 0, len(sizes) - count)
    starts = np.maximum.accumulate(spare) + np.arange(1, count)
    return np.searchsorted(starts, times, side="right")


def _forwards(blocks: Indices) -> Folds:
    outer = [Split(tuple(range(block)), (block,)) for block in range(1, int(blocks.max()) + 1)]
    choosers = {
        outer[index].test[0]: [(earlier, earlier.test[0]) for earlier in outer[:index]]
        for index in range(1, len(outer))
    }
    return Folds(blocks, outer, choosers)


def _deal(problem: Problem, count: int) -> Indices:
    """Share out the units so that the folds are alike in size and in their classes."""
    units, total = problem.units, problem.unit_count
    labels = problem.y.astype(np.intp) if problem.classes else np.zeros_like(units)
    sizes, folds = np.bincount(units), np.empty(total, dtype=np.intp)
    if problem.copies or total == len(units) or total > MOST_BALANCED:
        first = np.unique(units, return_index=True)[1]
        folds[np.lexsort((-sizes, labels[first]))] = np.arange(total) % count
        return folds[units]
    shares = np.zeros((total, max(problem.classes, 1)))
    np.add.at(shares, (units, labels), 1)
    shares /= shares.sum(axis=0)
    loads = np.zeros((count, shares.shape[1]))
    for unit in np.argsort(-sizes, kind="stable"):
        folds[unit] = np.lexsort((loads.sum(axis=1), (loads * shares[unit]).sum(axis=1)))[0]
        loads[folds[unit]] += shares[unit]
    return folds[units]
