"""The figures that compare the protocols."""

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.evaluation.polynomial_grid import polynomial_grid
from biasvariance.evaluation.spread import Spread
from biasvariance.experiment.figure import Axis, Figure, Line, Mark, Points, Role, Rule
from biasvariance.labs.selection.settings import SelectionSettings
from biasvariance.populations.curves import CURVES

# In the order of the protocols.
NAMES = ("on training", "on test", "validation", "k-fold", "nested")
ROLES: tuple[Role, ...] = ("train", "test", "validation", "fit", "before")
OPTIMISM = "median of truth − report"


def unit(settings: SelectionSettings) -> float:
    """About the error of a good fit. Axes are scaled by this, which no view control moves."""
    floor = polynomial_grid(CURVES[settings.target]).best_error[3]
    return max(settings.sigma * settings.sigma + float(floor), 1e-3)


def reports(settings: SelectionSettings, reported: Spread, fresh: Spread) -> Figure:
    rows = -np.arange(len(NAMES), dtype=np.float64)

    def marks(errors: Spread, heights: Floats, role: Role, label: str) -> list[Mark]:
        ranges = np.stack([errors.low, errors.high], axis=1)
        return [
            Line(ranges, heights[:, None], role, style="thin"),
            Points(errors.median, heights, role, label, style="large"),
        ]

    return Figure(
        "What each protocol reports, and the truth",
        Axis("MSE: median and 80% of runs", unit(settings) / 3, unit(settings) * 7, log=True),
        Axis("", rows[-1] - 0.5, 0.5, ticks=dict(zip(rows.tolist(), NAMES, strict=True))),
        [
            Rule("x", settings.sigma * settings.sigma, "noise", "noise"),
            *marks(reported, rows + 0.15, "test", "reported"),
            *marks(fresh, rows - 0.15, "truth", "truth, on fresh data"),
        ],
    )


def by_candidates(settings: SelectionSettings, optimism: Floats) -> Figure:
    """`optimism` is (protocols, candidates)."""
    count = np.arange(1, optimism.shape[1] + 1)
    return Figure(
        "Optimism against the number of candidates",
        Axis("candidate degrees", 1, len(count), whole=True),
        Axis(OPTIMISM, -0.15 * unit(settings), 0.55 * unit(settings)),
        [
            Rule("x", settings.max_degree + 1, "current"),
            Rule("y", 0, "current"),
            *(
                Line(count, row, role, name)
                for row, role, name in zip(optimism, ROLES, NAMES, strict=True)
            ),
        ],
    )


def by_test_size(settings: SelectionSettings, sizes: list[int], optimism: Floats) -> Figure:
    """`optimism` has a row for choosing on the test set, and one for using a validation set."""
    return Figure(
        "Optimism against the size of the test set",
        Axis("test points", sizes[0], sizes[-1], log=True),
        Axis(OPTIMISM, -0.1 * unit(settings), 0.8 * unit(settings)),
        [
            Rule("x", settings.test_size, "current"),
            Rule("y", 0, "current"),
            Line(sizes, optimism[0], ROLES[1], NAMES[1]),
            Line(sizes, optimism[1], ROLES[2], NAMES[2]),
        ],
    )
