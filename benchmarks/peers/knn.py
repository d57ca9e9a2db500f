"""The nearest-neighbour study in scikit-learn, for five K where the lab does every K."""

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from biasvariance.labs.knn.study import TEST_POINTS
from biasvariance.populations.mixture import Mixture
from peer import Peer

KS = (1, 5, 15, 30, 150)


def five_k(settings):
    mixture = Mixture.drawn(settings.mixture_seed, settings.overlap)
    test = mixture.even_sample(settings.seed, TEST_POINTS)
    sets = [mixture.sample(settings.seed, settings.n, index) for index in range(settings.sets)]
    numbers = {}
    for k in (k for k in KS if k <= settings.n):
        # The lab drops a tied vote's farthest neighbour, which makes an even K the odd one below.
        models = [KNeighborsClassifier(k - 1 + k % 2).fit(*training) for training in sets]
        train = [model.score(*training) for model, training in zip(models, sets, strict=True)]
        numbers[f"curve.{k - 1}.train_error"] = 1 - np.mean(train)
        numbers[f"curve.{k - 1}.test_error"] = 1 - np.mean([model.score(*test) for model in models])
    return numbers


PEERS = [Peer("knn", "scikit-learn on five K", five_k)]
