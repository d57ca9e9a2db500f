"""All the measurements of one diagnosis."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.diagnosis import nested
from biasvariance.diagnosis.bootstrap import bootstrap_curve
from biasvariance.diagnosis.curves import Learning, Validation, learning_curve, validation_curve
from biasvariance.diagnosis.fitting import Candidate, Fitter, Work, during
from biasvariance.diagnosis.folds import NESTED_FOLDS, Folds, make_folds
from biasvariance.diagnosis.options import DiagnosisOptions
from biasvariance.diagnosis.problem import Problem
from biasvariance.diagnosis.uncertainty import Averager, Interval
from biasvariance.evaluation.resampling import Bootstrap


class Standing(NamedTuple):
    """An error on held-out rows, and its `lead`: how much lower it is than the judged model's."""

    name: str
    error: Interval
    lead: Interval
    rows_per_fit: int = 0


class Study(NamedTuple):
    """`judged` and `best` are places along the knob of `candidate`; `error` is the judged model's.

    `tuned` is that model with its knob chosen by the data, `models` has every model so tuned, and
    `next_in` is the neighbour of a best value at either end of its range. `evidence` counts the
    independent `cases` that were scored: rows, groups or periods.
    """

    candidate: Candidate
    judged: int
    best: int
    error: Interval
    tuned: Standing
    baseline: Standing
    models: list[Standing]
    next_in: tuple[int, Interval] | None
    train_error: Floats
    validation: Validation
    learning: Learning
    bootstrap: Bootstrap
    evidence: int
    cases: str


def measure(
    problem: Problem,
    contenders: Sequence[Candidate],
    rivals: Sequence[Candidate],
    options: DiagnosisOptions,
) -> Work[Study]:
    """Diagnose the best of `contenders`. `rivals` are only compared with it."""
    folds = make_folds(problem, NESTED_FOLDS, nested=True)
    fitters = [Fitter(problem, candidate) for candidate in (*contenders, *rivals)]
    ends = np.cumsum([0, *(fitter.effort for fitter in fitters)])
    ends = (0.4 * ends / ends[-1]).tolist()
    scores = []
    for index, fitter in enumerate(fitters):
        scores.append((yield from during(nested.score(fitter, folds), *ends[index : index + 2])))
    choosable = scores[: len(contenders)]
    winner = nested.lowest(np.array([each.cv_error.min() for each in choosable]), problem)
    fitter, own = fitters[winner], scores[winner]

    validation = yield from during(validation_curve(fitter, options.cv, folds, own), 0.4, 0.5)
    best, current = nested.lowest(validation.error, problem), fitter.candidate.current
    judged = best if current is None else current
    learning = yield from during(learning_curve(fitter, folds, judged), 0.5, 0.6)
    bootstrap = yield from during(bootstrap_curve(fitter, options.rounds, folds), 0.6, 1)

    average = Averager(problem, nested.judged_rows(folds))
    tuned = nested.chosen_losses(problem, choosable)
    losses = tuned if current is None else own.at(current)

    def standing(name: str, theirs: Floats, rows_per_fit: int = 0) -> Standing:
        return Standing(name, average(theirs), average(losses - theirs), rows_per_fit)

    last = len(fitter.candidate.knobs) - 1
    inner = {0: 1, last: last - 1}.get(best) if last else None
    return Study(
        candidate=fitter.candidate,
        judged=judged,
        best=best,
        error=average(losses),
        tuned=standing(fitter.candidate.name, tuned),
        baseline=standing("baseline", nested.baseline_losses(problem, folds), _rows_per_fit(folds)),
        models=[
            standing(
                each.candidate.name,
                nested.chosen_losses(problem, [theirs]),
                min(_rows_per_fit(folds), each.candidate.most_rows),
            )
            for each, theirs in zip(fitters, scores, strict=True)
        ],
        next_in=None if inner is None else (inner, average(own.at(inner) - own.at(best))),
        train_error=own.training,
        validation=validation,
        learning=learning,
        bootstrap=bootstrap,
        evidence=average.count,
        cases=_cases(problem),
    )


def _cases(problem: Problem) -> str:
    if problem.times is not None:
        return "periods"
    return "groups" if problem.unit_count < len(problem.y) and not problem.copies else "rows"


def _rows_per_fit(folds: Folds) -> int:
    return max(len(folds.rows(split.train)) for split in folds.outer)
