"""`diagnose` and `decompose`, for callers in Python."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.diagnosis import decompositions, inputs, run
from biasvariance.diagnosis.bootstrap import bootstrap_curve
from biasvariance.diagnosis.candidates import built_in, on_values
from biasvariance.diagnosis.estimators import check_estimator, estimator_candidate, task_of
from biasvariance.diagnosis.fitting import Candidate, Fitter, finish
from biasvariance.diagnosis.folds import NESTED_FOLDS, make_folds
from biasvariance.diagnosis.notes import Context
from biasvariance.diagnosis.options import DiagnosisOptions, PopulationOptions
from biasvariance.diagnosis.problem import prepare
from biasvariance.diagnosis.selection import select
from biasvariance.drawing.report import Report
from biasvariance.errors import InputError
from biasvariance.evaluation import decomposition
from biasvariance.models.catalogue import MODELS
from biasvariance.populations.curves import CURVES, Curve, CurvePopulation
from biasvariance.tables.sheet import Sheet

ROUNDS = 200
SHOWN_FITS = 30


def diagnose(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    knob: str | None = None,
    grid: Iterable[Any] | None = None,
    groups: Any = None,
    time: Any = None,
    n_jobs: int | None = None,
    **options: object,
) -> Report:
    """Say whether a model underfits or overfits a table, and what to try next.

    >>> diagnose(DecisionTreeRegressor(), X, y, knob="max_depth", grid=[2, 4, 8])  # doctest: +SKIP
    >>> diagnose("auto", frame, "price", groups="street")  # doctest: +SKIP

    `estimator` has `fit` and `predict`, and is left unmodified; or it names a built-in model, or
    is "auto" for the best of them. `X` is an array or a data frame. `y`, `groups` and `time` are
    values, or names of columns of `X`. `knob` names a parameter to try at each value in `grid`.
    `n_jobs` spreads an estimator's fits through joblib. `options` are the command's, such as `cv`,
    `features`, `task`, `compare`, `rounds` and `seed`.
    """
    roles = {"target": y, "groups": groups, "time": time}
    return run.report(*_set_up(estimator, X, roles, knob, grid, n_jobs, options))


def decompose(
    estimator: Any,
    X: Any = None,
    y: Any = None,
    *,
    population: str | Callable[[Floats], Floats] | decomposition.Population | None = None,
    knob: str | None = None,
    grid: Iterable[Any] | None = None,
    groups: Any = None,
    time: Any = None,
    n_jobs: int | None = None,
    **options: object,
) -> Report:
    """Measure a model's variance and bias, with Monte Carlo errors.

    >>> decompose(DecisionTreeRegressor(), X, y).numbers["variance"]  # doctest: +SKIP
    >>> decompose(DecisionTreeRegressor(), population="wave").numbers["bias2"]  # doctest: +SKIP

    On a table, the model is refitted to `rounds` bootstrap resamples, and bias² + noise is one
    term, because data alone cannot part them. The arguments are those of `diagnose`.

    On a `population` all three terms are known. It is the name of a curve, a function on [0, 1], or
    an object like `CurvePopulation`. `options` are then `n`, `sigma`, `sets` and `seed`.
    """
    if isinstance(estimator, str) and estimator not in MODELS:
        raise InputError(f"Name one of {', '.join(MODELS)}, or give an estimator.")
    if population is not None and all(part is None for part in (X, y, groups, time)):
        return _on_population(estimator, population, knob, grid, n_jobs, options)
    if population is not None or X is None or y is None:
        raise InputError("Give either X and y, or population, such as population='wave'.")
    if unused := {"cv", "compare"} & set(options):
        raise InputError(f"{min(unused)} is a setting of diagnose, not of decompose.")
    roles = {"target": y, "groups": groups, "time": time}
    options = {"rounds": ROUNDS} | options
    sheet, parsed, own = _set_up(estimator, X, roles, knob, grid, n_jobs, options)
    selection = select(sheet, parsed, as_given=own is not None)
    problem = prepare(sheet, selection, parsed)
    candidate = own or built_in(estimator, problem, parsed)
    folds = make_folds(problem, NESTED_FOLDS)
    bootstrap = finish(bootstrap_curve(Fitter(problem, candidate), parsed.rounds, folds))
    context = Context(sheet, parsed, selection, problem, [candidate])
    params = {k: v for k, v in run.params(parsed, own).items() if k not in ("cv", "compare")}
    return Report("decompose", params, decompositions.table_result(bootstrap, context))


def _set_up(
    estimator: Any,
    X: Any,
    roles: dict[str, Any],
    knob: str | None,
    grid: Iterable[Any] | None,
    n_jobs: int | None,
    options: dict[str, object],
) -> tuple[Sheet, DiagnosisOptions, Candidate | None]:
    if repeated := {"model", "target"} & set(options):
        raise InputError(f"Leave out {min(repeated)}: the arguments are the model, X and y.")
    if isinstance(estimator, str):
        sheet, names = inputs.gather(X, roles)
        named = {"model": estimator, "grid": _built_in_grid(knob, grid)}
        return sheet, DiagnosisOptions.parse(options | names | named), None
    _check(estimator, options)
    sheet, names = inputs.gather(X, roles)
    parsed = DiagnosisOptions.parse({"task": task_of(estimator)} | options | names)
    originals = inputs.originals(X, roles["target"], sheet, select(sheet, parsed, as_given=True))
    return sheet, parsed, estimator_candidate(estimator, knob, grid, parsed.seed, n_jobs, originals)


def _check(estimator: Any, options: dict[str, object]) -> None:
    check_estimator(estimator)
    if "current" in options:
        raise InputError("An estimator is judged at its own setting, so leave out current.")


def _built_in_grid(knob: str | None, grid: Iterable[Any] | None) -> Iterable[Any]:
    if knob is not None:
        raise InputError("A built-in model has one knob of its own, so give only grid.")
    return () if grid is None else grid


def _on_population(
    estimator: Any,
    given: Any,
    knob: str | None,
    grid: Iterable[Any] | None,
    n_jobs: int | None,
    options: dict[str, object],
) -> Report:
    if isinstance(estimator, str):
        settings = PopulationOptions.parse(options | {"grid": _built_in_grid(knob, grid)})
        values = settings.grid or MODELS[estimator].values
        candidate = on_values(estimator, values, settings.current, settings.seed)
    else:
        _check(estimator, options)
        if task_of(estimator) == "classification":
            raise InputError("A population has a numeric response, so it needs a regressor.")
        settings = PopulationOptions.parse(options)
        candidate = estimator_candidate(estimator, knob, grid, settings.seed, n_jobs)
    population = _population(given, settings.sigma, "sigma" in options)
    work = decomposition.decompose(
        candidate.path,
        candidate.knobs,
        population,
        n=settings.n,
        sets=settings.sets,
        seed=settings.seed,
        shown=SHOWN_FITS,
    )
    (last,) = deque(work, maxlen=1)
    assert last.estimate
    x, truth = population.test_points(decomposition.TEST_POINTS)
    result = decompositions.population_result(candidate, last.estimate(), x, truth)
    params = run.params(settings, candidate) | {"sigma": population.sigma}
    return Report("decompose", params, result)


def _population(given: Any, sigma: float, sigma_given: bool) -> decomposition.Population:
    if hasattr(given, "samples"):
        if sigma_given:
            raise InputError("This population has its own sigma, so leave sigma out.")
        own: decomposition.Population = given
        return own
    if callable(given):
        return CurvePopulation(Curve("f", np.vectorize(given, [float]), 0, 1, (0, 1)), sigma)
    if not isinstance(given, str) or given not in CURVES:
        raise InputError(f"population must be a function or one of {', '.join(CURVES)}.")
    return CurvePopulation(CURVES[given], sigma)
