"""The bootstrap study as a scikit-learn loop over models, data sets and resamples."""

import numpy as np

from biasvariance.evaluation.decomposition import TEST_POINTS
from biasvariance.evaluation.resampling import bootstrap_counts
from biasvariance.labs.bootstrap.study import SETS_PER_BOOTSTRAP, data_set_seed
from biasvariance.populations.curves import CURVES, CurvePopulation
from biasvariance.streams import stream
from peer import Peer
from usual_models import fit_predict


def scikit_learn_loop(settings):
    curve, rounds = CURVES[settings.target], settings.rounds
    population = CurvePopulation(curve, settings.sigma)
    samples = population.samples(settings.seed, settings.n, settings.sets)
    sets = list(zip(*(np.hstack(part).T for part in zip(*samples, strict=True)), strict=True))
    at, f = population.test_points(TEST_POINTS)
    numbers = {}
    for row, (model, knob) in enumerate(settings.models):
        fits = np.array([fit_predict(model, knob, curve, x, y, at) for x, y in sets])
        bias2, variance = np.mean((fits.mean(axis=0) - f) ** 2), fits.var(axis=0).mean()
        estimates = []
        for index, (x, y) in enumerate(sets[::SETS_PER_BOOTSTRAP]):
            random = stream(data_set_seed(settings.seed, index), "bootstrap")
            counts = next(bootstrap_counts(len(x), rounds, rounds, random)).T.astype(int)
            refits = [fit_predict(model, knob, curve, x.repeat(c), y.repeat(c), x) for c in counts]
            unseen = np.ma.array(refits, mask=counts > 0)
            estimates.append((((unseen.mean(axis=0) - y) ** 2).mean(), unseen.var(axis=0).mean()))
        numbers |= {
            f"curve.{row}.bias2": bias2,
            f"curve.{row}.variance": variance,
            f"curve.{row}.boot_bias2_plus_noise": estimates[0][0],
            f"curve.{row}.boot_variance": estimates[0][1],
            f"ratios.{row}.variance_ratio": np.median(estimates, axis=0)[1] / variance,
        }
    return numbers


# scikit-learn's trees round their inputs to single precision.
PEERS = [Peer("bootstrap", "a scikit-learn loop", scikit_learn_loop, tolerance=1e-3)]
