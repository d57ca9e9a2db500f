"""How sure a mean over held-out rows is."""

import math
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats, Indices
from biasvariance.diagnosis.copies import codes
from biasvariance.diagnosis.folds import time_blocks
from biasvariance.diagnosis.problem import Problem

TIME_RUNS = 20
# In standard errors. Folds share training rows, so errors worked out from rows run a little small.
SURE = 2.5


class Interval(NamedTuple):
    """The truth is taken to lie within `reach` standard errors of `mean`."""

    mean: float
    error: float
    reach: float

    def at_least(self, error: float) -> "Interval":
        return self._replace(error=max(self.error, float(error)))

    @property
    def low(self) -> float:
        return self.mean - self.reach * self.error

    @property
    def high(self) -> float:
        return self.mean + self.reach * self.error


class Averager:
    """Means over these rows. Rows of one group, or close in time, count as a single case."""

    def __init__(self, problem: Problem, rows: Indices) -> None:
        if problem.times is None:
            self._clusters = codes(problem.units[rows])
        else:
            self._clusters = time_blocks(codes(problem.times[rows]), TIME_RUNS)
        self.count = int(self._clusters.max()) + 1
        # No mistakes in m rows does not show that there are none to be made.
        self._least_error = 1 / len(rows) if problem.classes else 0.0

    def __call__(self, values: Floats) -> Interval:
        mean, freedom = float(values.sum() / len(values)), self.count - 1
        if not freedom:
            return Interval(mean, math.nan, math.inf)
        totals = np.bincount(self._clusters, values - mean)
        error = math.sqrt((totals * totals).sum() * self.count / freedom) / len(values)
        # The first terms of Student's quantile, as a series in 1 / freedom.
        widening = 1 + (SURE**2 + 1) / (4 * freedom) + (SURE**4 + 3 * SURE**2) / (19 * freedom**2)
        return Interval(mean, error, SURE * widening).at_least(self._least_error)
