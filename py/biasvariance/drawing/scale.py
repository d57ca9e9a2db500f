"""From an axis's values to pixels, and where its ticks go."""

import math

import numpy as np
from numpy.typing import ArrayLike

from biasvariance.arrays import Floats
from biasvariance.experiment.figure import Axis

FAR = 20  # In axis lengths. Wild values stop here, as browsers mis-draw huge coordinates.
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def shares(axis: Axis, values: ArrayLike) -> Floats:
    """How far along the axis each value lies: 0 at its low end and 1 at its high end."""
    numbers, low, high = np.asarray(values, dtype=np.float64), axis.low, axis.high
    if axis.log:
        numbers, low, high = np.log(np.maximum(numbers, 1e-300)), math.log(low), math.log(high)
    along: Floats = np.minimum(np.maximum((numbers - low) / (high - low or 1), -FAR), FAR)
    return along


def ticks(axis: Axis, most: int) -> dict[float, str]:
    """Round positions and their labels, about `most` at the most."""
    if axis.ticks is not None:
        return dict(axis.ticks)
    values = _log_ticks(axis, most) if axis.log else []
    if len(values) < 2:
        values = _linear_ticks(axis, most)
    return {value: _label(value) for value in values}


def _linear_ticks(axis: Axis, most: int) -> list[float]:
    least = max((axis.high - axis.low) / most, 1 if axis.whole else 0) or 1
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    first, last = math.ceil(axis.low / step - 1e-9), math.floor(axis.high / step + 1e-9)
    return [index * step for index in range(first, last + 1)]


def _log_ticks(axis: Axis, most: int) -> list[float]:
    decades = range(math.floor(math.log10(axis.low)), math.ceil(math.log10(axis.high)) + 1)
    for factors in ((1, 2, 5), (1, 3), (1,)):
        values = [factor * 10.0**decade for decade in decades for factor in factors]
        values = [value for value in values if 0.999 * axis.low <= value <= 1.001 * axis.high]
        if len(values) <= most + 1:
            break
    return values[:: math.ceil(len(values) / (most + 1)) or 1]


def _label(value: float) -> str:
    if value == 0 or 0.99e-3 <= abs(value) < 1e6:
        return f"{value:.10g}".replace("-", "−")
    digits, exponent = f"{value:.6e}".split("e")
    factor = f"{float(digits):g}×".replace("-", "−")
    return ("" if factor == "1×" else factor) + "10" + str(int(exponent)).translate(SUPERSCRIPTS)
