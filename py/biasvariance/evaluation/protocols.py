"""Five ways to choose a polynomial's degree and report its error, applied to the same draws.

Each ends with the chosen degree fitted to the whole training set, so all are judged alike.
"""

from collections.abc import Generator, Iterator, Sequence
from itertools import combinations_with_replacement, pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from biasvariance.arrays import Flags, Floats, Indices
from biasvariance.evaluation.polynomial_grid import PolynomialGrid
from biasvariance.evaluation.resampling import losses
from biasvariance.populations.curves import Sample

PROTOCOLS = {
    "train": "Choose by training error",
    "test": "Choose and report on the test set",
    "validation": "Train, validation and test",
    "kfold": "k-fold cross-validation",
    "nested": "Nested cross-validation",
}
VALIDATION_SHARE = 3  # One training point in this many.
POINTS_AT_ONCE = 16_000

Pause = TypeVar("Pause")


class Plan(NamedTuple):
    """Degrees run from 0 to `top`. The test sets are the first `sizes` points, in rising order."""

    top: int
    sizes: Sequence[int]
    folds: int


class Scores(NamedTuple):
    """Mean squared errors, (degrees, sets), except that `test` is (test sizes, degrees, sets).

    `nested[d]` scores a procedure: choosing among degrees 0 to d by cross-validation.
    `distance` is from the true curve, so no protocol may see it.
    """

    train: Floats
    test: Floats
    validation: Floats
    kfold: Floats
    nested: Floats
    distance: Floats

    def outcomes(self, size: int) -> tuple[Indices, Floats]:
        """The degree chosen and the error reported, each (protocols, highest candidate, sets).

        `size` is an index along the test sizes.
        """
        test = self.test[size]
        chosen = [leaders(by) for by in (self.train, test, self.validation, self.kfold)]
        reported = map(pick, (self.train, test, test, self.kfold), chosen)
        return np.stack([*chosen, chosen[-1]]), np.stack([*reported, self.nested])


def leaders(errors: Floats) -> Indices:
    """Row d is the best of rows 0 to d, for each set. A tie goes to the earliest."""
    chosen = np.zeros(errors.shape, dtype=np.intp)
    least = errors[0]
    for row in range(1, len(errors)):
        chosen[row] = np.where(errors[row] < least, row, chosen[row - 1])
        least = np.minimum(least, errors[row])
    return chosen


def pick(errors: Floats, chosen: Indices) -> Floats:
    """From `errors`, (degrees, sets), each set's entry at the degrees `chosen`, (…, sets)."""
    sets = errors.shape[1]
    picked: Floats = errors.take(chosen * sets + np.arange(sets, dtype=np.intp))
    return picked


def score(
    grid: PolynomialGrid, train: Sample, test: Sample, plan: Plan, pause: Pause
) -> Generator[Pause, None, Scores]:
    """Score every degree under every protocol, yielding `pause` now and then."""
    top, sizes, folds = plan
    n, sets = train.x.shape
    fits = grid.fit(train, top)
    distance = np.stack([grid.distance(fit) for fit in grid.coordinates(fits)])
    test_sums = np.empty((len(sizes), top + 1, sets))
    for index, (start, end) in enumerate(pairwise([0, *sizes])):
        yield pause
        predictions = fits.predict(grid.centred(test.x[start:end]))
        test_sums[index] = losses(predictions, test.y[start:end]).sum(axis=1)
    test_mse = np.cumsum(test_sums, axis=0) / np.reshape(sizes, (-1, 1, 1))

    # The points are drawn independently, so they need no shuffling.
    fold, validating = np.arange(n) % folds, np.arange(n) % VALIDATION_SHARE == 0
    # The inner folds are the other outer folds, so a fit that leaves out two folds serves both.
    pairs = list(combinations_with_replacement(range(folds), 2))
    splits = [(fold == one) | (fold == other) for one, other in pairs] + [validating]
    inner, outer = np.zeros((2, folds, top + 1, sets))
    for index, loss in _held_out_losses(grid, train, top, splits):
        yield pause
        if index == len(pairs):
            validation = loss.mean(axis=1)
            continue
        one, other = pairs[index]
        if one == other:
            outer[one] = loss.sum(axis=1)
        else:
            inner[one] += loss[:, fold[splits[index]] == other].sum(axis=1)
            inner[other] += loss[:, fold[splits[index]] == one].sum(axis=1)
    nested = np.sum(list(map(pick, outer, map(leaders, inner))), axis=0)
    return Scores(fits.rss / n, test_mse, validation, outer.sum(axis=0) / n, nested / n, distance)


def _held_out_losses(
    grid: PolynomialGrid, sample: Sample, top: int, splits: Sequence[Flags]
) -> Iterator[tuple[int, Floats]]:
    """Yield each split's index, and the losses, (degrees, points, sets), at the points it flags.

    Splits of one size are fitted side by side, as though they were further sets.
    """
    together = max(POINTS_AT_ONCE // sample.x.size, 1)
    for size in sorted({int(split.sum()) for split in splits}):
        alike = [index for index, split in enumerate(splits) if split.sum() == size]
        for start in range(0, len(alike), together):
            batch = alike[start : start + together]
            order = np.argsort([splits[index] for index in batch], axis=1, kind="stable").T
            x, y = (part[order].reshape(len(order), -1) for part in sample)
            fits = grid.fit(Sample(x[:-size], y[:-size]), top)
            loss = losses(fits.predict(grid.centred(x[-size:])), y[-size:])
            yield from zip(batch, np.split(loss, len(batch), axis=2), strict=True)
