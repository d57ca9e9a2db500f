"""Our one-input models as scikit-learn would fit them, for the peers that share them."""

import numpy as np
from numpy.polynomial import legendre
from sklearn.linear_model import LassoLars, LinearRegression, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

from biasvariance.labs.learning_curve.study import FOREST_TREES, PENALISED_DEGREE
from biasvariance.models.ensembles import Resampler


def fit_predict(model, knob, curve, x, y, at, seed=0):
    x, at = ((2 * v - curve.low - curve.high) / (curve.high - curve.low) for v in (x, at))
    if model == "polynomial":
        degree = min(int(knob), len(np.unique(x)) - 1)
        x, at = (legendre.legvander(v, degree) for v in (x, at))
        return LinearRegression(fit_intercept=False, tol=1e-14).fit(x, y).predict(at)
    x, at = x[:, None], at[:, None]
    if model == "knn":
        return KNeighborsRegressor(min(int(knob), len(y))).fit(x, y).predict(at)
    if model == "tree":
        return DecisionTreeRegressor(max_depth=int(knob)).fit(x, y).predict(at)
    if model == "forest":
        tree = DecisionTreeRegressor(max_depth=int(knob))
        resamples, _ = Resampler(np.ones(len(y)), seed, 0).draw(FOREST_TREES)
        return np.mean([tree.fit(x, y, counts).predict(at) for counts in resamples], axis=0)
    x, at = (v ** np.arange(1, PENALISED_DEGREE + 1) for v in (x, at))
    x, at = ((v - x.mean(axis=0)) / x.std(axis=0) for v in (x, at))
    if model == "ridge":
        return Ridge(len(y) * knob).fit(x, y).predict(at)
    return LassoLars(knob * y.std()).fit(x, y).predict(at)
