"""The bootstrap of one model along its knob, on a user's table."""

import numpy as np

from biasvariance.arrays import Floats, Indices
from biasvariance.diagnosis.fitting import Fitter, Work
from biasvariance.diagnosis.folds import Folds
from biasvariance.diagnosis.problem import Problem
from biasvariance.evaluation.resampling import Bootstrap, bootstrap
from biasvariance.models.training import Training

MOST_SCORED = 2000
MOST_VOTES = 20_000  # Rows scored × classes, for each of which every knob keeps a tally.


def most_scored(problem: Problem) -> int:
    return min(MOST_SCORED, MOST_VOTES // max(problem.classes, 1))


def bootstrap_curve(fitter: Fitter, rounds: int, folds: Folds) -> Work[Bootstrap]:
    """Score each fit on the rows that its resample missed, or in time order on the latest rows."""
    if fitter.problem.times is None:
        return bootstrap_rows(fitter, rounds, np.arange(len(fitter.problem.y)))
    latest = folds.outer[-1]
    return bootstrap_rows(fitter, rounds, folds.rows(latest.train), folds.rows(latest.test))


def bootstrap_rows(
    fitter: Fitter, rounds: int, pool: Indices, held_out: Indices | None = None
) -> Work[Bootstrap]:
    """Resample the rows in `pool`, a group or a set of copies at a time."""
    problem, pool = fitter.problem, fitter.affordable(pool)
    scored = problem.thinned(pool if held_out is None else held_out, most_scored(problem))
    missed_among = np.searchsorted(pool, scored) if held_out is None else None

    def numbered(rows: Indices) -> Training:
        """The rows' numbers stand in for their inputs, which are encoded resample by resample."""
        numbers = rows.astype(np.float64)[:, None, None]
        return Training(numbers, problem.y[rows, None], None, problem.classes)

    def path(training: Training, _: Floats, knobs: Floats) -> Floats:
        # With one column, models gain more by sharing their work at the same inputs.
        if missed_among is None or fitter.encoding.width == 1:
            return fitter.fit(pool, training.weights, scored[:, None], knobs)
        seen = training.weights[missed_among] > 0
        missed = np.argsort(seen, axis=0, kind="stable")[: max((~seen).sum(axis=0).max(), 1)]
        predictions = np.zeros((len(knobs), *seen.shape))
        fits = fitter.fit(pool, training.weights, scored[missed], knobs)
        predictions[:, missed, np.arange(seen.shape[1])] = fits
        return predictions

    for progress in bootstrap(
        path,
        numbered(pool),
        fitter.candidate.knobs,
        rounds=rounds,
        seed=problem.seed,
        held_out=None if held_out is None else numbered(scored),
        scored=missed_among,
        groups=problem.units[pool] if problem.unit_count < len(problem.y) else None,
        block=fitter.batch_size,
    ):
        yield progress.done
    assert progress.estimate
    return progress.estimate()
