"""The bootstrap beside mlxtend, and a whole diagnosis beside scikit-learn, on the same rows.

Each side takes a table's bytes. The peers' libraries are imported only when they run, so that our
side can run in Pyodide.
"""

from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from typing import NamedTuple

import numpy as np

from biasvariance.diagnosis.bootstrap import bootstrap_rows
from biasvariance.diagnosis.candidates import built_in
from biasvariance.diagnosis.curves import SHARES
from biasvariance.diagnosis.fitting import Fitter, finish
from biasvariance.diagnosis.folds import NESTED_FOLDS, make_folds
from biasvariance.diagnosis.options import DiagnosisOptions
from biasvariance.diagnosis.problem import prepare
from biasvariance.diagnosis.run import report
from biasvariance.diagnosis.selection import select
from biasvariance.evaluation.resampling import bootstrap_counts
from biasvariance.models.catalogue import MODELS
from biasvariance.models.ensembles import TREES
from biasvariance.streams import stream
from biasvariance.tables.read import read_table

TERMS = ("loss", "bias2_plus_noise", "variance")
COMPARED_DEPTH = 6  # Deeper, which feature wins a tied split moves the variance by a few per cent.


class TablePeer(NamedTuple):
    """`file` is in the reference data. `ours(data)` and `theirs(data)` return named numbers."""

    work: str
    name: str
    file: str
    ours: Callable[[bytes], Mapping[str, float]]
    theirs: Callable[[bytes], Mapping[str, float]]
    goal: float
    tolerance: float

    def gap(self, ours, theirs):
        """The largest relative difference, which must be within `tolerance`."""
        return max(abs(ours[name] / value - 1) for name, value in theirs.items())


def _set_up(data, given):
    sheet, options = read_table(data, "table"), DiagnosisOptions.parse(given)
    problem = prepare(sheet, select(sheet, options), options)
    return options, problem, make_folds(problem, NESTED_FOLDS, nested=True)


def _arrays(problem):
    """The peers take complete, numeric tables."""
    return np.column_stack([feature.values for feature in problem.features]), problem.y


def _resamples(problem, rows, rounds):
    groups = problem.units[rows] if problem.copies else None
    for counts in bootstrap_counts(len(rows), rounds, 1, stream(problem.seed, "bootstrap"), groups):
        yield np.arange(len(rows)).repeat(counts[:, 0].astype(np.intp))


def our_bootstrap(data, **given):
    options, problem, folds = _set_up(data, given)
    fitter = Fitter(problem, built_in(options.model, problem, options))
    train, test = map(folds.rows, folds.outer[0])
    found = finish(bootstrap_rows(fitter, options.rounds, train, test))
    return {
        f"{index}.{name}": float(value)
        for name in TERMS
        for index, value in enumerate(getattr(found, name).value)
    }


def mlxtend_bootstrap(data, **given):
    from unittest.mock import patch

    mlxtend = import_module("mlxtend.evaluate.bias_variance_decomp")
    options, problem, folds = _set_up(data, given)
    (X, y), (train, test) = _arrays(problem), map(folds.rows, folds.outer[0])
    resamples, found = list(_resamples(problem, train, options.rounds)), {}
    for index, knob in enumerate(options.grid):
        # Our resamples, ready drawn, take the place of its own, so the answers can be compared.
        def draw(_, X, y, waiting=iter(resamples)):  # noqa: B008
            rows = next(waiting)
            return X[rows], y[rows]

        model = _estimator(options.model, knob, X[train], y[train])
        with patch.object(mlxtend, "_draw_bootstrap_sample", draw):
            terms = mlxtend.bias_variance_decomp(
                model, X[train], y[train], X[test], y[test], "mse", options.rounds
            )
        found |= {f"{index}.{name}": value for name, value in zip(TERMS, terms, strict=True)}
        if options.model == "tree" and knob > COMPARED_DEPTH:
            del found[f"{index}.variance"]
    return found


def _estimator(name, knob, X, y):
    """Our model, with its penalty converted for training data like `X` and `y`."""
    from sklearn import dummy, ensemble, linear_model, neighbors, pipeline, preprocessing, tree

    scaled = partial(pipeline.make_pipeline, preprocessing.StandardScaler())
    match name:
        case "polynomial" if knob:
            powers = preprocessing.FunctionTransformer(
                lambda x: np.hstack([x**power for power in range(1, int(knob) + 1)])
            )
            return scaled(powers, linear_model.LinearRegression(tol=1e-14))
        case "polynomial":
            return dummy.DummyRegressor()
        case "ridge":
            return scaled(linear_model.Ridge(len(y) * knob))
        case "lasso":
            return scaled(linear_model.Lasso(knob * y.std()))
        case "knn":
            return scaled(neighbors.KNeighborsRegressor(min(int(knob), len(y))))
        case "tree":
            return tree.DecisionTreeRegressor(max_depth=int(knob), random_state=0)
    features = -(-X.shape[1] // 3)
    return ensemble.RandomForestRegressor(
        TREES, max_depth=int(knob), max_features=features, random_state=0
    )


def our_diagnosis(data, **given):
    found = report(read_table(data, "table"), DiagnosisOptions.parse(given))
    errors = {row["model"]: row["test_error"] for row in found.tables["comparison"]}
    return errors | found.numbers


def scikit_learn_diagnosis(data, **given):
    """It shares fits between the nested estimate, the curve and the comparison, just as we do."""
    options, problem, folds = _set_up(data, given)
    (X, y), everything = _arrays(problem), np.arange(len(problem.y))

    def predict(name, knobs, train, test):
        models = (_estimator(name, knob, X[train], y[train]) for knob in knobs)
        return np.array([model.fit(X[train], y[train]).predict(X[test]) for model in models])

    knobs = {name: built_in(name, problem).knobs for name in MODELS}
    found, curves = {}, {}
    for name, values in knobs.items():
        totals = {}
        for split in folds.nested:
            test = folds.rows(split.test)
            losses = (predict(name, values, folds.rows(split.train), test) - y[test]) ** 2
            for block in split.test:
                totals[split, block] = losses[:, folds.blocks[test] == block].sum(axis=1)
        outer = np.array([totals[split, split.test[0]] for split in folds.outer])
        choices = [sum(map(totals.get, folds.choosers[b])).argmin() for b in range(len(outer))]
        found[name] = outer[np.arange(len(outer)), choices].sum() / len(y)
        curves[name] = outer.sum(axis=0) / len(y)
    name = min(curves, key=lambda name: curves[name].min())
    best = curves[name].argmin()
    predict(name, knobs[name], everything, everything)  # The training errors.
    for share in (1, *SHARES):  # The learning curve.
        for train, test in (map(folds.rows, split) for split in folds.outer):
            train = train[: round(share * len(train))]
            predict(name, knobs[name][best : best + 1], train, np.append(test, train[:1000]))
    scored, fits = everything[:2000], []
    for rows in _resamples(problem, everything, options.rounds):
        unseen = ~np.isin(scored, rows)
        fits.append(np.where(unseen, predict(name, knobs[name], rows, scored)[best], np.nan))
    loss = np.nanmean((np.array(fits) - y[scored]) ** 2, axis=0).mean()
    return found | {"cv_error": curves[name][best], "loss": loss}


def _bootstrap_peer(work, file, goal, tolerance, **given):
    given |= {"grid": range(1, 11), "rounds": 200}
    sides = (partial(side, **given) for side in (our_bootstrap, mlxtend_bootstrap))
    return TablePeer(work, "mlxtend", file, *sides, goal, tolerance)


# scikit-learn breaks tied splits at random and draws its own forests, so trees agree only roughly.
TABLE_PEERS = [
    _bootstrap_peer(
        "Bootstrap, Auto, degrees 1–10",
        "islr/Auto.csv",
        goal=100,
        tolerance=1e-6,
        target="mpg",
        features="horsepower",
        model="polynomial",
    ),
    _bootstrap_peer(
        "Bootstrap, power plant, depths 1–10",
        "tables/power_plant.csv",
        goal=5,
        tolerance=0.02,
        target="PE",
        model="tree",
    ),
    TablePeer(
        "A whole diagnosis, Auto",
        "scikit-learn",
        "islr/Auto.csv",
        partial(our_diagnosis, target="mpg"),
        partial(scikit_learn_diagnosis, target="mpg"),
        goal=2,
        tolerance=0.1,
    ),
]
