"""Features as numbers. Whatever is learnt for that is learnt from each set's training rows."""

from collections.abc import Callable, Sequence

import numpy as np

from biasvariance.arrays import Floats, Indices
from biasvariance.diagnosis.problem import Feature

MOST_LEVELS = 30
MOST_INDICATORS = 1000

Encoder = Callable[[Indices], Floats]


class Encoding:
    """A missing number becomes the mean. A category becomes one 0-1 column for each level, or for
    each of its commonest levels if it has many; two levels need only one column.
    """

    def __init__(self, features: Sequence[Feature]) -> None:
        self._features = features
        categories = sum(feature.levels > 0 for feature in features)
        self.most_levels = min(MOST_LEVELS, max(MOST_INDICATORS // max(categories, 1), 2))
        self.width = sum(map(self._width, features))
        self.incomplete = [f.name for f in features if np.isnan(f.values).any()]
        self.crowded = [f.name for f in features if f.levels > self.most_levels]

    @property
    def learns(self) -> bool:
        """Whether the numbers differ from set to set."""
        return bool(self.incomplete or self.crowded)

    def fit(self, rows: Indices, counts: Floats) -> Encoder:
        """`counts` is (rows, sets). The result maps rows, (m, sets or 1), to inputs for a model."""
        parts = [self._fit(feature, rows, counts) for feature in self._features]

        def encode(at: Indices) -> Floats:
            x = np.empty((len(at), self.width, counts.shape[1] if self.learns else at.shape[1]))
            start = 0
            for part in parts:
                block = part(at)
                x[:, start : start + block.shape[1]] = block
                start += block.shape[1]
            return x

        return encode

    def _width(self, feature: Feature) -> int:
        return 1 if feature.levels <= 2 else min(feature.levels, self.most_levels)

    def _fit(self, feature: Feature, rows: Indices, counts: Floats) -> Encoder:
        values = feature.values
        if feature.levels > 2:
            levels = np.arange(feature.levels)[:, None]
            if feature.levels > self.most_levels:
                met, codes = np.unique(values[rows], return_inverse=True)
                tallies = np.column_stack([np.bincount(codes, column) for column in counts.T])
                commonest = np.argsort(-tallies, axis=0, kind="stable")[: self.most_levels]
                levels = np.full((self.most_levels, counts.shape[1]), -1)
                levels[: len(commonest)] = met[commonest]
            return lambda at: (values[at][:, None] == levels).astype(np.float64)
        if feature.name not in self.incomplete:
            return lambda at: values[at][:, None]
        means = _means(values[rows], counts)
        return lambda at: np.where(np.isnan(values[at]), means, values[at])[:, None]


def _means(values: Floats, counts: Floats) -> Floats:
    """Measured from one of the set's own values, so that a constant's mean is exactly itself."""
    weights = counts * ~np.isnan(values)[:, None]
    values, totals = np.nan_to_num(values), weights.sum(axis=0)
    origins = np.where(totals > 0, values[weights.argmax(axis=0)], 0.0)
    shifts = ((values[:, None] - origins) * weights).sum(axis=0)
    means: Floats = origins + shifts / np.maximum(totals, 1)
    return means
