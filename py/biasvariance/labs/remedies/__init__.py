"""What each cure for overfitting or underfitting does to bias and variance, on the same draws."""

import numpy as np

from biasvariance.evaluation.jackknife import Estimate
from biasvariance.experiment.lab import Lab, Preset
from biasvariance.experiment.result import Column, Quantity, Result, Table
from biasvariance.labs.remedies.figures import EVERY_DOSE, figures
from biasvariance.labs.remedies.reading import best_dose, notes, reading
from biasvariance.labs.remedies.settings import RemedySettings
from biasvariance.labs.remedies.study import Study, change, simulate
from biasvariance.labs.remedies.treatments import MEMBERS, Treatment, treatment

HEADLINE = ("bias2", "variance", "test_mse")


def present(settings: RemedySettings, study: Study) -> Result:
    cure, terms, dose = treatment(settings), study.terms, settings.dose
    curve, changes = _curve(cure, study, dose), _changes(cure, study, dose)
    start, best = curve.quantities(0), best_dose(terms)
    excess = terms.variance.value / terms.sets
    quantities = (
        curve.quantities(dose, HEADLINE)
        | changes.quantities(dose, ("bias2_change", "variance_change"))
        | {
            f"{name}_before": Quantity(f"{start[name].label} before", start[name].value)
            for name in (*HEADLINE, "test_mse_median")
        }
        | _ensemble_quantities(study)
        | {
            "best_dose": Quantity("Best dose", best),
            "best_test_mse": Quantity("Test MSE at the best dose", terms.test_mse.value[best]),
            "bias2_excess": Quantity("Variance ÷ sets", excess[dose]),
            "bias2_excess_before": Quantity("Variance ÷ sets before", excess[0]),
            "sets_fitted": Quantity("Training sets fitted", terms.sets),
        }
    )
    return Result(
        *reading(cure, dose, terms),
        quantities,
        {"curve": curve, "changes": changes} | _averaging(cure, study, dose),
        figures(settings, cure, study),
        notes(dose, study),
    )


def _doses(cure: Treatment) -> dict[str, Column]:
    label = cure.knob[0].upper() + cure.knob[1:]
    return {"dose": Column("Dose", EVERY_DOSE), "value": Column(label, cure.values)}


def _curve(cure: Treatment, study: Study, dose: int) -> Table:
    terms = study.terms
    columns = _doses(cure) | {
        "train_mse": Column("Train MSE", terms.train_mse.value),
        "bias2": Column("Bias²", terms.bias2.value),
        "variance": Column("Variance", terms.variance.value),
        "noise": Column("Noise", np.full(len(EVERY_DOSE), terms.noise)),
        "test_mse": Column("Test MSE", terms.test_mse.value),
        "test_mse_error": Column("Monte Carlo error", terms.test_mse.error),
        "test_mse_median": Column("Median test MSE", terms.test_spread.median),
    }
    return Table("Every dose", columns, current=dose)


def _changes(cure: Treatment, study: Study, dose: int) -> Table:
    terms, columns = study.terms, _doses(cure)
    for name, label, term in (
        ("bias2", "bias²", terms.bias2),
        ("variance", "variance", terms.variance),
        ("test_mse", "test MSE", terms.test_mse),
    ):
        difference = change(term)
        columns[f"{name}_change"] = Column(f"Change in {label}", difference.value)
        columns[f"{name}_change_error"] = Column(f"Error of the {label} change", difference.error)
    return Table("Changes from dose 0, with Monte Carlo errors", columns, current=dose)


def _averaging(cure: Treatment, study: Study, dose: int) -> dict[str, Table]:
    if not study.members:
        return {}
    sizes, variance = np.array(MEMBERS[1:]), study.terms.variance
    columns = {
        "members": Column(_doses(cure)["value"].label, sizes),
        "variance": Column("Variance", variance.value[1:]),
        "variance_error": Column("Monte Carlo error", variance.error[1:]),
        "theory": Column("ρv + (1 − ρ)v/M", study.members.variance_of_average(1.0 * sizes)),
    }
    return {"averaging": Table("Averaging", columns, current=dose - 1 if dose else None)}


def _ensemble_quantities(study: Study) -> dict[str, Quantity]:
    found: dict[str, tuple[str, Estimate]] = {}
    if members := study.members:
        found["member_variance"] = "One member's variance v", members.variance
        found["correlation"] = "Correlation ρ", members.correlation
        found["variance_floor"] = "Floor ρv", members.covariance
    if bagged := study.bagged:
        found["bagging_correlation"] = "Bagging's ρ", bagged.correlation
        found["bagging_variance_floor"] = "Bagging's floor ρv", bagged.covariance
    quantities = {}
    for name, (label, estimate) in found.items():
        quantities[name] = Quantity(label, float(estimate.value))
        quantities[f"{name}_error"] = Quantity(f"{label}: Monte Carlo error", float(estimate.error))
    return quantities


LAB = Lab(
    id="remedies",
    title="Remedies",
    question="What does each cure do to bias and variance, and when is it the wrong cure?",
    settings=RemedySettings,
    simulate=simulate,
    present=present,
    presets=[
        Preset("More data", {"remedy": "data"}),
        Preset("More data is no cure", {"remedy": "data", "start": "underfit", "dose": 10}),
        Preset("A richer model", {"remedy": "degree", "start": "underfit", "dose": 4}),
        Preset("Ridge", {"remedy": "ridge", "dose": 6}),
        Preset("Prune a tree", {"remedy": "pruning"}),
        Preset("Too many neighbours", {"remedy": "knn", "dose": 10}),
        Preset("Bagging is no cure", {"start": "underfit"}),
        Preset("Random forest", {"remedy": "forest", "dose": 10}),
    ],
)
