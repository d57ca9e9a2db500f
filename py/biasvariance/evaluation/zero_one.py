"""Bias and variance of a two-class error rate (Domingos 2000), whose terms do not simply add.

At each x, error = N + (1 − 2N)(B + (1 − 2B)V). N is the Bayes error there, B is 1 where most fits
pick the less likely class, and V is the share of fits that disagree with most.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from biasvariance.arrays import Floats


class ZeroOne(NamedTuple):
    """Averages over x: of N, B and V, and of the three parts that they add to the error."""

    noise: Floats
    bias: Floats
    variance: Floats
    bias_cost: Floats
    variance_cost: Floats
    variance_gain: Floats

    @property
    def total(self) -> Floats:
        return self.noise + self.bias_cost + self.variance_cost - self.variance_gain


def zero_one(misses: NDArray[np.uint8], sets: int, noise: Floats) -> ZeroOne:
    """`misses`, (inputs, knobs), counts the fits that pick the less likely class; `noise` is N.

    An even split counts as unbiased. Either choice gives the same total.
    """
    weights = np.array([np.ones(len(noise)), 1 - 2 * noise]) / len(noise)
    bias, bias_cost = weights @ (biased := misses > sets // 2)
    variance, at_stake = weights @ np.minimum(misses, sets - misses) / sets
    gain = weights[1] @ ((sets - misses) * biased) / sets
    return ZeroOne(
        np.full_like(bias, noise.mean()), bias, variance, bias_cost, at_stake - gain, gain
    )
