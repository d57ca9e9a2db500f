"""The remedies study as a scikit-learn loop, on the same sets and the same resamples."""

import numpy as np
from sklearn.linear_model import LinearRegression, Ridge, lars_path
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from biasvariance.evaluation.decomposition import TEST_POINTS
from biasvariance.labs.remedies.study import blocks, population
from biasvariance.labs.remedies.treatments import HIGH_DEGREE, MEMBERS, treatment
from biasvariance.models.ensembles import Resampler
from biasvariance.populations.curves import CURVES
from peer import Peer


def _powers(settings, x, degree):
    curve = CURVES[settings.target]
    centred = (2 * x - curve.low - curve.high) / (curve.high - curve.low)
    return centred ** np.arange(1, degree + 1)


def _polynomial(settings, x, y, at, degree, counts=None):
    model = LinearRegression(tol=1e-12).fit(_powers(settings, x, degree), y, counts)
    return model.predict(_powers(settings, at, degree))


def _penalised(settings, x, y, at, penalties):
    scaler = StandardScaler().fit(_powers(settings, x, HIGH_DEGREE))
    columns, wanted = (scaler.transform(_powers(settings, v, HIGH_DEGREE)) for v in (x, at))
    if settings.remedy == "lasso":
        # Coordinate descent does not converge on powers at these penalties; one LARS path does.
        alphas, _, path = lars_path(columns, y - y.mean(), method="lasso", alpha_min=5e-6 * y.std())
    for penalty in penalties:
        if not penalty:
            yield _polynomial(settings, x, y, at, HIGH_DEGREE)
        elif settings.remedy == "ridge":
            yield Ridge(alpha=len(y) * penalty).fit(columns, y).predict(wanted)
        else:
            slopes = [np.interp(-penalty * y.std(), -alphas, row) for row in path]
            yield y.mean() + wanted @ slopes


def _averaged(settings, x, y, at, resamples):
    def fit(counts, features):
        if settings.remedy == "bagging" and settings.start == "underfit":
            return _polynomial(settings, x, y, at, 1, counts)
        depth = None if settings.start == "overfit" else 1
        tree = DecisionTreeRegressor(max_depth=depth, max_features=features, random_state=chance)
        return tree.fit(x, y, counts).predict(at)

    chance = np.random.RandomState(int(resamples[0] @ np.arange(len(y)) ** 2))
    totals = np.cumsum([fit(c, min(settings.features, x.shape[1])) for c in resamples], axis=0)
    return [fit(None, None), *(totals[size - 1] / size for size in MEMBERS[1:])]


def _every_dose(settings, values, trainings, place, seed, test):
    """One set's predictions at the test inputs and then at its own, with its responses."""
    samples = [(t.x[..., place], t.y[:, place]) for t in trainings]
    if settings.remedy == "data":
        degree = HIGH_DEGREE if settings.start == "overfit" else 1
        return [(_polynomial(settings, x, y, np.vstack([test, x]), degree), y) for x, y in samples]
    ((x, y),) = samples
    at = np.vstack([test, x])
    if settings.remedy in ("bagging", "forest"):
        resamples, _ = Resampler(np.ones(len(y)), seed, place).draw(MEMBERS[-1])
        fits = _averaged(settings, x, y, at, resamples)
    elif settings.remedy in ("ridge", "lasso"):
        fits = _penalised(settings, x, y, at, values)
    elif settings.remedy == "degree":
        fits = [_polynomial(settings, x, y, at, degree) for degree in values]
    else:
        model = {
            "knn": KNeighborsRegressor,
            "depth": lambda depth: DecisionTreeRegressor(max_depth=depth),
            "leaf": lambda size: DecisionTreeRegressor(min_samples_leaf=size),
            "pruning": lambda alpha: DecisionTreeRegressor(ccp_alpha=alpha * y.var()),
        }[settings.remedy]
        fits = [model(value).fit(x, y).predict(at) for value in values]
    return [(fit, y) for fit in fits]


def scikit_learn_loop(settings):
    """A forest's choices of input are scikit-learn's own, so it agrees only statistically."""
    test, truth = population(settings).test_points(TEST_POINTS)
    test, values = test.reshape(TEST_POINTS, -1), treatment(settings).values
    predictions, train_mse = [], []
    for trainings, seed in blocks(settings):
        for place in range(trainings[0].sets):
            doses = _every_dose(settings, values, trainings, place, seed, test)
            predictions.append([fit[:TEST_POINTS] for fit, _ in doses])
            train_mse.append([np.mean((fit[TEST_POINTS:] - y) ** 2) for fit, y in doses])
    predictions = np.array(predictions)
    columns = {
        "bias2": ((predictions.mean(axis=0) - truth) ** 2).mean(axis=1),
        "variance": predictions.var(axis=0).mean(axis=1),
        "train_mse": np.mean(train_mse, axis=0),
    }
    return {
        f"curve.{dose}.{name}": value
        for name, column in columns.items()
        for dose, value in enumerate(column)
        if value > 1e-12  # A relative tolerance means nothing for a perfect fit.
    }


# scikit-learn's trees round inputs to single precision, which moves a few across a threshold.
PEERS = [Peer("remedies", "a scikit-learn loop", scikit_learn_loop, tolerance=1e-3)]
