"""One model's bias and variance as a result: on a user's table, or on a known population."""

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.diagnosis import findings
from biasvariance.diagnosis.figures import bootstrap_figure, population_figure
from biasvariance.diagnosis.fitting import Candidate
from biasvariance.diagnosis.nested import TIED
from biasvariance.diagnosis.notes import Context, data_notes
from biasvariance.drawing.numbers import literal
from biasvariance.evaluation.decomposition import Decomposition
from biasvariance.evaluation.resampling import Bootstrap
from biasvariance.experiment.figure import Axis, Figure, Line
from biasvariance.experiment.result import Column, Quantity, Result


def table_result(bootstrap: Bootstrap, context: Context) -> Result:
    (candidate,), classes = context.contenders, context.problem.classes
    judged = _judged(candidate, bootstrap.loss.value)
    table = findings.bootstrap_table(candidate, bootstrap, judged)
    quantities = table.quantities(table.current or 0, ("loss", "bias2_plus_noise", "variance"))
    headline, warning = findings.leak_warning(context)
    return Result(
        f"Variance is {{variance}} ± {{variance_se}}{headline}",
        f"{warning}{_subject(candidate, judged)} {findings.BOOTSTRAP_NOTES[classes > 0]} Its "
        f"{findings.measure_name(classes)} on rows left out is {{loss}} ± {{loss_se}}. These ± are "
        "Monte Carlo errors over {rounds} rounds; another sample of rows would differ by more.",
        quantities
        | findings.row_quantities(context)
        | {"rounds": Quantity("Rounds", bootstrap.rounds)},
        {"curve": table},
        [bootstrap_figure(candidate, bootstrap, judged, findings.measure_name(classes))],
        list(map(literal, data_notes(context))),
    )


def population_result(
    candidate: Candidate, study: Decomposition, x: Floats, truth: Floats
) -> Result:
    """`x` and `truth` are the test points that `study` was measured at."""
    judged = _judged(candidate, study.test_mse.value)
    measured = {
        "bias2": ("Bias²", study.bias2),
        "variance": ("Variance", study.variance),
        "train_mse": ("Train MSE", study.train_mse),
        "test_mse": ("Test MSE", study.test_mse),
    }
    columns = findings.monte_carlo_columns(measured) | {
        "noise": Column("Noise", np.full(len(candidate.knobs), study.noise)),
        "test_mse_median": Column("Median test MSE", study.test_spread.median),
    }
    table = findings.along_knob("On a known population", candidate, columns, judged)
    figures = [population_figure(candidate, study, judged)]
    if x.size == len(x):
        figures.insert(0, _fits_figure(study, judged, x.ravel(), truth))
    unsettled = "The mean has not settled, so add sets. The median test MSE is {test_mse_median}."
    small = "Bias² is too small to measure well: averaging adds variance ÷ sets to it."
    return Result(
        "Bias² is {bias2} and variance is {variance}",
        f"{_subject(candidate, judged)} Over {{sets}} training sets, bias² is {{bias2}} ± "
        "{bias2_se} and variance {variance} ± {variance_se}, beside noise of {noise}. Measured "
        "apart, on fresh responses, test MSE is {test_mse} ± {test_mse_se}.",
        table.quantities(table.current or 0, (*measured, "noise"))
        | {"sets": Quantity("Training sets", study.sets)},
        {"curve": table},
        figures,
        [
            *([] if study.test_spread.settled[judged] else [unsettled]),
            *([] if study.bias_resolved[judged] else [small]),
        ],
    )


def _judged(candidate: Candidate, errors: Floats) -> int:
    lowest = int(np.argmax(errors <= np.nanmin(errors) * (1 + TIED)))
    return lowest if candidate.current is None else candidate.current


def _subject(candidate: Candidate, judged: int) -> str:
    chosen = candidate.current is None and len(candidate.knobs) > 1
    why = ", where the error measured here is lowest" if chosen else ""
    return f"{findings.model_sentence(candidate, judged)}{why}."


def _fits_figure(study: Decomposition, judged: int, x: Floats, truth: Floats) -> Figure:
    room = np.ptp(truth) / 2 + 2 * np.sqrt(study.noise) or 1
    fits = study.shown_fits[judged].T
    return Figure(
        f"{len(fits)} fits, each to its own training set",
        Axis("input x", x.min(), x.max()),
        Axis("response y", truth.min() - room, truth.max() + room),
        [
            Line(x, fits, "fit", style="faint"),
            Line(x, truth, "truth", "truth"),
            Line(x, study.mean_fit[judged], "fit", "mean fit"),
        ],
    )
