"""A finished study as a result: its verdict, numbers, tables and figures."""

import numpy as np
from numpy.typing import NDArray

from biasvariance.diagnosis import verdict
from biasvariance.diagnosis.figures import ERROR_RATE, SQUARED_ERROR, figures
from biasvariance.diagnosis.fitting import Candidate
from biasvariance.diagnosis.notes import Context, data_notes, near_copies
from biasvariance.diagnosis.study import Study
from biasvariance.diagnosis.uncertainty import Interval
from biasvariance.drawing.numbers import literal
from biasvariance.evaluation.jackknife import Estimate
from biasvariance.evaluation.resampling import Bootstrap
from biasvariance.experiment.result import Column, Quantity, Result, Table
from biasvariance.tables.sheet import listed, quoted

SE = "Its standard error"
BOOTSTRAP_NOTES = (
    "Refitted to resamples of the rows, its predictions have variance {variance}. The rest of "
    "their error, {bias2_plus_noise}, is bias² + noise: one table cannot tell those two apart.",
    "Refitted to resamples of the rows, its predictions differ from their own majority vote at a "
    "rate of {variance} (variance). That vote is wrong at a rate of {bias2_plus_noise} (bias² + "
    "noise). For classes, the two do not add up to the error.",
)


def measure_name(classes: int) -> str:
    return ERROR_RATE if classes else SQUARED_ERROR


def present(study: Study, context: Context) -> Result:
    problem, candidate = context.problem, study.candidate
    rivals = [] if len(context.contenders) > 1 else study.models[1:]
    reading = verdict.read(study, _setting(candidate, study.best), rivals)
    headline, warning = leak_warning(context)
    caption = (
        f"{warning}{_subject(study, context)} {reading.reason} {verdict.more_data(study)} "
        f"Next, {reading.advice}."
    )
    return Result(
        reading.verdict + headline,
        caption,
        _quantities(study, context),
        {
            "curve": _curve(study, context),
            "learning": _learning(study),
            "comparison": _comparison(study),
            "bootstrap": bootstrap_table(candidate, study.bootstrap, study.judged),
        },
        figures(study, measure_name(problem.classes)),
        [
            *_simpler(study),
            BOOTSTRAP_NOTES[problem.classes > 0],
            *map(literal, data_notes(context)),
        ],
    )


def _simpler(study: Study) -> list[str]:
    if (place := verdict.simplest(study)) == study.best:
        return []
    setting = _setting(study.candidate, place)
    return [f"A stiffer setting, {setting}, comes within one standard error of the best."]


def leak_warning(context: Context) -> tuple[str, str]:
    """The verdict's ending and the caption's opening, if a column gives the target away."""
    if not (copies := near_copies(context.problem)):
        return "", ""
    are = "is nearly a copy" if len(copies) == 1 else "are nearly copies"
    return literal(f", but {listed(copies, 3)} {are} of the target"), literal(
        f"A column that all but fixes {quoted(context.selection.target.name)} may leak the answer. "
        "If it will not be known when you predict, these errors are too good to be true: leave it "
        "out. "
    )


def model_sentence(candidate: Candidate, place: int) -> str:
    at = f" at {_setting(candidate, place)}" if candidate.knob else ""
    return f"The model is {literal(quoted(candidate.name))}{at}"


def _setting(candidate: Candidate, place: int) -> str:
    value = candidate.labels[place] if candidate.labels else f"{candidate.knobs[place]:g}"
    return literal(f"{candidate.knob} {value}")


def _subject(study: Study, context: Context) -> str:
    candidate, name = study.candidate, literal(quoted(study.candidate.name))
    error = (
        f"its {measure_name(context.problem.classes)} is {{test_error}} ± {{test_error_se}}, "
        "against {baseline_error} for the baseline, which always predicts the "
        f"{'commonest class' if context.problem.classes else 'mean'}."
    )
    setting = _setting(candidate, study.judged)
    if len(candidate.knobs) == 1 or candidate.current is not None:
        return f"{model_sentence(candidate, study.judged)}. On held-out rows {error}"
    if len(context.contenders) > 1:
        choice = f"Of {len(context.contenders)} models, {name} at {setting} does best."
    else:
        choice = f"The model {name} does best at {setting}."
    return f"{choice} On rows that had no part in that choice, {error}"


def knob_values(candidate: Candidate) -> NDArray[np.generic]:
    if candidate.labels:
        return np.array(candidate.labels)
    whole = (candidate.knobs % 1 == 0).all() and np.abs(candidate.knobs).max() < 1e15
    return candidate.knobs.astype(np.int64) if whole else candidate.knobs


def _with_error(
    name: str, label: str, value: Interval, headline: bool = False
) -> dict[str, Quantity]:
    return {
        name: Quantity(label, value.mean, headline=headline),
        f"{name}_se": Quantity(f"{label}: standard error", value.error),
    }


def _quantities(study: Study, context: Context) -> dict[str, Quantity]:
    candidate, judged = study.candidate, study.judged
    if candidate.labels:
        best = Quantity("Best row of the curve, from 0", study.best)
    else:
        value = knob_values(candidate)[study.best].item()
        best = Quantity(f"Best {candidate.knob}", value, headline=len(candidate.knobs) > 1)
    quantities = {
        "best": best,
        **_with_error("test_error", "Error on new rows", study.error, headline=True),
        "train_error": Quantity("Training error", study.train_error[judged], headline=True),
        "baseline_error": Quantity("Baseline's error", study.baseline.error.mean, headline=True),
        "cv_error": Quantity("Error on the validation curve", study.validation.error[judged]),
        **Table("", _bootstrap_columns(study.bootstrap)).quantities(judged),
        **row_quantities(context),
        "folds": Quantity("Folds of the validation curve", study.validation.folds),
    }
    if context.problem.classes:
        quantities["classes"] = Quantity("Classes", context.problem.classes)
    else:
        quantities["r2"] = Quantity("Pooled R² on the curve", _r2(study, context)[judged])
    if study.learning.gain:
        quantities |= _with_error("doubling_gain", "Gain from doubling rows", study.learning.gain)
    if judged != study.best:
        quantities |= _with_error("tuning_gain", "Gain from tuning", study.tuned.lead)
    for rival in study.models[len(context.contenders) :]:
        quantities[f"{rival.name}_error"] = Quantity(f"Error of {rival.name}", rival.error.mean)
    return quantities


def row_quantities(context: Context) -> dict[str, Quantity]:
    used = context.selection.rows_used
    return {
        "rows_used": Quantity("Rows used", used, headline=True),
        "rows_dropped": Quantity("Rows dropped", context.sheet.rows - used),
        "features_used": Quantity("Features used", len(context.problem.features)),
    }


def _r2(study: Study, context: Context) -> NDArray[np.float64]:
    """Against the variance of all the rows scored. A small fold's own would mean nothing."""
    variance = context.problem.y[study.validation.rows].var()
    r2: NDArray[np.float64] = 1 - study.validation.error / (variance or np.nan)
    return r2


def along_knob(title: str, candidate: Candidate, columns: dict[str, Column], place: int) -> Table:
    """Rows are put in rising order of the knob."""
    order = np.argsort(candidate.knobs, kind="stable")
    name = candidate.knob[:1].upper() + candidate.knob[1:] or "Model"
    columns = {"value": Column(name, knob_values(candidate))} | columns
    ordered = {key: c._replace(values=np.asarray(c.values)[order]) for key, c in columns.items()}
    return Table(title, ordered, current=order.tolist().index(place))


def _curve(study: Study, context: Context) -> Table:
    columns = {
        "train_error": Column("Training error", study.train_error),
        "cv_error": Column("Held-out error", study.validation.error),
        "cv_error_se": Column(SE, study.validation.se),
    }
    if not context.problem.classes:
        columns["r2"] = Column("Pooled R²", _r2(study, context))
    title = f"Validation curve: {study.candidate.name}"
    return along_knob(title, study.candidate, columns, study.judged)


def _learning(study: Study) -> Table:
    learning = study.learning
    columns = {
        "rows": Column("Training rows", learning.rows),
        "train_error": Column("Training error", learning.train_error),
        "cv_error": Column("Held-out error", learning.error),
        "cv_error_se": Column(SE, learning.se),
    }
    return Table("Learning curve", columns)


def _comparison(study: Study) -> Table:
    standings = [*study.models, study.baseline]
    names = [standing.name for standing in standings]
    columns = {
        "model": Column("Model", names),
        "test_error": Column("Error on new rows", [s.error.mean for s in standings]),
        "test_error_se": Column(SE, [s.error.error for s in standings]),
        "rows_per_fit": Column("Rows in a fit", [s.rows_per_fit for s in standings]),
    }
    return Table("Each model, tuned", columns, current=names.index(study.candidate.name))


def monte_carlo_columns(measured: dict[str, tuple[str, Estimate]]) -> dict[str, Column]:
    columns = {}
    for name, (label, estimate) in measured.items():
        columns[name] = Column(label, estimate.value)
        columns[f"{name}_se"] = Column(f"{label}: Monte Carlo error", estimate.error)
    return columns


def _bootstrap_columns(bootstrap: Bootstrap) -> dict[str, Column]:
    return monte_carlo_columns(
        {
            "loss": ("Bootstrap error", bootstrap.loss),
            "bias2_plus_noise": ("Bias² + noise", bootstrap.bias2_plus_noise),
            "variance": ("Variance", bootstrap.variance),
        }
    )


def bootstrap_table(candidate: Candidate, bootstrap: Bootstrap, judged: int) -> Table:
    title = f"Bootstrap, {bootstrap.rounds} rounds"
    return along_knob(title, candidate, _bootstrap_columns(bootstrap), judged)
