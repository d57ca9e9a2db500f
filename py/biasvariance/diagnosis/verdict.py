"""What the measurements show, in plain words, and what to try next."""

from typing import NamedTuple

import numpy as np

from biasvariance.diagnosis.nested import TIED
from biasvariance.diagnosis.study import Standing, Study

FEWEST_TO_TELL = 10  # Independent rows, groups or periods.
FEWEST_TO_DISMISS = 100  # With fewer rows, a model can miss a pattern that is there.
WORTHWHILE = 0.1  # Smaller differences, as shares of the error, are not worth acting on.
IN_DOUBT = 1 / 3  # While a gain this large cannot be ruled out, a model is not called right.
FAR_WORSE = 2.5
TRIFLE = 1e-6  # Of the baseline's error.
DATA_HELPS = 0.02
DATA_IS_ENOUGH = 0.05

CANNOT_TELL = "Cannot tell"
# More rows can settle a doubt even where they would not lower the error.
MORE_ROWS = "gather more rows to settle the doubt"


class Reading(NamedTuple):
    """`reason` may cite quantities. `advice` follows "Next, "."""

    verdict: str
    reason: str
    advice: str


def read(study: Study, best: str, rivals: list[Standing]) -> Reading:
    """`best` names the best value of the knob. The first finding that holds is the verdict."""
    if study.evidence < FEWEST_TO_TELL:
        reason = f"Too few independent {study.cases} could be scored to judge by: {study.evidence}."
        return Reading(CANNOT_TELL, reason, f"gather more {study.cases}, and diagnose again")
    return (
        _unsteady_choice(study)
        or _mistuned(study, best)
        or _beaten(study, rivals)
        or _without_skill(study)
        or _out_of_range(study, best)
        or _in_doubt(study, rivals)
        or _about_right(study)
    )


def more_data(study: Study) -> str:
    gain, error = study.learning.gain, study.learning.error[-1]
    if error <= _trifle(study):
        return "There is no error left for more data to remove."
    if gain is None or study.evidence < FEWEST_TO_TELL:
        return f"There are too few {study.cases} to tell whether more would help."
    measured = "the last doubling of the rows took {doubling_gain} ± {doubling_gain_se} off it."
    if gain.mean <= 0:
        measured = "the last doubling of the rows did not lower it."
    if _data_helps(study):
        return f"More data would probably lower the error: {measured}"
    if gain.high < DATA_IS_ENOUGH * error:
        return f"More data would do little for this model's error: {measured}"
    # With more rows, training error rises and held-out error falls, until the two meet.
    held_out, trained = study.validation.error[study.judged], study.train_error[study.judged]
    if held_out - trained < DATA_IS_ENOUGH * held_out:
        return "More data would do little for this model: it does hardly better on its own rows."
    return f"It is not clear whether more data would lower the error: {measured}"


def simplest(study: Study) -> int:
    """The stiffest value whose error is within one standard error of the best's."""
    error, se = study.validation.error, study.validation.se
    choice = study.best
    for place in np.flatnonzero(error <= error[study.best] + se[study.best] * (1 - TIED)).tolist():
        if _is_stiffer(study, place, choice):
            choice = place
    return choice


def _data_helps(study: Study) -> bool:
    gain, least = study.learning.gain, DATA_HELPS * study.learning.error[-1] + _trifle(study)
    return gain is not None and gain.low > 0 and gain.mean > least


def _trifle(study: Study) -> float:
    return TRIFLE * study.baseline.error.mean


def _surely_better(other: Standing, study: Study) -> bool:
    if other.lead.mean <= WORTHWHILE * study.error.mean + _trifle(study):
        return False
    # A few wild misses widen the margin as much as the lead, yet they are the very fault.
    return other.lead.low > 0 or study.error.mean > FAR_WORSE * other.error.high


def _is_stiffer(study: Study, one: int, other: int) -> bool:
    """A user's values come in any order, so the closeness of the fit shows which is which."""
    gap = study.train_error[one] - study.train_error[other]
    return one < other if study.candidate.limits or abs(gap) <= _trifle(study) else bool(gap > 0)


def _unsteady_choice(study: Study) -> Reading | None:
    """Each fold chooses its own model, so a wild error may be no fault of the one that is named."""
    own = next(model for model in study.models if model.name == study.candidate.name)
    if study.tuned.error.mean <= FAR_WORSE * own.error.high + _trifle(study):
        return None
    reason = "Most of that error comes from folds that chose another model, which missed badly."
    return Reading(CANNOT_TELL, reason, "look for extreme values, or diagnose this model alone")


def _mistuned(study: Study, best: str) -> Reading | None:
    if study.judged == study.best or not _surely_better(study.tuned, study):
        return None
    gain = "Tuning lowers the error by {tuning_gain} ± {tuning_gain_se}"
    if _is_stiffer(study, study.judged, study.best):
        reason = f"It is too stiff, and misses even its own rows by {{train_error}}. {gain}."
        return Reading("Underfitting", reason, f"try {best}")
    reason = f"It follows the noise: on its own rows the error is only {{train_error}}. {gain}."
    return Reading("Overfitting", reason, f"try {best}")


def _beaten(study: Study, rivals: list[Standing]) -> Reading | None:
    better = [other for other in (*rivals, study.baseline) if _surely_better(other, study)]
    if not better:
        return None
    rival = leader(better, study)
    trained, theirs = study.train_error[study.judged], rival.error.mean
    advice = "try a stiffer model" if rival is study.baseline else f"try the model “{rival.name}”"
    beats = "The baseline" if rival is study.baseline else f"The model “{rival.name}”"
    beats += f" does better, with {{{rival.name}_error}}"
    if trained > theirs:
        reason = f"{beats}: less than this one's error on its own rows, {{train_error}}."
        return Reading("Underfitting", reason, advice)
    if trained < 0.75 * theirs or trained + study.error.mean < 2 * theirs:
        reason = f"{beats}, though on its own rows this one's error is only {{train_error}}."
        return Reading("Overfitting", reason, advice)
    return Reading("Another model fits better", f"{beats}.", advice)


def leader(standings: list[Standing], study: Study) -> Standing:
    """The first of those with the lowest error."""
    least = min(standing.error.mean for standing in standings) + _trifle(study)
    return next(standing for standing in standings if standing.error.mean <= least)


def _without_skill(study: Study) -> Reading | None:
    baseline = study.baseline
    if baseline.lead.high < 0 or baseline.error.low > FAR_WORSE * study.error.high:
        return None
    enough = len(study.validation.rows) >= FEWEST_TO_DISMISS
    if enough and -baseline.lead.low < WORTHWHILE * baseline.error.mean:
        reason = "It finds no useful pattern in these features."
        return Reading("No better than the baseline", reason, "look for more telling features")
    reason = "It is not clearly better than the baseline, but a useful pattern is not ruled out."
    return Reading(CANNOT_TELL, reason, MORE_ROWS)


def _out_of_range(study: Study, best: str) -> Reading | None:
    if study.next_in is None or study.judged != study.best:
        return None
    neighbour, fall = study.next_in
    if fall.low <= 0 or fall.mean <= WORTHWHILE / 2 * study.error.mean + _trifle(study):
        return None
    if study.candidate.knobs[study.best] in study.candidate.limits:
        return None
    reason = f"The error is still falling at {best}, the last value tried."
    if _is_stiffer(study, neighbour, study.best):
        return Reading("Underfitting", reason, "try more flexible settings")
    return Reading("Overfitting", reason, "try stiffer settings")


def _in_doubt(study: Study, rivals: list[Standing]) -> Reading | None:
    large = max(IN_DOUBT * study.error.mean, DATA_HELPS * study.baseline.error.mean)
    others = rivals if study.judged == study.best else [study.tuned, *rivals]
    if not any(other.lead.mean > _trifle(study) and other.lead.high > large for other in others):
        return None
    reason = "It beats the baseline, but another setting or model may be much better."
    return Reading(CANNOT_TELL, reason, MORE_ROWS)


def _about_right(study: Study) -> Reading:
    others = "setting or model" if len(study.models) > 1 else "setting"
    reason = f"It beats the baseline, and no other {others} tried is clearly much better."
    if len(study.models) == len(study.candidate.knobs) == 1:
        reason = "It beats the baseline, but there is no other setting or model to judge it by."
        return Reading(CANNOT_TELL, reason, "try it with other settings, or against other models")
    if study.error.mean <= _trifle(study):
        return Reading("About right", reason, "check it on rows gathered afresh")
    advice = "gather more rows" if _data_helps(study) else "look for more telling features"
    return Reading("About right", reason, advice)
