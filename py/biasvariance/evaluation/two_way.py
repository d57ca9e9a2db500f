"""Splits variance between two crossed causes, such as the training set and the initial weights."""

from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats


class TwoWay(NamedTuple):
    """Unbiased estimates, so one that is truly near zero may come out below it.

    `rows` and `columns` are the variances of the two causes' own effects, and `both` that of their
    interaction. `mean_variance` is the variance of the estimate `mean`.
    """

    mean: Floats
    rows: Floats
    columns: Floats
    both: Floats
    mean_variance: Floats

    @property
    def mean_error(self) -> Floats:
        """The standard error of `mean`."""
        return np.sqrt(np.maximum(self.mean_variance, 0))


def two_way(values: Floats) -> TwoWay:
    """The random-effects analysis of (rows, columns, ...), with one value in each cell."""
    rows, columns = values.shape[:2]
    row_means, column_means = values.mean(axis=1), values.mean(axis=0)
    mean = column_means.mean(axis=0)
    row_effects, column_effects = row_means - mean, column_means - mean
    left_over = values - column_means
    left_over -= row_effects[:, None]
    left_over *= left_over
    both = left_over.sum(axis=0).sum(axis=0) / ((rows - 1) * (columns - 1))
    by_row = (row_effects * row_effects).sum(axis=0) / (rows - 1) - both / columns
    by_column = (column_effects * column_effects).sum(axis=0) / (columns - 1) - both / rows
    mean_variance = by_row / rows + by_column / columns + both / (rows * columns)
    return TwoWay(mean, by_row, by_column, both, mean_variance)
