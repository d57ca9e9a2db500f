"""Least-squares coefficients with their usual confidence intervals, for a batch of sets."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats


class LineFits(NamedTuple):
    """By set: y ≈ intercept + first·x₁ + second·x₂. `error` is the standard error of `first`."""

    intercept: Floats
    first: Floats
    second: Floats
    error: Floats


def fit_lines(x1: Floats, x2: Floats | None, y: Floats) -> LineFits:
    """Each is (sets, n). Without `x2`, its coefficient is 0."""
    n = y.shape[1]
    x1_mean, y_mean = x1.mean(axis=1), y.mean(axis=1)
    own, residual = x1 - x1_mean[:, None], y - y_mean[:, None]
    x2_mean = x1_on_x2 = y_on_x2 = np.zeros(len(y))
    if x2 is not None:
        # x₁'s coefficient comes from the part of x₁ that x₂ does not explain.
        x2_mean = x2.mean(axis=1)
        other = x2 - x2_mean[:, None]
        size = _inner(other, other)
        x1_on_x2, y_on_x2 = _remove(other, size, own), _remove(other, size, residual)
    size = _inner(own, own)
    first = _remove(own, size, residual)
    second = y_on_x2 - first * x1_on_x2
    error = np.sqrt(_inner(residual, residual) / (size * (n - (2 if x2 is None else 3))))
    return LineFits(y_mean - first * x1_mean - second * x2_mean, first, second, error)


def _inner(a: Floats, b: Floats) -> Floats:
    total: Floats = (a * b).sum(axis=1)
    return total


def _remove(direction: Floats, size: Floats, vector: Floats) -> Floats:
    slope = _inner(direction, vector) / size
    vector -= direction * slope[:, None]
    return slope


@lru_cache(maxsize=64)
def student_reach(level: float, freedom: int) -> float:
    """The t at which P(|T| ≤ t) is `level`, for Student's T.

    With t = √freedom·tan θ, that chance is proportional to the integral of cos^(freedom − 1) up
    to θ, which is a finite sum. It is concave, so Newton's method from 0 cannot overshoot.
    """
    odd = freedom % 2
    powers = np.arange(odd, freedom - 1, 2, dtype=np.float64)
    weights = np.cumprod(np.append(1, (powers[1:] - 1) / powers[1:]))[: len(powers)]
    peak = 2 * math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2))
    angle = 0.0
    for _ in range(14):
        cosine = math.cos(angle)
        log_cosine = math.log1p(-2 * math.sin(angle / 2) ** 2)
        total = math.sin(angle) * float((weights * np.exp(powers * log_cosine)).sum())
        chance = (angle + total) * 2 / math.pi if odd else total
        angle += (level - chance) * math.sqrt(math.pi) / (peak * cosine ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(angle)
