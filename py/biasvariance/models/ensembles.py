"""Bagging and random forests: averages of models, each fitted to its own bootstrap resample.

A forest averages its trees' responses, or their leaves' class shares. With `features` at least
the number of inputs it is plain bagging. Member k of a set depends only on the seed, k and the
set's place in the batch, so more trees or more depth extend the same forest.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from biasvariance.arrays import Floats, Indices
from biasvariance.models.training import ModelPath, Training
from biasvariance.models.tree_batch import Batch
from biasvariance.models.tree_growth import Trees, grow
from biasvariance.models.tree_splits import Level, Splits
from biasvariance.streams import stream

TREES = 50


def forest_path(
    training: Training,
    at: Floats,
    knobs: Floats,
    *,
    trees: int = TREES,
    features: int | None = None,
    min_leaf: float = 1,
    seed: int = 0,
) -> Floats:
    """A `ModelPath` along the trees' greatest depth.

    Each split chooses among `features` of the inputs that vary in its node. The default is a third
    of them for regression and their square root for classification, rounded up.
    """
    batch = Batch(training, at)
    rising = np.argsort(knobs, kind="stable")
    depths = np.floor(knobs)[rising]
    predictions = np.empty((len(knobs), len(at), batch.sets))
    for sets, owners in batch.chunks(trees):
        totals = np.zeros((len(knobs), batch.outputs, len(at), len(owners)))
        for grown, cells in _forests(batch, owners, trees, features, depths[-1], min_leaf, seed):
            for knob, nodes in zip(rising, grown.descend(batch.at, cells, depths), strict=True):
                totals[knob] += _by_set(grown, nodes, len(owners)).sum(axis=-1)
        for knob, total in enumerate(totals):
            predictions[knob, :, sets] = _decided(batch, total / trees, owners)
    return predictions


def ensemble_size_path(
    training: Training,
    at: Floats,
    knobs: Floats,
    *,
    depth: float = np.inf,
    features: int | None = None,
    min_leaf: float = 1,
    seed: int = 0,
) -> Floats:
    """A `ModelPath` along the number of trees in a forest."""
    batch = Batch(training, at)
    sizes = np.asarray(knobs).astype(np.intp)
    trees = int(sizes.max())
    predictions = np.empty((len(knobs), len(at), batch.sets))
    for sets, owners in batch.chunks(trees):
        total, done = np.zeros((batch.outputs, len(at), len(owners))), 0
        for grown, cells in _forests(batch, owners, trees, features, depth, min_leaf, seed):
            (leaves,) = grown.descend(batch.at, cells, [np.inf])
            members = _by_set(grown, leaves, len(owners))
            members[..., 0] += total
            totals = members.cumsum(axis=-1)
            for knob in ((done < sizes) & (sizes <= done + totals.shape[-1])).nonzero()[0]:
                mean = totals[..., sizes[knob] - done - 1] / sizes[knob]
                predictions[knob, :, sets] = _decided(batch, mean, owners)
            total, done = totals[..., -1], done + totals.shape[-1]
    return predictions


def bagging_path(
    training: Training, at: Floats, knobs: Floats, *, path: ModelPath, knob: float, seed: int = 0
) -> Floats:
    """A `ModelPath` along the number of resamples, for any regression `path` at one `knob`.

    The resamples are those that a forest with this seed uses.
    """
    sizes = np.asarray(knobs).astype(np.intp)
    members, sets = int(sizes.max()), max(training.sets, at.shape[-1])
    weights = np.broadcast_to(training.weights, (len(training.y), sets))
    drawn = [Resampler(weights[:, place], seed, place).draw(members)[0] for place in range(sets)]
    x, y, at = (
        part if part.shape[-1] == 1 else part.repeat(members, axis=-1)
        for part in (training.x, training.y, at)
    )
    counts = np.ascontiguousarray(np.concatenate(drawn).T)
    fits = path(Training(x, y, counts), at, np.array([knob])).reshape(len(at), sets, members)
    means: Floats = np.moveaxis(fits.cumsum(axis=-1), -1, 0)[sizes - 1] / sizes[:, None, None]
    return means


class Resampler:
    """Bootstrap resamples of one training set, whose rows are there `counts` times each."""

    def __init__(self, counts: Floats, seed: int, place: int) -> None:
        self._n = len(counts)
        self._pool = np.arange(self._n).repeat(counts.astype(np.intp))
        self._chance = stream(seed, "ensemble resamples", place)

    def draw(self, members: int) -> tuple[Floats, Floats]:
        """The next resamples' counts, (members, n), and a spare random number for each."""
        shares = self._chance.random((members, len(self._pool) + 1))
        rows = self._pool.take((shares[:, 1:] * len(self._pool)).astype(np.intp))
        rows += self._n * np.arange(members)[:, None]
        counts = np.bincount(rows.ravel(), minlength=members * self._n)
        return counts.reshape(members, self._n).astype(np.float64), shares[:, 0]


def _forests(
    batch: Batch,
    owners: Indices,
    trees: int,
    features: int | None,
    depth: float,
    min_leaf: float,
    seed: int,
) -> Iterator[tuple[Trees, Indices]]:
    """Grow these sets' forests a few trees at a time. Yield them with their `first_cells`."""
    if features is None:
        features = math.ceil(math.sqrt(batch.features) if batch.classes else batch.features / 3)
    resamplers = [
        Resampler(counts, seed, place)
        for counts, place in zip(batch.counts(owners), owners.tolist(), strict=True)
    ]
    for first in range(0, trees, batch.trees_per_chunk):
        members = min(batch.trees_per_chunk, trees - first)
        drawn = zip(*(resampler.draw(members) for resampler in resamplers), strict=True)
        counts, spares = (np.concatenate(part) for part in drawn)
        draws = _RandomFeatures(spares, features) if features < batch.features else None
        each = owners.repeat(members)
        yield grow(batch.roots(each, counts), depth, min_leaf, draws), batch.first_cells(each)


def _by_set(trees: Trees, nodes: Indices, sets: int) -> Floats:
    """These nodes' means, as (outputs, m, sets, members)."""
    by_set = nodes.reshape(len(nodes), sets, nodes.shape[1] // sets)
    return trees.mean.take(by_set, axis=1, mode="clip")


def _decided(batch: Batch, means: Floats, owners: Indices) -> Floats:
    return batch.vote(means, owners) if batch.classes else means[0]


class _RandomFeatures:
    """Each node has a key, hashed from its parent's, so its draw ignores the rest of the batch."""

    def __init__(self, shares: Floats, features: int) -> None:
        self._keys = shares.view(np.uint64)
        self._features = features

    def draw(self, level: Level) -> Indices:
        features = np.arange(len(level.order))[:, None]
        lots: NDArray[np.uint64] = _hashed(self._keys, features + 2) >> np.uint64(1)
        if level.rows.repeats:
            lowest = level.rows.values(features, level.order.take(level.firsts, axis=1))
            highest = level.rows.values(features, level.order.take(level.lasts, axis=1))
            lots[lowest == highest] = 2**63
        if self._features == 1:
            lowest_lot: Indices = lots.argmin(axis=0, keepdims=True)
            return lowest_lot
        return lots.argsort(axis=0, kind="stable")[: self._features]

    def follow(self, splits: Splits) -> None:
        self._keys = _hashed(self._keys.take(splits.nodes), np.arange(2)[:, None]).ravel()


def _hashed(keys: NDArray[np.uint64], places: Indices) -> NDArray[np.uint64]:
    """The outputs at `places` of SplitMix64 generators seeded with `keys`."""
    mixed: NDArray[np.uint64] = keys + (places + 1).astype(np.uint64) * np.uint64(
        0x9E3779B97F4A7C15
    )
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    mixed ^= mixed >> np.uint64(31)
    return mixed
