"""The validation curve, along the knob, and the learning curve, along the number of rows."""

from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats, Indices
from biasvariance.diagnosis.fitting import Candidate, Fitter, Job, Work
from biasvariance.diagnosis.folds import Folds, make_folds
from biasvariance.diagnosis.nested import Scores, score
from biasvariance.diagnosis.problem import Problem
from biasvariance.diagnosis.uncertainty import Averager, Interval
from biasvariance.evaluation import resampling
from biasvariance.models.training import Training

MOST_REFITTING = 2e10  # Fits × rows × cost.
SHARES = (1 / 2, 1 / 4, 1 / 8, 1 / 16)
FEWEST_TO_LEARN_FROM = 3
MOST_TRAINING_SCORED = 1000


class Validation(NamedTuple):
    """By knob: the mean held-out loss, and its standard error. `rows` were scored."""

    error: Floats
    se: Floats
    folds: int
    rows: Indices


class Learning(NamedTuple):
    """By size. `gain` is how far the error fell at the last doubling, if there was one."""

    rows: Indices
    train_error: Floats
    error: Floats
    se: Floats
    gain: Interval | None


def validation_curve(
    fitter: Fitter, cv: int | str, folds: Folds, scores: Scores
) -> Work[Validation]:
    """`folds` and `scores` are the nested estimate's, whose fits serve if the folds match."""
    problem = fitter.problem
    if isinstance(cv, str):
        losses = yield from _leave_one_out(fitter)
        rows, count = np.arange(len(problem.y)), problem.unit_count
    else:
        wanted = make_folds(problem, cv)
        if len(wanted.outer) != len(folds.outer):
            scores = yield from score(fitter, wanted._replace(choosers={}))
        losses = np.hstack(list(scores.outer.values()))
        rows, count = wanted.scored(tuple(scores.outer)), len(scores.outer)
    error, se, _ = np.array(list(map(Averager(problem, rows), losses))).T
    return Validation(error, se, count, rows)


def can_leave_one_out(problem: Problem, candidate: Candidate) -> bool:
    n, refits = len(problem.y), len(_refitted_units(Fitter(problem, candidate)))
    return n <= candidate.most_rows and float(refits) * n * candidate.cost <= MOST_REFITTING


def _refitted_units(fitter: Fitter) -> Indices:
    """A closed form leaves out one row of fixed inputs. The rest need a fit each."""
    closed = fitter.candidate.leave_one_out is not None and not fitter.encoding.learns
    return np.flatnonzero(np.bincount(fitter.problem.units) > int(closed))


def _leave_one_out(fitter: Fitter) -> Work[Floats]:
    problem, candidate = fitter.problem, fitter.candidate
    rows, refitted = np.arange(len(problem.y)), _refitted_units(fitter)
    losses = np.empty((len(candidate.knobs), len(rows)))
    if candidate.leave_one_out and len(refitted) < problem.unit_count:
        x = fitter.encoding.fit(rows, np.ones((len(rows), 1)))(rows[:, None])
        data = Training(x, problem.y[:, None], None, problem.classes)
        predictions = candidate.leave_one_out(data, candidate.knobs)
        losses[:] = resampling.losses(predictions, problem.y, problem.classes)
    jobs = (Job(rows[problem.units != unit], rows[problem.units == unit]) for unit in refitted)
    for index, own in enumerate(fitter.losses(jobs, candidate.knobs)):
        losses[:, problem.units == refitted[index]] = own
        yield (index + 1) / len(refitted)
    return losses


def learning_curve(fitter: Fitter, folds: Folds, knob: int) -> Work[Learning]:
    """Each fold's smaller training sets lie within its larger ones, and grow a group at a time."""
    problem = fitter.problem
    splits = [split for split in folds.outer if split.test[0] in folds.choosers]
    pools = [fitter.affordable(folds.rows(split.train)) for split in splits]
    pools = [pool[np.argsort(problem.units[pool], kind="stable")] for pool in pools]
    tests = [folds.scored(split.test) for split in splits]
    fewest = max(FEWEST_TO_LEARN_FROM, 2 * problem.classes)
    shares = [share for share in SHARES if share * min(map(len, pools)) >= fewest]
    average = Averager(problem, np.concatenate(tests))

    def point(share: float) -> tuple[int, float, Floats]:
        trains = [problem.thinned(pool, round(share * len(pool))) for pool in pools]
        jobs = (
            Job(train, np.append(test, problem.thinned(np.sort(train), MOST_TRAINING_SCORED)))
            for train, test in zip(trains, tests, strict=True)
        )
        fits = fitter.losses(jobs, fitter.candidate.knobs[knob : knob + 1])
        parts = [np.split(fit[0], [len(test)]) for fit, test in zip(fits, tests, strict=True)]
        held_out, own = (np.concatenate(part) for part in zip(*parts, strict=True))
        return round(sum(map(len, trains)) / len(trains)), own.mean(), held_out

    points = [point(1)]
    for share in shares:
        yield 1 - share
        try:
            points.insert(0, point(share))
        except ValueError:
            break  # A user's model may need more rows than this, as K neighbours need K.
    sizes, train_errors, held_out = zip(*points, strict=True)
    error, se, _ = np.array(list(map(average, held_out))).T
    gain = None
    if len(points) > 1:
        gains = held_out[-2] - held_out[-1]
        gain, by_fold = average(gains), np.split(gains, np.cumsum([*map(len, tests)])[:-1])
        # The luck of a small training set moves a whole fold at once, which rows alone would miss.
        if len(by_fold) > 1:
            gain = gain.at_least(np.std([*map(np.mean, by_fold)], ddof=1) / np.sqrt(len(by_fold)))
    return Learning(np.array(sizes), np.array(train_errors), error, se, gain)
