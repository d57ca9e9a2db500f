"""Least squares, minimum-norm and ridge fits that stay accurate where the design is nearly square.

All minimise ‖y − Xβ‖² + penalty·‖β‖², with no intercept. They use modified Gram–Schmidt, so the
error grows with the condition number of X and not with its square. Only + − × ÷ √ and `sum` are
used, and their results are the same to the bit on every platform.

`x` is (n, features, sets) and `y` is (n, sets).
"""

from collections import deque
from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats


class Whitened(NamedTuple):
    """For RᵀR = XXᵀ + penalty·I: `columns` is R⁻ᵀ × those given, and `inverse` is R⁻ᵀ itself.

    Without a penalty nothing needs `inverse`, and it has no columns.
    """

    columns: Floats
    inverse: Floats


def nested_fits(x: Floats, y: Floats, penalty: float) -> Iterator[tuple[Floats, Floats]]:
    """Yield the residuals and coefficients of the fit to the first 1, 2, … features.

    Past n features this needs a penalty. The residuals are overwritten by the next step.
    """
    n, features, sets = x.shape
    vectors = np.zeros((features + 1, n + features, sets))
    vectors[:-1, :n] = x.transpose(1, 0, 2)
    vectors[-1, :n] = y
    for done in _orthonormalise(vectors, 0, n, penalty):
        yield vectors[-1, :n], -vectors[-1, n : n + done]


def whiten(x: Floats, columns: Floats, penalty: float) -> Generator[None, None, Whitened]:
    """Orthonormalise the points of `x`, and take `columns`, (n, any, sets), through the same steps.

    Pauses after each point. Below n features this needs a penalty.
    """
    n, _, sets = x.shape
    start = columns.shape[1]
    end = start + x.shape[1]
    vectors = np.zeros((n, end + (n if penalty else 0), sets))
    vectors[:, :start], vectors[:, start:end] = columns, x
    for _ in _orthonormalise(vectors, start, end, penalty):
        yield
    return Whitened(vectors[:, :start], vectors[:, end:])


def coefficients(x: Floats, y: Floats, penalty: float) -> Floats:
    """The fit to all the features, (features, sets): of those that are equally good, the least."""
    n, features, sets = x.shape
    if features <= n:
        return deque(nested_fits(x, y, penalty), maxlen=1)[0][1]
    # A ridge fit is the least exact solution of Xβ + √penalty·e = y.
    slack = [np.sqrt(penalty) * np.eye(n)[..., None].repeat(sets, axis=2)] if penalty else []
    vectors = np.concatenate([y[:, None], x, *slack], axis=1)
    deque(_orthonormalise(vectors, 1, vectors.shape[1], 0.0), maxlen=0)
    solution = np.zeros_like(vectors[0, 1:])
    for vector in vectors[::-1]:
        # Going backwards, and removing what is there already, makes up for lost orthogonality.
        solution += (vector[0] - (vector[1:] * solution).sum(axis=0)) * vector[1:]
    return solution[:features]


def _orthonormalise(vectors: Floats, start: int, end: int, penalty: float) -> Iterator[int]:
    """Orthonormalise `vectors`, (count, entries, sets), in place. Yield how many are done.

    Inner products run over entries `start` to `end`; those before are only carried along. Any
    after `end` record how each vector is made from the original ones, and count with the weight
    `penalty`. A vector that has no entry there is a response: it is reduced, but not scaled.
    """
    recorded = vectors.shape[1] - end
    steps = np.arange(recorded)
    vectors[steps, end + steps] = 1
    weights = np.append(np.ones(end - start), np.full(recorded, penalty))[:, None]
    for step in range(recorded or len(vectors)):
        live = vectors[step:, : end + step + 1]
        pivot, measured = live[0], live[:, start : None if penalty else end]
        weighted = measured[0] * weights[: measured.shape[1]] if penalty else measured[0]
        overlaps = np.add.reduce(measured * weighted, axis=1, keepdims=True)
        scale = 1 / np.sqrt(overlaps[0])
        pivot *= scale
        live[1:] -= (overlaps[1:] * scale) * pivot
        yield step + 1
