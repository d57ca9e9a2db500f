"""The figures of a diagnosis."""

from collections.abc import Sequence

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.diagnosis.fitting import Candidate
from biasvariance.diagnosis.study import Study
from biasvariance.evaluation.decomposition import Decomposition
from biasvariance.evaluation.resampling import Bootstrap
from biasvariance.experiment.figure import Axis, Band, Bars, Figure, Line, Mark, Points, Role, Rule

ERROR_RATE, SQUARED_ERROR = "error rate", "mean squared error"
TAME_RATE = 0.2  # A lower error rate is never clipped.
HEADROOM = 1.12
WIDE = 30  # A range whose ends differ by this factor gets a log scale.
LONGEST_TICK = 12


def figures(study: Study, measure: str) -> list[Figure]:
    along_knob = [_validation(study, measure)] if len(study.candidate.knobs) > 1 else []
    return [
        *along_knob,
        _learning(study, measure),
        _comparison(study, measure),
        bootstrap_figure(study.candidate, study.bootstrap, study.judged, measure),
    ]


def _knob_axis(candidate: Candidate) -> tuple[Axis, Floats]:
    """The axis, and where each value lies on it."""
    knobs = candidate.knobs
    wide = (knobs > 0).any() and knobs.max() >= WIDE * knobs[knobs > 0].min()
    if candidate.labels is None and not (wide and knobs.min() <= 0):
        whole = bool((knobs % 1 == 0).all())
        return Axis(candidate.knob, knobs.min(), knobs.max(), log=bool(wide), whole=whole), knobs
    # Words, and a log scale that reaches 0, are spaced evenly.
    places = np.argsort(np.argsort(knobs)).astype(np.float64)
    names = candidate.labels or [f"{knob:g}" for knob in knobs]
    ticks = {place: name[:LONGEST_TICK] for place, name in zip(places, names, strict=True)}
    shown = dict(sorted(ticks.items())[:: -(-len(knobs) // 6)])
    return Axis(candidate.knob, 0, len(knobs) - 1, ticks=shown), places


def _error_axis(label: str, values: Sequence[Floats], ceiling: float) -> Axis:
    """Wild errors are clipped at `ceiling`, so that they cannot flatten the rest."""
    shown = np.concatenate(values)
    ceiling = max(ceiling, TAME_RATE) if label == ERROR_RATE else ceiling
    high = HEADROOM * min(float(np.nanmax(shown, initial=0)), ceiling)
    return Axis(label, 0, high or 1)


def _ceiling(study: Study) -> float:
    judged = study.validation.error[study.judged]
    return max(min(4 * judged, 1.5 * study.baseline.error.mean), 2 * study.validation.error.min())


def _curves(x: Floats, train: Floats, error: Floats, se: Floats) -> list[Mark]:
    order = np.argsort(x)
    x, train, error, se = (values[order] for values in (x, train, error, se))
    return [
        Band(x, np.maximum(error - se, 0), error + se, "validation"),
        Line(x, train, "train", "train"),
        Line(x, error, "validation", "held out"),
    ]


def _with_baseline(study: Study, axis: Axis) -> list[Mark]:
    baseline = study.baseline.error.mean
    return [Rule("y", baseline, "before", "baseline")] if baseline <= axis.high else []


def _validation(study: Study, measure: str) -> Figure:
    axis, x = _knob_axis(study.candidate)
    error, se = study.validation.error, study.validation.se
    least = study.baseline.error.mean / 1000
    y = _error_axis(measure, [error + se, study.train_error], max(_ceiling(study), least))
    yours = [] if study.judged == study.best else [Rule("x", x[study.judged], "current", "yours")]
    marks = [
        *yours,
        *_with_baseline(study, y),
        *_curves(x, study.train_error, error, se),
        Points([x[study.best]], [error[study.best]], "validation", "best", style="large"),
    ]
    return Figure(f"Validation curve: {study.candidate.name}", axis, y, marks)


def _learning(study: Study, measure: str) -> Figure:
    rows, train, error, se, _ = study.learning
    x, least = rows.astype(np.float64), study.baseline.error.mean / 1000
    y = _error_axis(measure, [error + se, train], max(3 * error[-1], least))
    marks = [
        *_with_baseline(study, y),
        *_curves(x, train, error, se),
        Points(x, error, "validation"),
        Points(x, train, "train"),
    ]
    axis = Axis("training rows", min(x[0], x[-1] / 2), x[-1], log=True, whole=True)
    return Figure("Learning curve: would more rows help?", axis, y, marks)


def _comparison(study: Study, measure: str) -> Figure:
    standings = [*study.models, study.baseline]
    places = np.arange(len(standings), 0, -1, dtype=np.float64)
    error, se, _ = np.array([standing.error for standing in standings]).T
    chosen = np.array([standing.name == study.candidate.name for standing in standings])
    axis = _error_axis(measure, [error + se], 2 * study.baseline.error.mean)
    names = {float(y): s.name[: 2 * LONGEST_TICK] for y, s in zip(places, standings, strict=True)}
    shown = np.minimum(error, axis.high)
    marks: list[Mark] = [
        Rule("x", study.baseline.error.mean, "before"),
        Line(np.column_stack([np.maximum(error - se, 0), error + se]), places[:, None], "test"),
        Points(shown[~chosen], places[~chosen], "test"),
        Points(shown[chosen], places[chosen], "test", style="large"),
    ]
    title = "Each model, tuned, ± one standard error"
    return Figure(title, axis, Axis("", 0.4, len(standings) + 0.6, ticks=names), marks)


def bootstrap_figure(
    candidate: Candidate, bootstrap: Bootstrap, judged: int, measure: str
) -> Figure:
    terms: dict[str, tuple[Role, Floats]] = {
        "bias² + noise": ("bias", bootstrap.bias2_plus_noise.value),
        "variance": ("variance", bootstrap.variance.value),
        "error": ("test", bootstrap.loss.value),
    }
    return _terms("Bootstrap: where the error comes from", candidate, terms, judged, measure)


def population_figure(candidate: Candidate, study: Decomposition, judged: int) -> Figure:
    terms: dict[str, tuple[Role, Floats]] = {
        "bias²": ("bias", study.bias2.value),
        "variance": ("variance", study.variance.value),
        "noise": ("noise", np.full(len(candidate.knobs), study.noise)),
        "error": ("test", study.test_mse.value),
    }
    return _terms("Where the error comes from", candidate, terms, judged, SQUARED_ERROR)


def _terms(
    title: str,
    candidate: Candidate,
    terms: dict[str, tuple[Role, Floats]],
    judged: int,
    measure: str,
) -> Figure:
    """A line for each term along the knob, or a bar if the knob has one value."""
    y = _error_axis(
        measure, [values for _, values in terms.values()], 3 * terms["error"][1][judged]
    )
    if len(candidate.knobs) == 1:
        bars = [Bars([place], values, role) for place, (role, values) in enumerate(terms.values())]
        axis = Axis("", -0.6, len(terms) - 0.4, ticks=dict(enumerate(terms)))
        return Figure(title, axis, y, bars)
    axis, x = _knob_axis(candidate)
    order = np.argsort(x)
    lines = [Line(x[order], values[order], role, name) for name, (role, values) in terms.items()]
    return Figure(title, axis, y, [Rule("x", x[judged], "current"), *lines])
