"""The lab's settings and simulation: every width and seed, measured at checkpoints."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.evaluation.network_study import Examiner, Measures
from biasvariance.experiment import common
from biasvariance.experiment.lab import Progress
from biasvariance.experiment.parameters import Ceiling, Real, Seed, Whole
from biasvariance.experiment.settings import Settings, refuse_above
from biasvariance.experiment.slider import stops
from biasvariance.models.network import Networks, initial_units
from biasvariance.populations.curves import CURVES, FORMULAS, CurvePopulation, Sample

COMPARED_WIDTHS = (2, 4, 8, 32, 128)
FIRST_CHECKPOINT = 10
MOST_STEPS = 2000
SHOWN_SETS = 12
BLOCK_WORK = 150_000  # Units and inputs stepped between pauses.
RESPONSE_GRAIN = 2.0**-30


class NetworkSettings(Settings):
    steps = Whole(
        600,
        FIRST_CHECKPOINT,
        MOST_STEPS,
        "Training steps",
        "When training stops. A number between two checkpoints shows the earlier one.",
        log=True,
        ceiling=Ceiling("max_steps", gives_way=True),
        view=True,
    )
    width = Whole(32, 1, 512, "Width", "How many hidden units each network has.", log=True)
    decay = Real(
        0.0, 0.0, 0.3, "Weight decay", "The penalty on squared weights.", step=0.001, log=True
    )
    dropout = Real(
        0.0, 0.0, 0.5, "Dropout", "The chance that a unit is silenced in training.", step=0.01
    )
    averaged = Whole(
        1,
        1,
        10,
        "Seeds averaged",
        "How many networks, each from its own initial weights, are averaged into one prediction.",
        ceiling=Ceiling("starts", gives_way=True),
        view=True,
    )
    sigma = common.sigma(0.4, folded=True)
    n = common.n(16, 2, 100, folded=True)
    target = common.target(FORMULAS, folded=True)
    design = common.design("grid")
    rate = Real(
        0.008,
        0.001,
        0.1,
        "Learning rate",
        "The size of each step. Too large a one makes training diverge.",
        step=0.001,
        log=True,
        folded=True,
    )
    max_steps = Whole(
        600, 20, MOST_STEPS, "Most steps", "How long every network trains.", log=True, folded=True
    )
    starts = Whole(
        5, 2, 10, "Seeds trained", "How many initial weights are tried on every set.", folded=True
    )
    sets = common.sets(12, 40)
    seed = Seed()

    @property
    def widths(self) -> list[int]:
        return sorted({*COMPARED_WIDTHS, self.width})

    @property
    def step_work(self) -> int:
        return self.sets * self.starts * sum(width + self.n for width in self.widths)

    def check(self) -> None:
        formula = "max_steps × sets × starts × (units and points, over all widths)"
        refuse_above(400_000_000, self.max_steps * self.step_work, formula)


class Study(NamedTuple):
    """`measures` are (checkpoints, widths). `fits`, by checkpoint, are (sets, starts, inputs)."""

    checkpoints: list[int]
    measures: Measures
    x: Floats
    fits: list[Floats]
    sample: Sample


def population(settings: NetworkSettings) -> CurvePopulation:
    return CurvePopulation(CURVES[settings.target], settings.sigma, settings.design)


def training_sets(settings: NetworkSettings) -> Sample:
    x, y = next(population(settings).samples(settings.seed, settings.n, settings.sets))
    # A rare normal draw differs between platforms in its last bit, which training could amplify.
    return Sample(x, np.rint(y / RESPONSE_GRAIN) * RESPONSE_GRAIN)


def simulate(settings: NetworkSettings) -> Iterator[Progress[Study]]:
    sample, widths = training_sets(settings), settings.widths
    starts = [initial_units(settings.seed, s, w) for s in range(settings.starts) for w in widths]
    networks = Networks(*sample, starts, settings.rate, settings.decay, settings.dropout)
    examiner = Examiner(population(settings), settings.seed, settings.sets, len(widths))
    wanted = {*stops(NetworkSettings.steps), settings.max_steps}
    taken: dict[int, Measures] = {}
    fits: list[Floats] = []

    def estimate() -> Study:
        measures = Measures(*map(np.array, zip(*taken.values(), strict=True)))
        return Study(list(taken), measures, examiner.x, list(fits), sample)

    block = max(BLOCK_WORK // settings.step_work, 1)
    for step in range(1, settings.max_steps + 1):
        networks.step()
        if step in wanted:
            taken[step], predictions = examiner.measure(networks)
            fits.append(predictions[:SHOWN_SETS, :, widths.index(settings.width)].copy())
        if step in wanted or step % block == 0:
            yield Progress(step / settings.max_steps, estimate if taken else None)
