"""Fits every dose of a remedy to the same training sets."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.evaluation.decomposition import Decomposer, Decomposition, training_sets
from biasvariance.evaluation.ensemble_variance import MemberMoments, Members
from biasvariance.evaluation.jackknife import Estimate
from biasvariance.experiment.lab import Progress
from biasvariance.labs.remedies.settings import RemedySettings
from biasvariance.labs.remedies.treatments import MEMBERS, Treatment, treatment
from biasvariance.models.ensembles import ensemble_size_path
from biasvariance.models.training import ModelPath, Training
from biasvariance.populations.curves import CURVES, CurvePopulation, Sample
from biasvariance.populations.gauges import GAUGES, GaugePopulation

SHOWN_FITS = 15
DRAWN_INPUTS = 121
# Training points per block, for a pause about every 15 ms in a browser.
BLOCK_POINTS = {"data": 300, "knn": 600, "leaf": 750, "bagging": 180, "forest": 90}
OTHER_BLOCK_POINTS = 1500


class Study(NamedTuple):
    """`fits` is (doses, drawn inputs, sets), and `first` is the first training set at each dose.

    `members` describes an ensemble's members, and `bagged` a forest's if they saw every input.
    """

    terms: Decomposition
    fits: Floats
    first: list[Sample]
    members: Members | None
    bagged: Members | None


def change(term: Estimate) -> Estimate:
    """Each dose's difference from dose 0. The draws are shared, so its error is paired."""
    return term.minus(Estimate(term.versions[:, :1]))


def population(settings: RemedySettings) -> CurvePopulation | GaugePopulation:
    curve = CurvePopulation(CURVES[settings.target], settings.sigma, settings.design)
    return GaugePopulation(curve) if settings.remedy == "forest" else curve


def drawn_inputs(settings: RemedySettings) -> Floats:
    return CURVES[settings.target].at(np.linspace(0, 1, DRAWN_INPUTS))


def blocks(settings: RemedySettings) -> Iterator[tuple[list[Training], int]]:
    """Yield a block of sets, at each size that the doses need, and the seed of its resamples."""
    source, seed, done = population(settings), settings.seed, 0
    block = max(BLOCK_POINTS.get(settings.remedy, OTHER_BLOCK_POINTS) // settings.n, 1)
    if settings.remedy == "data" and isinstance(source, CurvePopulation):
        sizes = [int(size) for size in treatment(settings).values]
        nested = source.nested_samples(seed, sizes, settings.sets, block)
        drawn = ([Training(x[:, None], y) for x, y in samples] for samples in nested)
    else:
        drawn = ([sets] for sets in training_sets(source, seed, settings.n, settings.sets, block))
    for trainings in drawn:
        yield trainings, seed + (done << 32)
        done += trainings[0].sets


def simulate(settings: RemedySettings) -> Iterator[Progress[Study]]:
    cure = treatment(settings)
    decomposer = Decomposer(population(settings), settings.sets, settings.seed)
    tested, features, _ = decomposer.at.shape
    # With several inputs, the fits are drawn where all the inputs agree.
    diagonal = drawn_inputs(settings)[:, None, None].repeat(features, axis=1)
    members, bagged = (MemberMoments(decomposer.truth, settings.sets) for _ in range(2))
    compared = 1 < features > settings.features
    shown: list[Floats] = []
    first: list[Sample] = []

    def estimate() -> Study:
        return Study(
            decomposer.estimate(),
            np.concatenate(shown, axis=-1),
            first,
            members.estimate() if cure.ensemble else None,
            bagged.estimate() if compared else None,
        )

    for trainings, seed in blocks(settings):
        to_show = SHOWN_FITS - decomposer.done
        points = np.concatenate([decomposer.at, diagonal]) if to_show > 0 else decomposer.at
        parts = [_fit(cure.path, cure.path_knobs, training, points) for training in trainings]
        if compared:
            bagged.add(_bagged_pair(cure, trainings[0], decomposer.at, seed))
            yield Progress(decomposer.done / settings.sets)
        if cure.ensemble:
            sizes = np.arange(1.0, MEMBERS[-1] + 1)
            means, errors = _fit(partial(cure.ensemble, seed=seed), sizes, trainings[0], points)
            members.add(_members(means[:, :tested]))
            dosed = np.array(MEMBERS[1:]) - 1
            parts.append((means[dosed], errors[dosed]))
        fits, train_mse = (np.concatenate(part) for part in zip(*parts, strict=True))
        if to_show > 0:
            shown.append(fits[:, tested:, :to_show].copy())
        first = first or [Sample(t.x[..., 0].mean(axis=1), t.y[:, 0].copy()) for t in trainings]
        decomposer.add(fits[:, :tested], train_mse)
        yield Progress(decomposer.done / settings.sets, estimate)


def _fit(
    path: ModelPath, knobs: Floats, training: Training, points: Floats
) -> tuple[Floats, Floats]:
    """Predictions at `points`, (knobs, m, sets), and the training error, (knobs, sets)."""
    at = np.concatenate([points.repeat(training.sets, axis=-1), training.x])
    fits = path(training, at, knobs)
    misses = fits[:, len(points) :] - training.y
    return fits[:, : len(points)], (misses * misses).mean(axis=1)


def _members(means: Floats) -> Floats:
    """Each member's predictions, from the means of the first 1, 2, 3 and so on."""
    return np.diff(means * np.arange(1.0, len(means) + 1)[:, None, None], axis=0, prepend=0.0)


def _bagged_pair(cure: Treatment, training: Training, at: Floats, seed: int) -> Floats:
    """Two trees that see every input, which is enough to measure v and ρ for bagging."""
    assert cure.fixed is not None
    pair = np.array([1.0, 2.0])
    return _members(
        ensemble_size_path(training, at, pair, depth=cure.fixed, features=GAUGES, seed=seed)
    )
