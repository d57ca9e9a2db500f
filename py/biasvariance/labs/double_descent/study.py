"""Fits every p to many training sets, and summarises them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Flags, Floats
from biasvariance.evaluation import gaussian_theory
from biasvariance.evaluation.gaussian_theory import Theory
from biasvariance.evaluation.spread import Spread, bias_resolved, spread
from biasvariance.experiment.lab import Progress
from biasvariance.labs.double_descent import one_input
from biasvariance.labs.double_descent.settings import DescentSettings
from biasvariance.models.feature_sweep import FeatureSweep
from biasvariance.populations.curves import Sample
from biasvariance.populations.gaussian_features import FEATURES, GaussianDraws, decaying_signal

FIRST_WORK = 16_000  # The first block is small, so that there is soon something to draw.
BLOCK_WORK = 300_000
BLOCK_POINTS = 2200  # Each holds all the features: 7 MB in all.
SORTED_AT_ONCE = 200_000  # Errors that can be summarised without a pause.


class FirstSet(NamedTuple):
    """One training set, and its test MSE by p."""

    x: Floats
    y: Floats
    test_mse: Floats


class Study(NamedTuple):
    """By p. `measured` holds the same terms as `theory`, from the fits."""

    train_mse: Floats
    test_mse: Spread
    measured: Theory
    theory: Theory
    sets: int
    first: FirstSet
    on_curve: Sample

    @property
    def bias_resolved(self) -> Flags:
        """Whether bias² stands clear of what averaging leaves in it, along β's one direction."""
        along_beta = self.measured.variance / np.arange(1.0, FEATURES + 1)
        return bias_resolved(self.measured.bias2, along_beta, self.sets)


def simulate(settings: DescentSettings) -> Iterator[Progress[Study]]:
    signal = decaying_signal(settings.decay)
    penalties = settings.penalties
    if settings.penalised:
        theory = gaussian_theory.ridge_limit(signal, settings.sigma, settings.n, penalties)
    else:
        theory = gaussian_theory.least_squares(signal, settings.sigma, settings.n)
    draws = GaussianDraws(signal.beta, settings.sigma, settings.n, settings.seed)
    on_curve = one_input.draw(settings)
    rss, norm2, overlap = np.zeros((3, FEATURES))
    test_mse = np.empty((FEATURES, settings.sets))
    done = 0

    def summary(test: Spread) -> Study:
        # Turning the features about β changes nothing, so the average fit lies along β.
        kept = overlap / (done * signal.held)
        measured = Theory(signal, kept, norm2 / done - signal.held * kept * kept)
        train_mse = rss / (done * settings.n)
        return Study(train_mse, test, measured, theory, done, first, on_curve)

    def estimate() -> Study:
        return summary(spread(test_mse[:, :done]))

    def pause() -> Progress[Study]:
        quick = 0 < done * FEATURES <= SORTED_AT_ONCE
        return Progress(done / (settings.sets + 1), estimate if quick else None)

    for size in _block_sizes(settings):
        x, y = draws.draw(size)
        sweep = FeatureSweep(x, y, signal.beta)
        fits = (
            sweep.own_penalties(penalties)
            if settings.optimal
            else sweep.one_penalty(settings.ridge)
        )
        for _ in fits:
            yield pause()
        # The features are independent with variance 1, so test MSE is σ² + ‖β̂ − β‖², and ‖β‖ = 1.
        risk = sweep.norm2 - 2 * sweep.overlap + (1 + settings.sigma * settings.sigma)
        test_mse[:, done : done + size] = risk
        rss += sweep.rss.sum(axis=1)
        norm2 += sweep.norm2.sum(axis=1)
        overlap += sweep.overlap.sum(axis=1)
        if not done:
            first = FirstSet(x[..., 0].copy(), y[:, 0].copy(), risk[:, 0].copy())
        done += size
        yield pause()

    parts = []
    for rows in np.array_split(test_mse, -(-test_mse.size // SORTED_AT_ONCE)):
        parts.append(spread(rows))
        yield Progress(done / (settings.sets + 1))
    yield Progress(1, lambda: summary(Spread(*np.concatenate(parts, axis=1))))


def _block_sizes(settings: DescentSettings) -> list[int]:
    work = settings.work_per_set
    block = max(min(BLOCK_POINTS // max(settings.n, 20), BLOCK_WORK // work), 2)
    first = min(max(FIRST_WORK // work, 2), block, settings.sets)
    return [first, *(min(block, settings.sets - at) for at in range(first, settings.sets, block))]
