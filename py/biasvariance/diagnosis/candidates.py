"""The models to try on a table, with values and a number of rows that suit its size."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.diagnosis.encoding import Encoding
from biasvariance.diagnosis.fitting import Candidate
from biasvariance.diagnosis.options import DiagnosisOptions
from biasvariance.diagnosis.problem import Problem
from biasvariance.errors import InputError
from biasvariance.models.catalogue import MODELS
from biasvariance.models.ensembles import TREES, forest_path
from biasvariance.models.knn import knn_left_out
from biasvariance.models.polynomial_path import PORTABLE_FACTORING
from biasvariance.models.training import ModelPath, Training

RANGES = {"degree": (0, 30), "penalty": (0, 1e12), "K": (1, 1000), "depth": (0, 100)}
MOST_POWERS = 200  # Columns, by default, in a polynomial of degree above 1.
DEEPER = (12, 15, 20)
ROWS_FOR_DEEPER = 2000


def own_model(path: ModelPath, knobs: Floats, name: str = "yours", knob: str = "knob") -> Candidate:
    """A user's model. It is given features that are already encoded and filled in."""
    return Candidate(name, knob, path, np.asarray(knobs, dtype=np.float64))


def built_in(name: str, problem: Problem, options: DiagnosisOptions | None = None) -> Candidate:
    """`options` give the values to try and to judge, if this is the model that they name."""
    columns = Encoding(problem.features).width
    numeric = sum(not feature.levels for feature in problem.features)
    values = options.grid if options and options.grid else _defaults(name, problem, numeric)
    candidate = on_values(name, values, options.current if options else None, problem.seed)
    if name == "polynomial":
        columns += numeric * max(int(candidate.knobs.max()) - 1, 0)
    most_rows, cost = _budget(name, columns, max(problem.classes, 1))
    return candidate._replace(most_rows=int(most_rows), cost=cost)


def on_values(name: str, values: Iterable[float], current: float | None, seed: int) -> Candidate:
    model = MODELS[name]
    ordered = sorted({*values, *([] if current is None else [current])}, reverse=not model.rising)
    low, high = RANGES[model.knob]
    for value in ordered:
        if not low <= value <= high or (model.whole and value % 1):
            kind = "a whole number" if model.whole else "a number"
            raise InputError(f"{model.knob} must be {kind} from {low} to {high:g}, not {value:g}.")
    return Candidate(
        name,
        model.knob,
        partial(forest_path, seed=seed) if name == "forest" else model.path,
        np.array(ordered, dtype=np.float64),
        current=None if current is None else ordered.index(current),
        limits=(low, high),
        leave_one_out=_knn_left_out if name == "knn" else model.leave_one_out,
    )


def _defaults(name: str, problem: Problem, numeric: int) -> list[float]:
    values, rows = list(MODELS[name].values), len(problem.y)
    if name == "polynomial":
        return [degree for degree in values if degree <= 1 or degree * numeric <= MOST_POWERS]
    if name == "knn":
        return [k for k in values if k < rows]
    deep = MODELS[name].knob == "depth" and rows >= ROWS_FOR_DEEPER
    return [*values, *DEEPER] if deep else values


def _budget(name: str, columns: int, outputs: int) -> tuple[float, float]:
    """The most rows that one fit may learn from, and a fit's rough cost for each row."""
    match name:
        case "knn":
            return np.clip(50_000 / columns, 1000, 10_000), 100 * columns
        case "tree":
            return np.clip(1e6 / (columns * outputs), 1000, 100_000), 300 * columns
        case "forest":
            return np.clip(50_000 / (columns * outputs), 500, 10_000), 150 * TREES * columns
    size = columns + outputs
    work = 0.9 * PORTABLE_FACTORING if name == "polynomial" else 1e9
    return max(min(5e6 / size, work / size**2), 3 * size), 30 + size * (size + 10)


def _knn_left_out(data: Training, knobs: Floats) -> Floats:
    return knn_left_out(data.x[..., 0], data.y[:, 0], knobs, data.classes)
