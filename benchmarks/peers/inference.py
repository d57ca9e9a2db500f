"""The inference study as a scikit-learn loop. One neighbour search serves every K."""

import numpy as np
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import NearestNeighbors

from biasvariance.labs.inference.study import MOST_NEIGHBOURS, draws
from peer import Peer


def scikit_learn(settings):
    normals = [np.hstack(part) for part in zip(*draws(settings), strict=True)]
    freedom, most = settings.n - settings.inputs - 1, min(MOST_NEIGHBOURS, settings.n)
    reach, numbers = stats.t.ppf(0.5 + settings.level / 200, freedom), {}
    for row, population in enumerate(settings.populations):
        train, test = map(population.pair, normals)
        lines, knn = [], []
        for X, y, at, fresh in zip(
            np.dstack(train[:2]), train.y, np.dstack(test[:2]), test.y, strict=True
        ):
            if row == settings.own:
                near = NearestNeighbors(n_neighbors=most).fit(X).kneighbors(at)[1]
                predictions = y[near].cumsum(axis=1) / np.arange(1, most + 1)
                knn.append(((predictions - fresh[:, None]) ** 2).mean(axis=0))
            lines.append(_line(X[:, : settings.inputs], y, at[:, : settings.inputs], fresh))
        first, error, mse = np.transpose(lines)
        numbers[f"curve.{row}.coefficient"] = first.mean()
        numbers[f"curve.{row}.interval_width"] = 2 * reach * error.mean()
        numbers[f"curve.{row}.coverage"] = np.mean(abs(first - settings.effect) <= reach * error)
        numbers[f"curve.{row}.linear_mse"] = mse.mean()
        if knn:
            numbers["knn_mse"] = np.mean(knn, axis=0).min()
    return numbers


def _line(X, y, at, fresh):
    model = LinearRegression().fit(X, y)
    residuals, centred = y - X @ model.coef_ - model.intercept_, X - X.mean(axis=0)
    scatter = residuals @ residuals / (len(y) - X.shape[1] - 1)
    error = np.sqrt(scatter * np.linalg.inv(centred.T @ centred)[0, 0])
    return model.coef_[0], error, np.mean((model.predict(at) - fresh) ** 2)


PEERS = [Peer("inference", "scikit-learn", scikit_learn)]
