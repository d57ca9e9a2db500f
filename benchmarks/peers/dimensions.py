"""The study of dimensions in scikit-learn, with one neighbour search serving every K."""

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import NearestNeighbors

from biasvariance.labs.dimensions.study import MOST_NEIGHBOURS, SIZES, TEST_X, scoring_inputs
from biasvariance.populations.cube import MOST_INPUTS, TRUTHS, CubePopulation
from peer import Peer


def scikit_learn(settings):
    population = CubePopulation(TRUTHS[settings.target], settings.sigma)
    sizes, truth = sorted({*SIZES, settings.n}), population.truth.f(TEST_X)
    ks = np.arange(1, MOST_NEIGHBOURS + 1)
    totals = np.zeros((MOST_INPUTS, len(sizes), 1 + len(ks)))
    for index in range(settings.sets):
        x, y = population.sample(settings.seed, sizes[-1], index)
        at = scoring_inputs(settings.seed, index)
        for last, place in np.ndindex(totals.shape[:2]):
            own, own_at = x[: sizes[place], : last + 1], at[:, : last + 1]
            linear = LinearRegression().fit(own, y[: len(own)]).predict(own_at)
            search = NearestNeighbors(n_neighbors=len(ks)).fit(own)
            means = y[search.kneighbors(own_at, return_distance=False)].cumsum(axis=1) / ks
            totals[last, place] += ((np.vstack([linear, means.T]) - truth) ** 2).mean(axis=1)
    mse = totals / settings.sets + settings.sigma**2
    tables = {"curve": mse[:, sizes.index(settings.n)], "sizes": mse[settings.d - 1]}
    return {
        f"{name}.{index}.{model}_mse": value
        for name, rows in tables.items()
        for index, row in enumerate(rows)
        for model, value in (
            ("linear", row[0]),
            ("knn", row[1:].min()),
            ("fixed_k", row[settings.k]),
        )
    }


PEERS = [Peer("dimensions", "scikit-learn", scikit_learn)]
