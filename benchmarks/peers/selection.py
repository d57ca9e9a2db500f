"""The five protocols with scikit-learn's `LinearRegression`, at the one number of candidates."""

import numpy as np
from numpy.polynomial import legendre
from sklearn.linear_model import LinearRegression

from biasvariance.evaluation.polynomial_grid import polynomial_grid
from biasvariance.populations.curves import CURVES, CurvePopulation
from peer import Peer


def _predictions(x, y, at):
    """(degrees, points), from the columns of `x` and `at`. m points fix at most m columns."""
    widths = np.minimum(np.arange(1, x.shape[1] + 1), len(x))
    model = LinearRegression(fit_intercept=False, tol=1e-15)
    return np.array([model.fit(x[:, :width], y).predict(at[:, :width]) for width in widths])


def _held_out(x, y, out):
    return ((_predictions(x[~out], y[~out], x[out]) - y[out]) ** 2).sum(axis=1)


def _by_fold(x, y, fold):
    return np.array([_held_out(x, y, fold == one) for one in np.unique(fold)])


def _one_run(x, y, test_x, test_y, grid_x, grid, settings):
    n, rows = len(y), np.arange(len(y))
    fold = rows % settings.folds
    predictions = _predictions(x, y, np.vstack([x, test_x, grid_x]))
    squares = (predictions - np.concatenate([y, test_y, grid.f])) ** 2
    train, test, distance = (
        part.mean(axis=1) for part in np.split(squares, [n, n + len(test_y)], axis=1)
    )
    outer, nested = _by_fold(x, y, fold), 0
    for one, errors in enumerate(outer):
        kept = fold != one
        nested += errors[_by_fold(x[kept], y[kept], fold[kept]).sum(axis=0).argmin()] / n
    kfold, validated = outer.sum(axis=0) / n, _held_out(x, y, rows % 3 == 0).argmin()
    chosen = [train.argmin(), test.argmin(), validated, kfold.argmin(), kfold.argmin()]
    reported = [train.min(), test.min(), test[validated], kfold.min(), nested]
    return reported, distance[chosen] + settings.sigma**2


def scikit_learn(settings):
    population = CurvePopulation(CURVES[settings.target], settings.sigma)
    grid = polynomial_grid(population.curve)

    def design(x):
        return legendre.legvander(grid.centred(x), settings.max_degree)

    def draw(points, purpose):
        samples = population.samples(settings.seed, points, settings.sets, purpose=purpose)
        x, y = (np.hstack(part).T for part in zip(*samples, strict=True))
        return design(x), y

    draws = zip(*draw(settings.n, "train"), *draw(settings.test_size, "test"), strict=True)
    grid_x = design(grid.x)
    medians = np.median([_one_run(*run, grid_x, grid, settings) for run in draws], axis=0)
    return {
        f"protocols.{row}.{name}_mse_median": value
        for name, values in zip(("reported", "fresh"), medians, strict=True)
        for row, value in enumerate(values)
    }


PEERS = [Peer("selection", "scikit-learn", scikit_learn)]
