"""Functions that give the same bits on every platform.

The C library's `sin` differs between platforms in the last bit, and an ill-conditioned fit can
amplify that past 1e-12. Addition and multiplication are exactly specified, so these use only them.
"""

import math

import numpy as np

from biasvariance.arrays import Floats

_SINE_SERIES = [(-1) ** k / math.factorial(2 * k + 1) for k in reversed(range(11))]


def sin_pi(x: Floats) -> Floats:
    """Return sin(πx), within 5e-16."""
    whole = np.rint(x)
    half = whole / 2
    # This is π past an even number and −π past an odd one, with no branch for each value.
    angle = (x - whole) * (np.pi - 4 * np.pi * np.abs(half - np.rint(half)))
    square = angle * angle
    total: Floats = square * _SINE_SERIES[0]
    for term in _SINE_SERIES[1:-1]:
        total += term
        total *= square
    total *= angle
    total += angle
    return total
