"""Nearest neighbours against the Bayes classifier, along K."""

import numpy as np
from numpy.typing import NDArray

from biasvariance.arrays import Floats
from biasvariance.experiment.edits import EditList
from biasvariance.experiment.figure import Handles, Line
from biasvariance.experiment.lab import Lab, Preset
from biasvariance.experiment.result import Column, Quantity, Result, Table
from biasvariance.labs.knn.figures import (
    by_k,
    disagreement_figure,
    error_figure,
    plane,
    regions_figure,
    terms_figure,
)
from biasvariance.labs.knn.study import KnnSettings, Study, leads, simulate, training_mistakes
from biasvariance.models.knn_two_classes import decider
from biasvariance.populations.mixture import Labelled

NEAR_BEST = 1.04
EDITED = (
    "Your edited set has training error {edited_train_error}. Read off its map, its test error is "
    "{edited_test_error}, against {unedited_test_error} as drawn. The averages ignore your edits."
)


def present(settings: KnnSettings, study: Study) -> Result:
    table = _table(settings, study)
    errors, terms, at = study.test_error.mean, study.terms, decider(settings.k)
    best = int(errors.argmin())
    naive_sum = terms.noise[at] + terms.bias[at] + terms.variance[at]
    quantities = table.quantities(settings.k - 1, ("train_error", "test_error")) | {
        "bayes_error": Quantity("Bayes error", study.bayes_error, headline=True),
        "bayes_test_error": Quantity("Bayes error on the test points", study.bayes_test_error),
        "naive_sum": Quantity("N + B + V, which is not the error", naive_sum),
        "best_k": Quantity("Best K", 2 * best + 1, headline=True),
        "best_test_error": Quantity("Test error at the best K", errors[best]),
        "sets_fitted": Quantity("Training sets fitted", study.sets),
    }
    verdict, reading = _reading(at, best, errors)
    (x, y), kinds = study.shown.x.T, np.where(study.shown.second, "b", "a").tolist()
    edited = EditList.read(settings.edits).apply(x, y, kinds, plane(study))
    lead, notes = study.leads[at], edited.notes
    if edited.changed:
        lead, numbers = _refit(settings.k, study, edited.points)
        quantities, notes = quantities | numbers, [EDITED, *notes]
    bayes = Line(*study.bayes_boundary, "truth", "Bayes")
    return Result(
        verdict,
        f"{reading} Test error is {{test_error}} ± {{test_error_error}} over {{sets_fitted}} sets. "
        "The best K, {best_k}, gives {best_test_error}, and no classifier can beat {bayes_error}.",
        quantities,
        {"curve": table},
        [
            regions_figure(settings.k, study, edited.points, lead.astype(float), bayes),
            error_figure(settings, table, study),
            disagreement_figure(settings.k, study, bayes),
            terms_figure(settings, table),
        ],
        notes,
    )


def _refit(k: int, study: Study, points: Handles) -> tuple[NDArray[np.int16], dict[str, Quantity]]:
    """An edited set's map and errors. A K above its size uses all of its points."""
    own = Labelled(np.column_stack([points.x, points.y]), np.array(points.kinds) == "b")
    at = decider(min(k, len(own.x)))
    lead = np.hstack([part[at] for part in leads(own, study.map)])
    cells = study.map.cells_of(study.test.x)
    after, before = (
        np.mean((leads[cells] > 0) != study.test.second)
        for leads in (lead, study.leads[decider(k)])
    )
    train_error = int(training_mistakes(own)[at]) / len(own.x)
    return lead, {
        "edited_train_error": Quantity("Edited set's train error", train_error),
        "edited_test_error": Quantity("Edited set's test error, from its map", after),
        "unedited_test_error": Quantity("The same without the edits", before),
    }


def _table(settings: KnnSettings, study: Study) -> Table:
    terms = study.terms
    columns = {
        "train_error": ("Train error", study.train_error),
        "test_error": ("Test error", study.test_error.mean),
        "test_error_error": ("Monte Carlo error", study.test_error.error),
        "noise": ("Noise N", terms.noise),
        "bias_cost": ("+ Bias's cost", terms.bias_cost),
        "variance_cost": ("+ Variance's cost", terms.variance_cost),
        "variance_gain": ("− Variance's gain", terms.variance_gain),
        "total": ("= Expected error", terms.total),
        "bias": ("Bias B", terms.bias),
        "variance": ("Variance V", terms.variance),
    }
    every_k = {"k": Column("K", np.arange(1, settings.n + 1))} | {
        name: Column(label, by_k(values, settings.n)) for name, (label, values) in columns.items()
    }
    return Table("Every K", every_k, current=settings.k - 1)


def _reading(at: int, best: int, errors: Floats) -> tuple[str, str]:
    if errors[at] <= NEAR_BEST * errors[best]:
        return "About right", (
            "K = {k} is about the best trade between bias, which adds {bias_cost} to the error, "
            "and variance, which adds {variance_cost}."
        )
    if at < best:
        return "Overfitting", (
            "With K = {k}, the regions follow the accidents of each training set: training error "
            "is {train_error}, and variance adds {variance_cost} on new points."
        )
    return "Underfitting", (
        "With K = {k}, distant points outvote near ones and the regions lose the classes' shape: "
        "bias adds {bias_cost} to the error."
    )


LAB = Lab(
    id="knn",
    title="Neighbours against Bayes",
    question="How close can a vote of neighbours come to the best possible classifier?",
    settings=KnnSettings,
    simulate=simulate,
    present=present,
    presets=[
        Preset("One neighbour", {"k": 1}),
        Preset("Too many", {"k": 150}),
        Preset("Few points", {"n": 30, "k": 5}),
        Preset("Clean classes", {"overlap": 0.02, "k": 1}),
    ],
)
