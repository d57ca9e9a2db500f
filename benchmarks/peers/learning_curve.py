"""The learning-curve study as a scikit-learn loop over sizes, levels and training sets."""

import numpy as np

from biasvariance.evaluation.decomposition import TEST_POINTS
from biasvariance.evaluation.resampling import assign_folds
from biasvariance.labs.learning_curve.study import FOLD_SHARES, FOLDS, LADDERS, SIZES
from biasvariance.populations.curves import CURVES, CurvePopulation
from biasvariance.streams import stream
from peer import Peer
from usual_models import fit_predict


def scikit_learn_loop(settings):
    curve, n, seed = CURVES[settings.target], settings.n, settings.seed
    population = CurvePopulation(curve, settings.sigma)
    samples = population.samples(seed, SIZES[-1], settings.sets)
    xs, ys = (np.hstack(part).T for part in zip(*samples, strict=True))
    at, f = population.test_points(TEST_POINTS)
    fresh = f + settings.sigma * stream(seed, "fresh noise").standard_normal((len(xs), len(at)))
    fold = assign_folds(n, FOLDS, seed)

    def study(knob):
        def predict(x, y, wanted):
            both = fit_predict(settings.model, knob, curve, x, y, np.append(wanted, x), seed)
            return both[: len(wanted)], np.mean((both[len(wanted) :] - y) ** 2)

        numbers = {}
        for row, size in enumerate(sorted({*SIZES, n})):
            results = [predict(x[:size], y[:size], at) for x, y in zip(xs, ys, strict=True)]
            fits, train = map(np.array, zip(*results, strict=True))
            numbers |= {
                f"curve.{row}.train_mse": train.mean(),
                f"curve.{row}.validation_mse": np.mean((fits - fresh) ** 2),
                f"curve.{row}.bias2": np.mean((fits.mean(axis=0) - f) ** 2),
                f"curve.{row}.variance": fits.var(axis=0).mean(),
            }
        x, y = xs[0, :n], ys[0, :n]
        for row, size in enumerate(sorted({round(s * (n - n // FOLDS)) for s in FOLD_SHARES})):
            errors = []
            for held in fold == np.arange(FOLDS)[:, None]:
                fit, _ = predict(x[~held][:size], y[~held][:size], x[held])
                errors.append(np.mean((fit - y[held]) ** 2))
            if settings.model != "forest":  # A forest's resamples depend on its place in a batch.
                numbers[f"folds.{row}.cv_mse"] = np.mean(errors)
        return numbers

    return [study(knob) for knob in LADDERS[settings.model].knobs][settings.flexibility - 1]


# scikit-learn's trees round their inputs to single precision.
PEERS = [Peer("learning-curve", "a scikit-learn loop", scikit_learn_loop, tolerance=1e-3)]
