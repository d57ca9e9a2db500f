"""Nearest neighbours against the Bayes classifier, along K."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from biasvariance.arrays import Floats
from biasvariance.drawing.contour import contour, finer
from biasvariance.experiment import common
from biasvariance.experiment.edits import EditList, Edits
from biasvariance.experiment.figure import Axis, Band, Figure, Handles, Line, Points, Raster, Rule
from biasvariance.experiment.lab import Lab, Preset, Progress
from biasvariance.experiment.parameters import Ceiling, Real, Seed, Whole
from biasvariance.experiment.result import Column, Quantity, Result, Table
from biasvariance.experiment.settings import Settings
from biasvariance.labs import knn_study
from biasvariance.labs.knn_study import COARSE_MAP, Study
from biasvariance.models.knn_two_classes import decider
from biasvariance.populations.mixture import Labelled, Mixture

MOST_POINTS = 500
NEAR_BEST = 1.04
REGION_SHADE = 3 / 8
EDITED = (
    "Your edited set has training error {edited_train_error}. Read off its map, its test error is "
    "{edited_test_error}, against {unedited_test_error} as drawn. The averages ignore your edits."
)


class KnnSettings(Settings):
    k = Whole(
        15,
        1,
        MOST_POINTS,
        "Neighbours K",
        "How many of the nearest training points vote. Fewer is more flexible.",
        log=True,
        ceiling=Ceiling("n"),
        view=True,
    )
    n = common.n(200, 2, MOST_POINTS)
    overlap = Real(
        0.2,
        0.01,
        1.0,
        "Class overlap",
        "The variance of each blob. Wider blobs make the classes overlap more.",
        step=0.01,
    )
    mixture_seed = Seed(807, "Mixture seed", "Places the twenty blobs, and so sets the problem.")
    sets = common.sets(20, 200)  # Votes are counted in bytes, so never more than 255.
    seed = Seed()
    edits = Edits({"a": "a point of class A", "b": "a point of class B"})


def simulate(settings: KnnSettings) -> Iterator[Progress[Study]]:
    mixture = Mixture.drawn(settings.mixture_seed, settings.overlap)
    return knn_study.study(mixture, settings.n, settings.sets, settings.seed)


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
    edited = EditList.read(settings.edits).apply(x, y, kinds, _plane(study))
    lead, notes = study.leads[at], edited.notes
    if edited.changed:
        lead, numbers = _refit(settings.k, study, edited.points)
        quantities, notes = quantities | numbers, [EDITED, *notes]
    bayes = Line(*contour(study.map.x, study.map.y, study.log_odds), "truth", "Bayes")
    return Result(
        verdict,
        f"{reading} Test error is {{test_error}} ± {{test_error_error}} over {{sets_fitted}} sets. "
        "The best K, {best_k}, gives {best_test_error}, and no classifier can beat {bayes_error}.",
        quantities,
        {"curve": table},
        [
            _regions_figure(settings.k, study, edited.points, lead.astype(float), bayes),
            _error_figure(settings, table, study),
            _disagreement_figure(settings.k, study, bayes),
            _terms_figure(settings, table),
        ],
        notes,
    )


def _refit(k: int, study: Study, points: Handles) -> tuple[NDArray[np.int16], dict[str, Quantity]]:
    """An edited set's map and errors. A K above its size uses all of its points."""
    own = Labelled(np.column_stack([points.x, points.y]), np.array(points.kinds) == "b")
    at = decider(min(k, len(own.x)))
    lead = np.hstack([part[at] for part in knn_study.leads(own, study.map)])
    cells = study.map.cells_of(study.test.x)
    after, before = (
        np.mean((leads[cells] > 0) != study.test.second)
        for leads in (lead, study.leads[decider(k)])
    )
    train_error = int(knn_study.training_mistakes(own)[at]) / len(own.x)
    return lead, {
        "edited_train_error": Quantity("Edited set's train error", train_error),
        "edited_test_error": Quantity("Edited set's test error, from its map", after),
        "unedited_test_error": Quantity("The same without the edits", before),
    }


def _by_k(values: Floats, n: int) -> Floats:
    """Give each even K the value of the odd K below it."""
    return np.repeat(values, 2)[:n]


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
        name: Column(label, _by_k(values, settings.n)) for name, (label, values) in columns.items()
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


def _plane(study: Study) -> tuple[Axis, Axis]:
    across, up = study.map.bounds.tolist()
    return Axis("x₁", *across), Axis("x₂", *up)


def _regions_figure(k: int, study: Study, points: Handles, lead: Floats, bayes: Line) -> Figure:
    lead = lead.reshape(study.map.shape)
    second, is_b = finer(lead) > 0, np.array(points.kinds) == "b"
    return Figure(
        f"Regions of K = {k} on one training set",
        *_plane(study),
        [
            Raster(REGION_SHADE * ~second, "class-a"),
            Raster(REGION_SHADE * second, "class-b"),
            Line(*contour(study.map.x, study.map.y, lead), "current", "kNN"),
            bayes,
            Points(points.x[~is_b], points.y[~is_b], "class-a", "class A"),
            Points(points.x[is_b], points.y[is_b], "class-b", "class B"),
        ],
        points,
    )


def _k_axis(settings: KnnSettings) -> Axis:
    return Axis("neighbours K", 1, settings.n, log=True, whole=True)


def _error_figure(settings: KnnSettings, table: Table, study: Study) -> Figure:
    ks, train, test = (table.columns[name].values for name in ("k", "train_error", "test_error"))
    spread = study.test_error
    return Figure(
        "Error rate against K",
        _k_axis(settings),
        Axis("error rate", 0, 0.5 if spread.mean.max() <= 0.5 else 0.7),
        [
            Band(
                ks,
                _by_k(spread.low, settings.n),
                _by_k(spread.high, settings.n),
                "test",
                "80% of sets",
            ),
            Rule("x", settings.k, "current", f"K = {settings.k}"),
            Rule("y", study.bayes_error, "noise", "Bayes"),
            Line(ks, train, "train", "train"),
            Line(ks, test, "test", "test"),
            Points([settings.k], [spread.mean[decider(settings.k)]], "test", style="large"),
        ],
    )


def _disagreement_figure(k: int, study: Study, bayes: Line) -> Figure:
    share = finer(study.votes[:, decider(k)].reshape(COARSE_MAP[::-1]) / study.sets)
    return Figure(
        f"Where {study.sets} fits with K = {k} disagree",
        *_plane(study),
        [Raster(2 * np.minimum(share, 1 - share), "variance", "darkest: an even split"), bayes],
    )


def _terms_figure(settings: KnnSettings, table: Table) -> Figure:
    ks, bias, cost, gain = (
        np.asarray(table.columns[name].values)
        for name in ("k", "bias_cost", "variance_cost", "variance_gain")
    )
    excess = bias + cost - gain
    top = max(np.ceil(20 * max(excess.max(), bias.max(), cost.max())), 1) / 20
    return Figure(
        "What bias and variance add to the Bayes error",
        _k_axis(settings),
        Axis("error rate", -max(top / 4, 1.1 * gain.max()), top),
        [
            Rule("x", settings.k, "current", f"K = {settings.k}"),
            Line(ks, bias, "bias", "bias"),
            Line(ks, cost, "variance", "variance"),
            Line(ks, -gain, "variance", "its gain", style="thin"),
            Line(ks, excess, "test", "in all"),
        ],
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
