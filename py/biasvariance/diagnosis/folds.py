"""Which rows each fit learns from, and which it is scored on."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Indices
from biasvariance.diagnosis.problem import Problem
from biasvariance.evaluation.resampling import assign_folds

NESTED_FOLDS = 5
MOST_SCORED = 20_000
MOST_BALANCED = 2000  # Groups. More than this even out by themselves.


class Split(NamedTuple):
    """The blocks that a fit learns from, and those that it is scored on."""

    train: tuple[int, ...]
    test: tuple[int, ...]


class Folds(NamedTuple):
    """`blocks` gives each row's block. Each of the `outer` splits holds out one block.

    `samples` has the rows of each block that are scored: all of them, unless the table is large.

    `choosers` maps a block to the (split, block) scores that may choose the model for it. None of
    them has seen that block, either in fitting or in scoring.
    """

    blocks: Indices
    samples: list[Indices]
    outer: list[Split]
    choosers: dict[int, list[tuple[Split, int]]]

    def rows(self, blocks: tuple[int, ...]) -> Indices:
        return np.flatnonzero(np.isin(self.blocks, blocks))

    def scored(self, blocks: tuple[int, ...]) -> Indices:
        return np.concatenate([self.samples[block] for block in blocks])

    @property
    def nested(self) -> list[Split]:
        """Every split that the nested estimate needs."""
        inner = (split for scores in self.choosers.values() for split, _ in scores)
        return list(dict.fromkeys([*self.outer, *inner]))


def make_folds(problem: Problem, count: int, *, nested: bool = False) -> Folds:
    """There are fewer than `count` folds if there are too few rows, groups or times for them."""
    if problem.times is not None:
        return _forwards(problem, time_blocks(problem.times, count + 1))
    count = min(count, problem.unit_count)

    def without(*held: int) -> Split:
        return Split(tuple(block for block in range(count) if block not in held), held)

    choosers: dict[int, list[tuple[Split, int]]] = {}
    # One fit without two blocks serves both: each chooses for the other.
    for a, b in combinations(range(count if nested else 0), 2):
        choosers.setdefault(a, []).append((without(a, b), b))
        choosers.setdefault(b, []).append((without(a, b), a))
    blocks = _deal(problem, count)
    return Folds(blocks, _samples(problem, blocks), [without(b) for b in range(count)], choosers)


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


def _samples(problem: Problem, blocks: Indices) -> list[Indices]:
    share = min(MOST_SCORED / len(blocks), 1)
    members = (np.flatnonzero(blocks == block) for block in range(int(blocks.max()) + 1))
    return [problem.thinned(rows, math.ceil(share * len(rows))) for rows in members]


def _forwards(problem: Problem, blocks: Indices) -> Folds:
    outer = [Split(tuple(range(block)), (block,)) for block in range(1, int(blocks.max()) + 1)]
    choosers = {
        outer[index].test[0]: [(earlier, earlier.test[0]) for earlier in outer[:index]]
        for index in range(1, len(outer))
    }
    return Folds(blocks, _samples(problem, blocks), outer, choosers)


def _deal(problem: Problem, count: int) -> Indices:
    """Share out the units so that the folds are alike in size and in their classes."""
    units, total = problem.units, problem.unit_count
    if problem.copies or total == len(units) or total > MOST_BALANCED:
        strata = problem.y if problem.classes else None
        return assign_folds(len(units), count, problem.seed, strata=strata, groups=units)
    labels = problem.y.astype(np.intp) if problem.classes else np.zeros_like(units)
    sizes, folds = np.bincount(units), np.empty(total, dtype=np.intp)
    shares = np.zeros((total, max(problem.classes, 1)))
    np.add.at(shares, (units, labels), 1)
    shares /= shares.sum(axis=0)
    loads = np.zeros((count, shares.shape[1]))
    for unit in np.argsort(-sizes, kind="stable"):
        folds[unit] = np.lexsort((loads.sum(axis=1), (loads * shares[unit]).sum(axis=1)))[0]
        loads[folds[unit]] += shares[unit]
    return folds[units]
