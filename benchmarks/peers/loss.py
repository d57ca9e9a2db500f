"""The loss study with scikit-learn's metrics and constant predictors."""

import numpy as np
from sklearn.dummy import DummyRegressor
from sklearn.metrics import mean_absolute_error, mean_squared_error, zero_one_loss

from biasvariance.labs.loss.study import FRESH, TRIED, training_sets
from biasvariance.populations.lopsided import Lopsided
from peer import Peer


def scikit_learn(settings):
    population = Lopsided(settings.skew, settings.outliers, settings.distance)
    fresh, numbers = population.draw(settings.seed, "fresh", FRESH), {}
    classes = np.floor(fresh + 0.5).astype(int)
    for row, prediction in enumerate(TRIED):
        constant = np.full(FRESH, prediction)
        numbers[f"curve.{row}.squared"] = mean_squared_error(fresh, constant)
        numbers[f"curve.{row}.absolute"] = mean_absolute_error(fresh, constant)
        numbers[f"curve.{row}.zero_one"] = zero_one_loss(classes, (constant + 0.5).astype(int))
    sets, x = np.vstack(list(training_sets(settings))), np.zeros((settings.n, 1))
    for strategy in ("mean", "median"):
        fits = [DummyRegressor(strategy=strategy).fit(x, y).constant_.item() for y in sets]
        numbers[f"{strategy}_spread"] = np.std(fits, ddof=1)
    return numbers


PEERS = [Peer("loss", "scikit-learn", scikit_learn)]
