"""Gradient descent on least squares from zero, in closed form, so that any step can be shown."""

from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats


class Descent(NamedTuple):
    """By step: the residual sum of squares, ‖β − truth‖², and ‖β − where it ends‖²."""

    rss: Floats
    from_truth: Floats
    from_end: Floats


def descend(x: Floats, y: Floats, penalty: float, truth: Floats, steps: Floats) -> Descent:
    """Descend ½‖y − Xβ‖² + ½·penalty·‖β‖² for one training set, whose `x` is (n, features).

    The step size is 1 ÷ the loss's largest curvature. Each step then closes a fixed share of what
    remains along each right singular vector of X, and never moves in any other direction.

    This uses LAPACK on a matrix that may be ill-conditioned: draw its results, but quote none.
    """
    wide = x.shape[1] > len(x)
    squares, vectors = np.linalg.eigh(x @ x.T if wide else x.T @ x)
    squares = np.maximum(squares, 1e-16 * squares[-1])
    if wide:
        pull, reachable = y @ vectors * np.sqrt(squares), x @ truth @ vectors / np.sqrt(squares)
    else:
        pull, reachable = y @ x @ vectors, truth @ vectors
    curvature = squares + penalty
    end = pull / curvature
    remaining = (1 - curvature / curvature[-1]) ** steps[:, None] * end
    beta = end - remaining
    return Descent(
        rss=y @ y - 2 * beta @ pull + beta**2 @ squares,
        from_truth=truth @ truth - 2 * beta @ reachable + (beta**2).sum(axis=1),
        from_end=(remaining**2).sum(axis=1),
    )
