"""Many networks with one input and one hidden layer of ReLU units, trained together.

A network predicts offset + Σ outer·max(inner·x + shift, 0). Each unit is a straight line on one
side of its kink and zero on the other, so over sorted inputs it is active on a prefix or a suffix.
Running sums then give every prediction and gradient in n + width operations, not n × width.

Training can amplify rounding, so it uses only + − × ÷ √ and sums whose order is fixed.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Flags, Floats, Indices
from biasvariance.streams import stream

FRICTION = 5
KINK_RANGE = 1.75  # In standard deviations of x, which just covers uniform inputs.
# Strong features and weak output weights: the fit starts nearly flat, and the kinks move little.
INNER_START = 8.0
OUTER_START = 0.6


class Weights(NamedTuple):
    """`units` is inner, shift and outer, each (sets, units); `offsets` is (sets, networks).

    The networks of one set lie end to end along the units.
    """

    units: Floats
    offsets: Floats


def initial_units(seed: int, start: int, width: int) -> Floats:
    """The inner, shift and outer weights, (3, width), that start number `start` begins from.

    They shrink as 1/√width, so that one learning rate suits every width. Units face right and left
    in turn, and a wider network has the kinks of a narrower one among its own.
    """
    kinks, outer = 2 * stream(seed, "initial weights", start).random((width, 2)).T - 1
    inner = np.where(np.arange(width) % 2, -INNER_START, INNER_START)
    units = np.array([inner, -inner * KINK_RANGE * kinks, OUTER_START * outer], dtype=np.float64)
    units /= math.sqrt(width)
    return units


def momentum(steps_taken: int) -> float:
    """It builds up gradually. A constant one would overshoot, and make the error curves ring."""
    return steps_taken / (steps_taken + FRICTION)


class Standard(NamedTuple):
    """Each set's centre and scale, (sets, 1)."""

    centre: Floats
    scale: Floats

    @classmethod
    def of(cls, values: Floats) -> "Standard":
        deviation = values.std(axis=0)[:, None]
        return cls(values.mean(axis=0)[:, None], np.where(deviation > 0, deviation, 1))

    def __call__(self, values: Floats) -> Floats:
        """Standardise (m, sets or 1) values, and return them as (sets, m)."""
        return np.ascontiguousarray((values.T - self.centre) / self.scale)


class Networks:
    """Trains each of `starts`, from `initial_units`, on each set of `x` and `y`, both (n, sets).

    x and y are standardised within each set. Nesterov's method then minimises half of: the mean
    squared error, averaged exactly over dropout's masks, + decay·Σ(inner² + outer²).
    """

    def __init__(
        self,
        x: Floats,
        y: Floats,
        starts: Sequence[Floats],
        rate: float,
        decay: float = 0.0,
        dropout: float = 0.0,
    ) -> None:
        order = np.argsort(x, axis=0, kind="stable")
        x, y = (np.take_along_axis(values, order, axis=0) for values in (x, y))
        self._x_units, self._y_units = Standard.of(x), Standard.of(y)
        self._x, self._y = self._x_units(x), self._y_units(y)
        self._rate, self._decay, self._odds = rate, decay, dropout / (1 - dropout)
        sets, n = self._x.shape
        self._shape = sets, len(starts)
        own = np.repeat(np.arange(len(starts)), [start.shape[1] for start in starts])
        self._network = (np.arange(sets)[:, None] * len(starts) + own).astype(np.intp)
        units = np.hstack(starts)[:, None].repeat(sets, axis=1)
        self.weights = Weights(units, np.zeros(self._shape))
        self._velocity = Weights(*map(np.zeros_like, self.weights))
        self.steps = 0
        # Each unit's side, and the inputs either side of its kink. It seldom leaves them in a step.
        self._edges = np.pad(self._x, ((0, 0), (1, 1)), constant_values=(-np.inf, np.inf))
        self._low, self._high = np.full((2, *self._network.shape), np.inf)
        self._rightward = np.zeros(self._network.shape, dtype=np.bool_)
        self._slots = np.zeros_like(self._network)
        self._inputs, self._targets = (
            values.T.repeat(len(starts), axis=1) for values in (self._x, self._y)
        )
        if dropout:
            powers = np.ones_like(self._inputs), self._inputs, self._inputs * self._inputs
            self._moments = _side_sums(np.stack(powers, axis=1) / n)

    def step(self) -> None:
        with np.errstate(all="ignore"):  # A diverging network shows in its `objective`.
            kept, changes = momentum(self.steps), self.gradient(-self._rate)
            for weights, change, velocity in zip(
                self.weights, changes, self._velocity, strict=True
            ):
                velocity *= kept
                velocity += change
                weights += change
                weights += np.multiply(velocity, kept, out=change)
        self.steps += 1

    def gradient(self, factor: float = 1.0) -> Weights:
        """The gradient of `objective`, times `factor`."""
        inner, shift, outer = self.weights.units
        terms = np.empty((len(self._inputs), 2, self._inputs.shape[1]))
        np.multiply(self._residuals(), factor / len(terms), out=terms[:, 1])
        np.multiply(terms[:, 1], self._inputs, out=terms[:, 0])
        units = np.empty_like(self.weights.units)
        for side_sums, out in zip(_side_sums(terms), units, strict=False):
            side_sums.take(self._slots, out=out, mode="clip")
        if self._odds:
            units[:2] += self._own_sums() * (outer * (factor * self._odds))
        np.multiply(inner, units[0], out=units[2])
        units[2] += shift * units[1]
        units[:2] *= outer
        if self._decay:
            units[::2] += (factor * self._decay) * self.weights.units[::2]
        return Weights(units, terms[:, 1].sum(axis=0).reshape(self._shape))

    def objective(self) -> Floats:
        """What training minimises, by (set, network)."""
        inner, shift, outer = self.weights.units
        residuals = self._residuals()
        total: Floats = (residuals * residuals).mean(axis=0)
        if self._decay or self._odds:
            penalties = self._decay * (inner * inner + outer * outer)
            if self._odds:
                by_input, plain = self._own_sums()
                penalties += self._odds * outer * outer * (inner * by_input + shift * plain)
            total += np.bincount(self._network.ravel(), penalties.ravel())
        return total.reshape(self._shape) / 2

    def residuals(self) -> Floats:
        """Prediction − response at the sorted training inputs, as (n, sets, networks)."""
        return self._residuals().reshape(-1, *self._shape) * self._y_units.scale

    def predict(self, at: Floats) -> Floats:
        """Predictions at the rising inputs `at`, as (m, sets, networks)."""
        inputs = self._x_units(at[:, None])
        inner, shift, _ = self.weights.units
        ranks = np.array(list(map(np.searchsorted, inputs, _kinks(inner, shift))))
        slots = self._slot(self._network, ranks, inner >= 0, len(at))
        outputs = self._outputs(slots, inputs.T.repeat(self._shape[1], axis=1))
        return outputs.reshape(-1, *self._shape) * self._y_units.scale + self._y_units.centre

    def _residuals(self) -> Floats:
        self._follow_kinks()
        residuals = self._outputs(self._slots, self._inputs)
        residuals -= self._targets
        return residuals

    def _own_sums(self) -> Floats:
        """The means of h·x and of h over the inputs, for each unit's activation h."""
        inner, shift, _ = self.weights.units
        moments = self._moments.take(self._slots, axis=1)
        sums: Floats = inner * moments[2:0:-1] + shift * moments[1::-1]
        return sums

    def _slot(self, networks: Indices, ranks: Indices, rightward: Flags, inputs: int) -> Indices:
        """Where a unit belongs in a flattened (side, inputs below its kink, network) table."""
        rows = np.where(rightward, ranks + (inputs + 1), ranks)
        slots: Indices = rows * self.weights.offsets.size + networks
        return slots

    def _follow_kinks(self) -> None:
        inner, shift, _ = self.weights.units
        kinks, rightward = _kinks(inner, shift), inner >= 0
        moved = np.flatnonzero(
            (kinks < self._low) | (kinks > self._high) | (rightward != self._rightward)
        )
        self._rightward = rightward
        sets = moved // kinks.shape[1]
        ranks = (self._x[sets] < kinks.take(moved)[:, None]).sum(axis=1, dtype=np.intp)
        self._low.put(moved, self._edges[sets, ranks])
        self._high.put(moved, self._edges[sets, ranks + 1])
        networks, n = self._network.take(moved), len(self._inputs)
        self._slots.put(moved, self._slot(networks, ranks, rightward.take(moved), n))

    def _outputs(self, slots: Indices, inputs: Floats) -> Floats:
        """Going right, a network's line gains each rightward unit and loses each leftward one."""
        count, networks = inputs.shape
        lines = []
        for parts in self.weights.units[:2] * self.weights.units[2]:
            table = np.bincount(slots.ravel(), parts.ravel(), 2 * (count + 1) * networks)
            leftward, rightward = table.reshape(2, count + 1, networks)
            changes = rightward[:-1] - leftward[:-1]
            changes[0] += leftward.sum(axis=0)
            lines.append(changes)
        lines[1][0] += self.weights.offsets.ravel()
        outputs: Floats = lines[0].cumsum(axis=0, dtype=np.float64)
        outputs *= inputs
        outputs += lines[1].cumsum(axis=0)
        return outputs


def _kinks(inner: Floats, shift: Floats) -> Floats:
    with np.errstate(all="ignore"):  # Without a slope, a unit's kink is infinitely far away.
        kinks: Floats = shift / inner
    return np.negative(kinks, out=kinks)


def _side_sums(terms: Floats) -> Floats:
    """Sum (n, kinds, networks) terms over the inputs at which a unit in each slot is active."""
    n, kinds, networks = terms.shape
    sums = np.empty((kinds, 2, n + 1, networks))
    sums[:, 0, 0] = 0
    np.cumsum(terms.swapaxes(0, 1), axis=1, out=sums[:, 0, 1:])
    np.subtract(sums[:, 0, -1:], sums[:, 0], out=sums[:, 1])
    return sums.reshape(kinds, -1)
