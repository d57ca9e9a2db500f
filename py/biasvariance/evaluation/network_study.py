"""Measures networks as they train: every start on every training set, at several widths."""

from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.evaluation.two_way import two_way
from biasvariance.models.network import Networks
from biasvariance.populations.curves import CurvePopulation
from biasvariance.streams import stream

TEST_INPUTS = 50
FRESH_RESPONSES = 40  # At each test input, for each training set.
DIVERGED = 1e6  # An objective that starts near 0.5 does not come back from here.
CONVERGED = 0.01  # The most that the objective may change, as a share, while the steps double.


class Measures(NamedTuple):
    """Each is by width, and NaN where a network has diverged.

    `init_variance` is the variance between starts on the same set, and `train_spread` is that at
    the training inputs. Averaging M starts takes 1 − 1/M of it off the error. The `_error`s are
    Monte Carlo errors.
    """

    train_mse: Floats
    train_spread: Floats
    test_mse: Floats
    test_mse_error: Floats
    bias2: Floats
    data_variance: Floats
    init_variance: Floats
    variance_error: Floats
    unconverged: Floats
    diverged: Floats


class Examiner:
    """Measures networks whose starts are ordered by seed, and by width within each seed."""

    def __init__(self, population: CurvePopulation, seed: int, sets: int, widths: int) -> None:
        self.x = population.curve.midpoints(TEST_INPUTS)
        self._f = population.curve.f(self.x)
        self._shape = sets, -1, widths
        fresh = fresh_responses(population, seed, sets)
        self._response_mean = fresh.mean(axis=2)[:, None, None]
        self._response_variance = fresh.var(axis=2).mean(axis=1)[:, None, None]
        self._objectives: dict[int, Floats] = {}

    def measure(self, networks: Networks) -> tuple[Measures, Floats]:
        """Also return the predictions at `x`, as (sets, seeds, widths, inputs)."""
        with np.errstate(all="ignore"):
            objective = networks.objective().reshape(self._shape)
            sound = objective < DIVERGED
            predictions, residuals = (
                np.ascontiguousarray(np.moveaxis(values, 0, -1)).reshape(*objective.shape, -1)
                for values in (networks.predict(self.x), networks.residuals())
            )
            settled = self._settled(objective, networks.steps)
        predictions[~sound] = residuals[~sound] = np.nan
        parts = two_way(predictions)
        misses = predictions - self._response_mean
        errors = two_way((misses * misses).mean(axis=-1) + self._response_variance)
        deviations, gap = predictions - parts.mean, parts.mean - self._f
        scatter = two_way((deviations * deviations).mean(axis=-1))
        return Measures(
            train_mse=(residuals * residuals).mean(axis=-1).mean(axis=(0, 1)),
            train_spread=residuals.var(axis=1, ddof=1).mean(axis=-1).mean(axis=0),
            test_mse=errors.mean,
            test_mse_error=errors.mean_error,
            bias2=(gap * gap - parts.mean_variance).mean(axis=-1),
            data_variance=parts.rows.mean(axis=-1),
            init_variance=(parts.columns + parts.both).mean(axis=-1),
            variance_error=scatter.mean_error,
            unconverged=1 - settled.mean(axis=(0, 1)),
            diverged=1 - sound.mean(axis=(0, 1)),
        ), predictions

    def _settled(self, objective: Floats, steps: int) -> Floats:
        self._objectives[steps] = objective
        earlier = [then for then in self._objectives if 2 * then <= steps]
        before = self._objectives[earlier[-1]] if earlier else np.inf
        change = np.abs(before - objective)
        return ((change <= CONVERGED * objective) & (objective < DIVERGED)).astype(np.float64)


def fresh_responses(population: CurvePopulation, seed: int, sets: int) -> Floats:
    """Test responses, (sets, inputs, repeats)."""
    truth = population.curve.f(population.curve.midpoints(TEST_INPUTS))
    noise = stream(seed, "fresh noise").standard_normal((sets, TEST_INPUTS, FRESH_RESPONSES))
    return truth[:, None] + population.sigma * noise
