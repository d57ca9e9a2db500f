"""Puts a remedy's measured effect into words."""

import numpy as np

from biasvariance.evaluation.decomposition import Decomposition
from biasvariance.evaluation.spread import ROUNDING, Spread, first_lowest
from biasvariance.labs.remedies.study import Study, change
from biasvariance.labs.remedies.treatments import Treatment

WORTHWHILE = 0.05  # A smaller share of the test error counts as no change.
FEWEST_SETS = 20  # With fewer, the Monte Carlo error is itself too rough to judge by.
SKEWED = 1.5  # A mean this many times the median is made by a few sets.

CHANGES = (
    "changes variance by {variance_change} ± {variance_change_error} and bias² by "
    "{bias2_change} ± {bias2_change_error}. Test error goes from {test_mse_before} to {test_mse}"
)
UNSETTLED = (
    "A few wild fits dominate these averages. The median test error goes from "
    "{test_mse_median_before} to {test_mse_median}."
)
UNRESOLVED = (
    "The change in bias² is too small to trust: averaging only {sets_fitted} sets adds about "
    "{bias2_excess_before} to bias² before, and {bias2_excess} after."
)
AVERAGING = (
    "One member has variance v = {member_variance}, and two are correlated by ρ = {correlation}. "
    "So no number of them can take the variance below ρv = {variance_floor}."
)
AGAINST_BAGGING = (
    " If every split saw every input, as in bagging, ρ would be {bagging_correlation} and that "
    "floor {bagging_variance_floor}."
)


def best_dose(terms: Decomposition) -> int:
    return first_lowest(terms.test_mse.value)


def reading(cure: Treatment, dose: int, terms: Decomposition) -> tuple[str, str]:
    """The verdict and the caption."""
    before, after = cure.describe(0), cure.describe(dose)
    if not dose:
        return "Untreated", (
            f"The starting model is {before}, with bias² {{bias2}} and variance {{variance}}. "
            "Test error is lowest at dose {best_dose}, where it is {best_test_mse}."
        )
    verdict, errors = _verdict(dose, terms), terms.test_mse.value
    lowest = errors[dose] <= errors.min() + ROUNDING
    best = "" if lowest else "; the lowest is {best_test_mse}, at dose {best_dose}"
    return verdict, f"Going from {before} to {after} {CHANGES}{best}."


def _verdict(dose: int, terms: Decomposition) -> str:
    errors, gain = terms.test_mse.value, change(terms.test_mse).at(dose)
    least = WORTHWHILE * errors[0] + ROUNDING
    if terms.sets < FEWEST_SETS:
        return "Cannot tell"
    if 2 * gain.error > max(abs(gain.value), least):
        return _typical_verdict(dose, terms.test_spread)
    if gain.value < -least:
        return "It helps"
    if errors[:dose].min() < min(errors[0], errors[dose]) - least:
        return "Too strong a dose"
    if gain.value > least:
        return "It makes things worse"
    return "It hardly helps" if gain.value < -2 * gain.error - ROUNDING else "It does not help"


def _typical_verdict(dose: int, test: Spread) -> str:
    """Where the mean is too uncertain, a median above nine in ten of the other's errors decides."""
    if test.mean[0] > test.mean[dose] and test.median[0] > test.high[dose]:
        return "It helps"
    if test.mean[dose] > test.mean[0] and test.median[dose] > test.high[0]:
        return "It makes things worse"
    return "Cannot tell"


def notes(dose: int, study: Study) -> list[str]:
    terms, doses, found = study.terms, [0, dose], []
    if study.members and np.isfinite(study.members.correlation.value):
        found.append(AVERAGING + (AGAINST_BAGGING if study.bagged else ""))
    measurable = terms.test_mse.value[doses] > ROUNDING
    skewed = terms.test_spread.mean > SKEWED * terms.test_spread.median
    if (measurable & skewed[doses]).any():
        found.append(UNSETTLED)
    bias2, variance = change(terms.bias2).value[dose], change(terms.variance).value[dose]
    if abs(bias2) + ROUNDING < 3 * abs(variance) / terms.sets:
        found.append(UNRESOLVED)
    return found
