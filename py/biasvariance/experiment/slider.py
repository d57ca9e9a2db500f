"""Where a number's slider can stop. A log slider steps through round values by their index."""

import math
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from biasvariance.experiment.parameters import Number, Whole

ROUND = (10, 11, 12, 13, 14, 15, 16, 18, 20, 22, 25, 28, 30, 35, 40, 45, 50, 55, 60, 70, 80, 90)


class Slider(NamedTuple):
    """The attributes of a range input."""

    min: float
    max: float
    step: float
    value: float


def slider(parameter: Number[Any], values: Mapping[str, Any]) -> Slider:
    value, highest = values[parameter.name], parameter.highest(values)
    if not parameter.log:
        return Slider(parameter.low, highest, parameter.step, value)
    reachable = [stop for stop in stops(parameter) if stop < highest] + [highest]
    nearest = min(reachable, key=lambda stop: abs(stop - value))
    return Slider(0, len(reachable) - 1, 1, reachable.index(nearest))


def value_at(parameter: Number[Any], position: int, values: Mapping[str, Any]) -> float:
    """The value that a log slider's position stands for."""
    value: float = min(stops(parameter)[position], parameter.highest(values))
    return value


@cache
def stops(parameter: Number[Any]) -> list[float]:
    """A range that starts at 0 has that stop, and goes on from `step`."""
    start = parameter.low or parameter.step
    powers = range(math.floor(math.log10(start)) - 1, math.ceil(math.log10(parameter.high)))
    round_values = (float(f"{digits}e{power}") for power in powers for digits in ROUND)
    within = [value for value in round_values if start <= value <= parameter.high]
    if isinstance(parameter, Whole):
        within = [int(value) for value in within if value.is_integer()]
    return sorted({*within, parameter.low, parameter.default, parameter.high})
