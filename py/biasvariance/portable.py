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
    nearest_even = 2 * np.rint(x / 2)
    wrapped = x - nearest_even
    angle = np.pi * np.clip(wrapped, -1 - wrapped, None)
    angle = np.minimum(angle, np.pi * (1 - wrapped))
    square = angle * angle
    total: Floats = square * _SINE_SERIES[0]
    for term in _SINE_SERIES[1:-1]:
        total += term
        total *= square
    total *= angle
    total += angle
    return total
