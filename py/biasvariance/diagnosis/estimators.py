"""A scikit-learn-style estimator as a `ModelPath`. Only clones of it are ever fitted."""

import copy
import math
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from biasvariance.arrays import Floats, Indices
from biasvariance.diagnosis.fitting import Candidate
from biasvariance.errors import InputError
from biasvariance.models.training import Training
from biasvariance.streams import stream
from biasvariance.tables.sheet import quoted


class Originals(NamedTuple):
    """The user's own X and y. The path is then given row numbers, and hands these rows on."""

    X: Any
    y: Any

    def take(self, rows: Indices) -> Any:
        return self.X.iloc[rows] if hasattr(self.X, "iloc") else self.X[rows]


Fit: TypeAlias = tuple[Any, Any, Any, Any]  # The arguments of `_fit_and_predict`.


def _fit_and_predict(estimator: Any, X: Any, y: Any, at: Any) -> Any:
    estimator.fit(X, y)
    return np.asarray(estimator.predict(at))


def _fit_and_predict_elsewhere(*fit: Any) -> Any:
    """Under Dask, an estimator would by default add up its own parts in a varying order."""
    with import_module("joblib").parallel_config(n_jobs=1):
        return _fit_and_predict(*fit)


class EstimatorPath:
    """The knob's values are the keys of `settings`, which holds the parameters to set for each."""

    def __init__(
        self,
        estimator: Any,
        settings: dict[float, dict[str, Any]],
        seed: int,
        n_jobs: int | None,
        originals: Originals | None,
    ) -> None:
        self._estimator, self._settings, self._originals = estimator, settings, originals
        self._chance, self._run = stream(seed, "estimator seeds"), _runner(n_jobs)

    def __call__(self, training: Training, at: Floats, knobs: Floats) -> Floats:
        sets = max(training.sets, at.shape[-1])
        predictions = np.empty((len(knobs), len(at), sets))
        places: list[tuple[int, int, dict[Any, float]]] = []

        def fits() -> Iterator[Fit]:
            for index in range(sets):
                x, y, counts, where = (
                    part[..., index % part.shape[-1]]
                    for part in (training.x, training.y, training.weights, at)
                )
                rows = np.arange(len(y)).repeat(counts.astype(np.intp))
                if training.classes and not np.ptp(y[rows]):
                    predictions[..., index] = y[rows[0]]  # Many classifiers refuse a lone class.
                    continue
                labels = y[rows]
                if training.classes and self._originals:
                    labels = self._originals.y[x[rows, 0].astype(np.intp)]
                    if labels.dtype == object and not isinstance(labels[0], str):
                        labels = np.array(labels.tolist())  # Gaps, now dropped, made them objects.
                codes = dict(zip(labels.tolist(), y[rows], strict=True)) if training.classes else {}
                seed = int(self._chance.random() * 2**31)
                for place, knob in enumerate(knobs.tolist()):
                    places.append((place, index, codes))
                    fresh = _fresh(self._estimator, self._settings[knob], seed)
                    # Each fit has its own copies, for an estimator may write to them.
                    yield fresh, self._inputs(x[rows]), labels.copy(), self._inputs(where)

        answers = self._run(fits())
        for (place, index, codes), answer in zip(places, answers, strict=True):
            predictions[place, :, index] = _as_numbers(answer, len(at), codes)
        return predictions

    def _inputs(self, x: Floats) -> Any:
        return self._originals.take(x[:, 0].astype(np.intp)) if self._originals else x.copy()


def estimator_candidate(
    estimator: Any,
    knob: str | None,
    grid: Iterable[Any] | None,
    seed: int,
    n_jobs: int | None,
    originals: Originals | None = None,
) -> Candidate:
    """`knob` names a parameter to try at each value in `grid`, and at the estimator's own."""
    name = type(estimator).__name__
    if (knob is None) != (grid is None):
        raise InputError("Give both knob, the name of a parameter, and grid, its values to try.")
    labels: Sequence[str] | None = [name]
    settings: dict[float, dict[str, Any]] = {0.0: {}}
    current = 0
    if knob is not None and grid is not None:
        if knob not in (parameters := _parameters(estimator)):
            known = ", ".join(parameters) or "none"
            raise InputError(f"{name} has no parameter {quoted(knob)}. It has {known}.")
        given = [v.item() if isinstance(v, np.generic) else v for v in (*grid, parameters[knob])]
        if all(isinstance(v, Real) and not isinstance(v, bool) and math.isfinite(v) for v in given):
            labels, settings = None, {float(v): {knob: v} for v in sorted(given)}
            current = list(settings).index(given[-1])
        else:
            named = {str(value): value for value in given}
            labels, current = list(named), list(named).index(str(given[-1]))
            settings = {float(i): {knob: value} for i, value in enumerate(named.values())}
    path = EstimatorPath(estimator, settings, seed, n_jobs, originals)
    knobs = np.array(list(settings))
    return Candidate(name, knob or "", path, knobs, labels, current, reads_rows=bool(originals))


def check_estimator(estimator: Any) -> None:
    if isinstance(estimator, type):
        raise InputError(f"Give an instance, {estimator.__name__}(), not the class itself.")
    if not all(callable(getattr(estimator, method, None)) for method in ("fit", "predict")):
        raise InputError(
            "The first argument must be a model's name, or an estimator with fit and predict "
            f"methods, not {type(estimator).__name__}."
        )


def task_of(estimator: Any) -> str:
    """What the estimator says that it does, or "auto"."""
    if hasattr(estimator, "__sklearn_tags__"):
        kind = estimator.__sklearn_tags__().estimator_type
    else:
        kind = getattr(estimator, "_estimator_type", None)
    return {"classifier": "classification", "regressor": "regression"}.get(kind, "auto")


def _parameters(estimator: Any) -> dict[str, Any]:
    own = estimator.get_params() if hasattr(estimator, "set_params") else vars(estimator)
    return dict(own)


def _fresh(estimator: Any, parameters: dict[str, Any], seed: int) -> Any:
    """An unset `random_state` gets a seed, so that a result repeats wherever it is computed."""
    if not hasattr(estimator, "set_params"):
        fresh = copy.deepcopy(estimator)
        vars(fresh).update(copy.deepcopy(parameters))
        return fresh
    # Unlike a copy, scikit-learn's clone forgets an earlier fit, which a warm start would reuse.
    clone = (
        sys.modules["sklearn"].clone if hasattr(estimator, "__sklearn_clone__") else copy.deepcopy
    )
    fresh = clone(estimator)
    fresh.set_params(**copy.deepcopy(parameters))
    unset = [
        name
        for name, value in fresh.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    fresh.set_params(**dict.fromkeys(unset, seed))
    return fresh


def _runner(n_jobs: int | None) -> Callable[[Iterable[Fit]], list[Any]]:
    if n_jobs is None:
        return lambda fits: [_fit_and_predict(*fit) for fit in fits]
    if not isinstance(n_jobs, int | np.integer) or n_jobs == 0:
        raise InputError(f"n_jobs must be a number of workers, or -1 for all, not {n_jobs!r}.")
    try:
        joblib = import_module("joblib")
    except ImportError:
        raise InputError("n_jobs needs joblib: pip install 'biasvariance[parallel]'.") from None
    task = joblib.delayed(_fit_and_predict_elsewhere)
    return lambda fits: list(joblib.Parallel(n_jobs)(task(*fit) for fit in fits))


def _as_numbers(answer: Any, rows: int, codes: dict[Any, float]) -> Floats:
    if answer.size != rows:
        raise InputError(f"predict must return one value per row, not {answer.shape} for {rows}.")
    if not codes:
        numbers: Floats = answer.ravel().astype(np.float64)
        if np.isnan(numbers).any():
            raise InputError("predict returned NaN, so its error cannot be measured.")
        return numbers
    try:
        return np.array([codes[label] for label in answer.ravel().tolist()])
    except KeyError as error:
        raise InputError(
            f"predict returned {error}, which is none of the classes. If the target is a "
            "quantity, pass task='regression'."
        ) from None
