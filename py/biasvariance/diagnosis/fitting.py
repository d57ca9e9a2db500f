"""Fitting a model to many subsets of one table, a batch at a time."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from biasvariance.arrays import Floats, Indices
from biasvariance.diagnosis.encoding import Encoder, Encoding
from biasvariance.diagnosis.problem import Problem
from biasvariance.errors import InputError
from biasvariance.evaluation.resampling import losses
from biasvariance.models.training import ModelPath, Training

BATCH_CELLS = 2_000_000
BATCH_EFFORT = 5e8
WILDEST = 1e70  # An overflow is cut to this, so that its fourth power is still a number.

T = TypeVar("T")
# Work that yields the share of itself that is done, and returns its answer.
Work: TypeAlias = Generator[float, None, T]


class Candidate(NamedTuple):
    """A model and the values of its knob to try.

    `labels` name values that are not numbers, and `current` is the place of the user's own. A
    built-in model's values run from the stiffest to the most flexible, within its `limits`. A fit
    learns from at most `most_rows`, and `cost` is its work for each row, in passes over an array.
    With `reads_rows`, the path is given places in the sheet instead of features.
    """

    name: str
    knob: str
    path: ModelPath
    knobs: Floats
    labels: Sequence[str] | None = None
    current: int | None = None
    limits: Sequence[float] = ()
    most_rows: int = 2**31 - 1
    cost: float = 0
    leave_one_out: Callable[[Training, Floats], Floats] | None = None
    reads_rows: bool = False


class Job(NamedTuple):
    """The rows to learn from, and the rows to predict."""

    train: Indices
    test: Indices


class Fitter:
    """Batches depend on the table alone, so that the numbers never depend on the machine."""

    def __init__(self, problem: Problem, candidate: Candidate) -> None:
        self.problem, self.candidate = problem, candidate
        self.encoding = Encoding([] if candidate.reads_rows else problem.features)
        rows = len(problem.y)
        self.effort = min(rows, candidate.most_rows) * max(candidate.cost, 1)
        cells = rows * (self.encoding.width + len(candidate.knobs))
        self.batch_size = int(np.clip(min(BATCH_CELLS / cells, BATCH_EFFORT / self.effort), 1, 50))

    def affordable(self, rows: Indices) -> Indices:
        return self.problem.thinned(rows, self.candidate.most_rows)

    def fit(self, rows: Indices, counts: Floats, at: Indices, knobs: Floats) -> Floats:
        """Learn from `rows`, each `counts` times, and predict the rows `at`, (m, sets or 1)."""
        encode, problem = self._encoder(rows, counts), self.problem
        training = Training(encode(rows[:, None]), problem.y[rows, None], counts, problem.classes)
        predictions = self.candidate.path(training, encode(at), knobs)
        if not (np.abs(predictions) <= WILDEST).all():
            if not np.isfinite(predictions).any():
                raise InputError("The model's predictions are all NaN or infinite.")
            predictions = np.fmax(np.fmin(predictions, WILDEST), -WILDEST)
        predictions = np.ascontiguousarray(predictions, dtype=np.float64)
        return np.broadcast_to(predictions, (len(knobs), len(at), counts.shape[1]))

    def losses(self, jobs: Iterable[Job], knobs: Floats) -> Iterator[Floats]:
        """Yield each job's losses, (knobs, test rows)."""
        problem, waiting = self.problem, iter(jobs)
        while batch := list(islice(waiting, self.batch_size)):
            used = np.zeros((len(problem.y), len(batch)), dtype=np.bool_)
            for index, job in enumerate(batch):
                used[job.train, index] = True
            rows, longest = np.flatnonzero(used.any(axis=1)), max(len(job.test) for job in batch)
            at = np.column_stack([np.resize(job.test, longest) for job in batch])
            predictions = self.fit(rows, used[rows].astype(np.float64), at, knobs)
            for index, (_, test) in enumerate(batch):
                own = np.ascontiguousarray(predictions[:, : len(test), index])
                yield losses(own, problem.y[test], problem.classes)

    def _encoder(self, rows: Indices, counts: Floats) -> Encoder:
        if self.candidate.reads_rows:
            return lambda at: self.problem.rows[at][:, None].astype(np.float64)
        return self.encoding.fit(rows, counts)


def during(work: Work[T], start: float, end: float) -> Work[T]:
    """Report a part's progress as a stretch of the whole."""
    while True:
        try:
            share = next(work)
        except StopIteration as stop:
            answer: T = stop.value
            return answer
        yield start + (end - start) * share


def finish(work: Work[T]) -> T:
    while True:
        try:
            next(work)
        except StopIteration as stop:
            answer: T = stop.value
            return answer
