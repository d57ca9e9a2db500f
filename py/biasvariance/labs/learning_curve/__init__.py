"""Training and validation error against the size of the training set, and how to read them."""

import numpy as np

from biasvariance.evaluation.spread import first_lowest, spread
from biasvariance.experiment.lab import Lab, Preset
from biasvariance.experiment.result import Column, Quantity, Result, Table
from biasvariance.labs.learning_curve.figures import (
    fits_figure,
    folds_figure,
    learning_figure,
    model_name,
    terms_figure,
)
from biasvariance.labs.learning_curve.study import (
    LADDERS,
    SIZES,
    Curves,
    LearningCurveSettings,
    Study,
    curves_at,
    simulate,
)
from biasvariance.models.catalogue import MODELS

GOOD_SHARE = 0.25  # A fit is good if bias² + variance is at most this share of the noise,
GOOD_ERROR = 0.005  # or at most this.
WORTHWHILE = 0.6  # A remedy must leave at most this share of bias² + variance.
UNSETTLED = (
    "At {n} points the mean validation error has not settled: the worst of {sets_fitted} sets "
    "supplies {worst_share} of it. The median, {validation_mse_median}, is the steadier figure."
)
UNRESOLVED = (
    "Bias² is drawn faintly where it is too small to measure: averaging this many sets adds "
    "variance ÷ {sets_fitted} to it."
)


def present(settings: LearningCurveSettings, study: Study) -> Result:
    level = settings.flexibility - 1
    curves = curves_at(study, level)
    tables = {"curve": _table(settings, study, curves), "folds": _folds_table(study, level)}
    headline = ("train_mse", "validation_mse", "bias2", "variance", "noise")
    errors = study.by_size[study.here].test_mse.value
    best = first_lowest(errors)
    quantities = (
        tables["curve"].quantities(study.here, headline)
        | tables["folds"].quantities(-1)
        | _remedy_quantities(settings, study, best)
    )
    verdict, reading = _reading(settings, study, curves, best)
    from_folds = (
        "Five-fold cross-validation on one data set would have said {cv_mse} ± {cv_mse_error}."
    )
    settled = curves.validation.settled
    return Result(
        verdict,
        f"{reading} {from_folds}",
        quantities,
        tables,
        [
            learning_figure(settings, study, curves),
            terms_figure(settings, study, curves),
            folds_figure(settings, study, curves),
            fits_figure(settings, study),
        ],
        [UNSETTLED] * (not settled[study.here]) + [UNRESOLVED] * (not curves.bias_resolved.all()),
    )


def _table(settings: LearningCurveSettings, study: Study, curves: Curves) -> Table:
    validation = curves.validation
    columns = {
        "n": Column("Points", study.sizes),
        "train_mse": Column("Train MSE", curves.train.mean),
        "validation_mse": Column("Validation MSE", validation.mean),
        "validation_mse_error": Column("± validation", validation.error),
        "validation_mse_median": Column("Median validation", validation.median),
        "worst_share": Column("Worst set's share", validation.worst_share, percent=True),
        "bias2": Column("Bias²", curves.bias2),
        "bias2_error": Column("± bias²", curves.bias2_error),
        "variance": Column("Variance", curves.variance),
        "variance_error": Column("± variance", curves.variance_error),
        "noise": Column("Noise", np.full(len(study.sizes), study.by_size[0].noise)),
    }
    title = f"Every size: {model_name(settings)} (± is the Monte Carlo error)"
    return Table(title, columns, current=study.here)


def _folds_table(study: Study, level: int) -> Table:
    validation = spread(study.folds.validation[:, level])
    columns = {
        "cv_points": Column("Points in each fit", study.folds.sizes),
        "cv_train_mse": Column("Train MSE in the folds", study.folds.train[:, level].mean(axis=1)),
        "cv_mse": Column("Cross-validated MSE", validation.mean),
        "cv_mse_error": Column("Standard error over folds", validation.error),
    }
    return Table("Five-fold cross-validation on one data set", columns)


def _remedy_quantities(
    settings: LearningCurveSettings, study: Study, best: int
) -> dict[str, Quantity]:
    level, knobs = settings.flexibility - 1, LADDERS[settings.model].knobs
    now, later = study.by_size[study.here], study.by_size[-1]
    knob = MODELS[settings.model].knob
    return {
        "value": Quantity(knob.capitalize(), knobs[level]),
        "most_points": Quantity("Largest size", SIZES[-1]),
        "more_data_mse": Quantity("Validation MSE at that size", later.test_mse.value[level]),
        "best_flexibility": Quantity("Best flexibility at n", best + 1),
        "best_value": Quantity(f"Best {knob} at n", knobs[best]),
        "best_mse": Quantity("Validation MSE at the best flexibility", now.test_mse.value[best]),
        "sets_fitted": Quantity("Training sets fitted", now.sets),
    }


def _reading(
    settings: LearningCurveSettings, study: Study, curves: Curves, best: int
) -> tuple[str, str]:
    level, here, now = settings.flexibility - 1, study.here, study.by_size[study.here]
    reducible = curves.bias2 + curves.variance
    if reducible[here] <= max(GOOD_SHARE * now.noise, GOOD_ERROR):
        return "A good fit: little left to gain", (
            "At {n} points, validation error ({validation_mse}) is close to the noise ({noise}), "
            "which no model can beat. Even {most_points} points would give {more_data_mse}."
        )
    worth = WORTHWHILE * reducible[here]
    data_helps = reducible[-1] <= worth
    knob_helps = now.bias2.value[best] + now.variance.value[best] <= worth
    if curves.variance[here] > curves.bias2[here]:
        shape = "A wide gap"
        reading = (
            "At {n} points, training error ({train_mse}) is well below validation error "
            "({validation_mse}): the main fault is variance ({variance})."
        )
    else:
        shape = "Both errors high" if data_helps else "A high plateau"
        reading = (
            "At {n} points, training error is {train_mse} and validation error {validation_mse}, "
            "where the noise is {noise}: the main fault is bias² ({bias2})."
        )
    change = "simplify" if best < level else "add flexibility"
    remedies = ["get more data"] * bool(data_helps) + [change] * bool(knob_helps)
    reading += (
        " With {most_points} points the error would fall to {more_data_mse}."
        if data_helps
        else " More data is no cure: {most_points} points would give {more_data_mse}."
    )
    if knob_helps:
        knob = MODELS[settings.model].knob
        reading += f" With the points you have, {knob} = {{best_value}} gives {{best_mse}}."
    return f"{shape}: {' or '.join(remedies) or 'try another model'}", reading


LAB = Lab(
    id="learning-curve",
    title="Learning curves",
    question="Would more data help, or do you need a different model?",
    settings=LearningCurveSettings,
    simulate=simulate,
    present=present,
    presets=[
        Preset("A wide gap", {"flexibility": 9, "n": 40}),
        Preset("A high plateau", {"flexibility": 1, "n": 100}),
        Preset("A good fit", {"flexibility": 3, "n": 100}),
        Preset("A gap that never closes", {"model": "knn", "flexibility": 10}),
        Preset("Bias that data cures", {"model": "knn", "flexibility": 3}),
    ],
)
