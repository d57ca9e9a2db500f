"""Nested cross-validation: the error of a choice, from rows that had no part in making it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats, Indices
from biasvariance.diagnosis.fitting import Fitter, Job, Work
from biasvariance.diagnosis.folds import Folds
from biasvariance.diagnosis.problem import Problem
from biasvariance.evaluation import resampling

MOST_CHOOSING = 1000  # Rows of each block.
TIED = 1e-9  # Errors this close, relatively, are equal, so that rounding cannot decide a choice.
NEGLIGIBLE = 1e-16  # Of the target's variance.


class Scores(NamedTuple):
    """By block: `outer` has its rows' losses, (knobs, rows), and `inner` the mean losses that
    choose for it, (knobs,). `training` is the mean loss of a fit on its own rows.
    """

    outer: dict[int, Floats]
    inner: dict[int, Floats]
    training: Floats

    @property
    def cv_error(self) -> Floats:
        losses = np.hstack(list(self.outer.values()))
        means: Floats = losses.sum(axis=1) / losses.shape[1]
        return means

    def at(self, knob: int) -> Floats:
        """The losses of a value that was fixed beforehand, on the same rows as `chosen_losses`."""
        return np.concatenate([self.outer[block][knob] for block in sorted(self.inner)])


def negligible(problem: Problem) -> float:
    return 0.0 if problem.classes else NEGLIGIBLE * float(problem.y.var())


def lowest(errors: Floats, problem: Problem) -> int:
    """The first of the lowest errors: among equals, the stiffest."""
    return int(np.argmax(errors <= errors.min() * (1 + TIED) + negligible(problem)))


def score(fitter: Fitter, folds: Folds) -> Work[Scores]:
    problem, splits = fitter.problem, folds.nested
    fewer = [problem.thinned(rows, MOST_CHOOSING) for rows in folds.samples]
    tests = [[(folds.samples if s in folds.outer else fewer)[b] for b in s.test] for s in splits]
    jobs = (
        Job(fitter.affordable(folds.rows(split.train)), np.concatenate(test))
        for split, test in zip(splits, tests, strict=True)
    )
    losses = {}
    for done, all_losses in enumerate(fitter.losses(jobs, fitter.candidate.knobs)):
        split = splits[done]
        ends = np.cumsum([len(rows) for rows in tests[done]])
        for block, part in zip(split.test, np.split(all_losses, ends[:-1], axis=1), strict=True):
            losses[split, block] = part
        yield (done + 1) / (len(splits) + 1)
    inner = {}
    for block, choosers in folds.choosers.items():
        pooled = np.hstack([losses[chooser] for chooser in choosers])
        inner[block] = pooled.sum(axis=1) / pooled.shape[1]
    rows = fitter.affordable(np.arange(len(problem.y)))
    own = problem.thinned(rows, sum(map(len, folds.samples)))
    (training,) = fitter.losses([Job(rows, own)], fitter.candidate.knobs)
    outer = {split.test[0]: losses[split, split.test[0]] for split in folds.outer}
    return Scores(outer, inner, training.sum(axis=1) / len(own))


def judged_rows(folds: Folds) -> Indices:
    """The rows that have a choice made for them. In time order, the earliest have none."""
    return folds.scored(tuple(sorted(folds.choosers)))


def chosen_losses(problem: Problem, contenders: Sequence[Scores]) -> Floats:
    """Each row's loss under the model and value that the other blocks chose among `contenders`."""
    parts = []
    for block in sorted(contenders[0].inner):
        choice = lowest(np.concatenate([scores.inner[block] for scores in contenders]), problem)
        parts.append(np.vstack([scores.outer[block] for scores in contenders])[choice])
    return np.concatenate(parts)


def baseline_losses(problem: Problem, folds: Folds) -> Floats:
    """Of predicting the training rows' mean, or their commonest class."""
    parts = []
    for split in folds.outer:
        if split.test[0] in folds.choosers:
            y, rows = problem.y[folds.rows(split.train)], folds.scored(split.test)
            guess = np.bincount(y.astype(np.intp)).argmax() if problem.classes else y.mean()
            guesses = np.full(len(rows), guess, dtype=np.float64)
            parts.append(resampling.losses(guesses, problem.y[rows], problem.classes))
    return np.concatenate(parts)
