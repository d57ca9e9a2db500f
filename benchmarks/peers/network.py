"""The network study as an `MLPRegressor` loop, from the same initial weights.

It measures once, at `steps`, where the lab measures at every checkpoint. It has no dropout.
"""

import warnings
from itertools import combinations

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from biasvariance.evaluation.network_study import TEST_INPUTS, fresh_responses
from biasvariance.labs.network.study import population, training_sets
from biasvariance.models.network import initial_units, momentum
from peer import Peer


class Started(MLPRegressor):
    def _initialize(self, *arguments):
        super()._initialize(*arguments)
        inner, shift, outer = self.start.copy()
        self.coefs_, self.intercepts_ = [inner[None], outer[:, None]], [shift, np.zeros(1)]

    def _update_no_improvement_count(self, *arguments):
        """Called after every step."""
        super()._update_no_improvement_count(*arguments)
        self._optimizer.momentum = momentum(self.n_iter_)


def _predict(settings, x, y, start, at):
    model = Started(
        hidden_layer_sizes=[start.shape[1]],
        solver="sgd",
        alpha=settings.decay * settings.n,
        batch_size=settings.n,
        learning_rate_init=settings.rate,
        max_iter=settings.steps,
        n_iter_no_change=settings.steps,
        shuffle=False,
        momentum=momentum(0),
    )
    model.start = start
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit((x[:, None] - x.mean()) / x.std(), (y - y.mean()) / y.std())
    return model.predict((at[:, None] - x.mean()) / x.std()) * y.std() + y.mean()


def mlp_regressor(settings):
    if settings.dropout:
        raise ValueError("MLPRegressor has no dropout.")
    sample, at = training_sets(settings), population(settings).curve.midpoints(TEST_INPUTS)
    fresh, numbers = fresh_responses(population(settings), settings.seed, settings.sets), {}
    groups = list(combinations(range(settings.starts), settings.averaged))
    for row, width in enumerate(settings.widths):
        starts = [initial_units(settings.seed, start, width) for start in range(settings.starts)]
        fits = np.array(
            [
                [_predict(settings, x, y, start, at) for start in starts]
                for x, y in zip(sample.x.T, sample.y.T, strict=True)
            ]
        )
        averages = fits[:, groups].mean(axis=2)
        numbers[f"widths.{row}.test_mse"] = np.mean((averages[..., None] - fresh[:, None]) ** 2)
        numbers[f"widths.{row}.init_variance"] = fits.var(axis=1, ddof=1).mean() / len(groups[0])
    return numbers


PEERS = [Peer("network", "scikit-learn's `MLPRegressor`", mlp_regressor)]
