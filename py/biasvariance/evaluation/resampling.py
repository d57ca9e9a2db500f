"""What one data set can say about a model: folds and bootstrap resamples, both as `counts`.

Without the true function, bias² cannot be told from noise, so the bootstrap reports their sum.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats, Indices
from biasvariance.evaluation.jackknife import BatchSums, Estimate
from biasvariance.experiment.lab import Progress
from biasvariance.models.training import ModelPath, Training
from biasvariance.streams import stream

BLOCK_WORK = 1_000_000  # Predictions made between pauses, unless the caller knows better.
BATCHES = 10  # Each holds sums for every knob and row, so there are fewer than usual.


def assign_folds(
    n: int, folds: int, seed: int, *, strata: Floats | None = None, groups: Indices | None = None
) -> Indices:
    """Deal `n` shuffled rows into folds, and return each row's fold.

    Each stratum is spread evenly. Rows with the same code in `groups` stay together, in the
    stratum of the first of them.
    """
    _, first, unit = np.unique(
        np.arange(n) if groups is None else groups, return_index=True, return_inverse=True
    )
    order = np.argsort(stream(seed, "folds").random(len(first)), kind="stable")
    if strata is not None:
        order = order[np.argsort(strata[first][order], kind="stable")]
    fold = np.empty(len(first), dtype=np.intp)
    fold[order] = np.arange(len(first)) % folds
    return fold[unit]


def fold_counts(fold: Indices) -> Floats:
    """One training set per fold, (n, folds), holding every row outside that fold."""
    counts: Floats = (fold[:, None] != np.arange(fold.max() + 1)).astype(np.float64)
    return counts


def losses(predictions: Floats, y: Floats, classes: int = 0) -> Floats:
    """Squared errors, or for classes 1 where the prediction is wrong."""
    if classes:
        wrong: Floats = (predictions != y).astype(np.float64)
        return wrong
    gaps = predictions - y
    gaps *= gaps
    return gaps


def cross_validate(
    path: ModelPath, data: Training, knobs: Floats, fold: Indices, size: int | None = None
) -> tuple[Floats, Floats]:
    """Return each fold's training error and its validation error, both (knobs, folds).

    With `size`, a fit learns from only that many of the rows outside its fold: the first ones.
    """
    outside = fold_counts(fold)
    counts = outside if size is None else outside * (outside.cumsum(axis=0) <= size)
    loss = losses(path(data._replace(counts=counts), data.x, knobs), data.y, data.classes)
    train, validation = ((loss * w).sum(axis=1) / w.sum(axis=0) for w in (counts, 1 - outside))
    return train, validation


def bootstrap_counts(
    n: int, rounds: int, block: int, random: np.random.Generator, groups: Indices | None = None
) -> Iterator[Floats]:
    """Yield how often each row is drawn, (n, size), for at most `block` rounds at a time.

    Rows with the same code in `groups` are drawn together. The draws do not depend on `block`.
    """
    unit = None if groups is None else np.unique(groups, return_inverse=True)[1]
    units = n if unit is None else int(unit.max()) + 1
    for first in range(0, rounds, block):
        size = min(block, rounds - first)
        drawn = (random.random((size, units)) * units).astype(np.intp)
        cells = drawn * size + np.arange(size, dtype=np.intp)[:, None]
        counts = np.bincount(cells.ravel(), minlength=units * size).reshape(units, size)
        yield (counts if unit is None else counts[unit]).astype(np.float64)


class Bootstrap(NamedTuple):
    """Each figure runs along the knob, and is averaged over the rows that were scored.

    Under squared loss, `bias2_plus_noise` is the error of the mean prediction, `variance` is the
    spread about it, and the two add up to `loss`. For classes they are the error rate of the most
    frequent prediction (the lowest code, if tied) and the rate of disagreeing with it. Those do
    not add up: `loss` − `bias2_plus_noise` is the net effect of variance, and can be negative.
    """

    loss: Estimate
    bias2_plus_noise: Estimate
    variance: Estimate
    rounds: int


class Bootstrapper:
    """Gathers a `Bootstrap` from predictions of the responses `y`, (m, 1), a block at a time."""

    def __init__(self, y: Floats, rounds: int, classes: int = 0) -> None:
        self.done = 0
        self._y, self._classes = y, classes
        self._times = BatchSums(rounds, BATCHES)
        # Votes for each class, or else errors and their squares.
        self._sums = [BatchSums(rounds, BATCHES) for _ in range(classes or 2)]

    def add(self, predictions: Floats, counts: Floats | None = None) -> None:
        """`predictions` is (knobs, m, size). A row is not scored where its count is above 0."""
        unseen = np.ones(predictions.shape[1:], dtype=np.bool_) if counts is None else counts == 0
        scored = unseen.astype(np.float64)
        self._times.add(scored)
        if self._classes:
            for code, votes in enumerate(self._sums):
                votes.add((predictions == code) * scored)
        else:
            gaps = predictions - self._y
            if counts is not None:
                gaps *= scored
            self._sums[0].add(gaps)
            self._sums[1].add(np.multiply(gaps, gaps, out=gaps))
        self.done += predictions.shape[-1]

    def estimate(self) -> Bootstrap:
        times = self._times.versions()[:, None]
        each_time = 1 / np.maximum(times, 1)
        rows = (times > 0).sum(axis=-1)
        each_row = 1 / np.where(rows > 0, rows, np.nan)

        def average(by_row: Floats) -> Floats:
            mean: Floats = by_row.sum(axis=-1) * each_row
            return mean

        if self._classes:
            right, most, main_wrong = self._count_votes()
            loss, variance = (average((times - votes) * each_time) for votes in (right, most))
            main_loss = average(main_wrong)
        else:
            main_loss = average(np.square(self._sums[0].versions() * each_time))
            loss = average(self._sums[1].versions() * each_time)
            variance = np.maximum(loss - main_loss, 0)
        return Bootstrap(Estimate(loss), Estimate(main_loss), Estimate(variance), self.done)

    def _count_votes(self) -> tuple[Floats, Floats, Floats]:
        """Votes for the right class, votes for the leading one, and 1 where that one is wrong."""
        right = most = main_wrong = np.zeros(())
        for code, sums in enumerate(self._sums):
            votes, is_right = sums.versions(), self._y[:, 0] == code
            right = np.where(is_right, votes, right)
            main_wrong = np.where(votes > most, ~is_right, main_wrong)
            most = np.maximum(votes, most)
        return right, most, main_wrong


def bootstrap(
    path: ModelPath,
    data: Training,
    knobs: Floats,
    *,
    rounds: int,
    seed: int,
    held_out: Training | None = None,
    scored: Indices | None = None,
    groups: Indices | None = None,
    block: int | None = None,
) -> Iterator[Progress[Bootstrap]]:
    """Refit to resamples of the one set in `data`, and pause after each `block` of them.

    Fits are scored on `held_out`, or else each on the rows that its resample missed. Memory grows
    with knobs × rows scored; `scored` narrows the latter to some rows of `data`.
    """
    rows = slice(None) if scored is None else scored
    at, y = (data.x[rows], data.y[rows]) if held_out is None else (held_out.x, held_out.y)
    bootstrapper = Bootstrapper(y, rounds, data.classes)
    block = block or max(BLOCK_WORK // max(len(at) * len(knobs), len(data.x)), 1)
    for counts in bootstrap_counts(len(data.x), rounds, block, stream(seed, "bootstrap"), groups):
        predictions = path(data._replace(counts=counts), at, knobs)
        bootstrapper.add(predictions, counts[rows] if held_out is None else None)
        yield Progress(bootstrapper.done / rounds, bootstrapper.estimate)
