"""The set-up that ridge and lasso share.

Inside each training set, every feature and the response are scaled to mean 0 and variance 1
(dividing by n). So the intercept is not penalised, a penalty means the same in any units, and a
constant feature takes no part.
"""

from collections.abc import Callable

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.models import linear
from biasvariance.models.polynomial_path import additive_scores
from biasvariance.models.training import Training

NEGLIGIBLE = 1e-12  # A smaller penalty is lost in the rounding of correlations, so it counts as 0.

# solve(x, y, penalties) takes `Standardised.unit` columns. It returns their coefficients, of shape
# (features, penalties, responses, sets).
Solver = Callable[[Floats, Floats, Floats], Floats]


def penalised_path(solve: Solver, training: Training, at: Floats, penalties: Floats) -> Floats:
    """A penalty of 0 gives least squares, exactly as a polynomial of degree 1 does."""
    n, features, _ = training.x.shape
    positive = penalties >= NEGLIGIBLE

    def scores(batch: Training, at: Floats, _: Floats) -> Floats:
        if positive.all():
            return _penalised_scores(solve, batch, at, penalties)
        fits = additive_scores(batch, at, np.ones(1)).repeat(len(penalties), axis=0)
        if positive.any():
            fits[positive] = _penalised_scores(solve, batch, at, penalties[positive])
        return fits

    fitted = len(penalties) * max(training.classes, 1)
    cells = (n + features + fitted) * features + len(at) * (features + fitted)
    return linear.in_batches(scores, training, at, penalties, cells)


def _penalised_scores(solve: Solver, training: Training, at: Floats, penalties: Floats) -> Floats:
    x = linear.standardise(training.x, training.weights)
    y = linear.standardise(linear.responses(training), training.weights)
    return y.undo(linear.combine(x.apply(at), solve(x.unit, y.unit, penalties)))
