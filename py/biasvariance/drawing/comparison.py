"""An earlier result, drawn behind the present one."""

from collections.abc import Sequence

import numpy as np

from biasvariance.experiment.figure import Band, Figure, Line, Raster
from biasvariance.experiment.result import Result


class Pin:
    def __init__(self, result: Result) -> None:
        self.result = result

    def behind(self, figures: Sequence[Figure], first: int) -> list[Figure]:
        """`figures` are a result's, from its `first` onwards."""
        pinned = self.result.figures[first:]
        return [*map(_overlay, figures, pinned), *figures[len(pinned) :]]


def _overlay(figure: Figure, pinned: Figure) -> Figure:
    """Add the pinned figure's named lines that have moved, if the axes still mean the same."""
    if _meaning(figure) != _meaning(pinned):
        return figure
    lines = {mark.label: mark for mark in figure.marks if isinstance(mark, Line)}
    ghosts = [
        mark._replace(label="", style="pinned")
        for mark in pinned.marks
        if isinstance(mark, Line)
        and mark.label
        and mark.style == "plain"
        and not _same(mark, lines.get(mark.label))
    ]
    if not ghosts:
        return figure
    ghosts[-1] = ghosts[-1]._replace(label="pinned")
    shading = [mark for mark in figure.marks if isinstance(mark, Raster | Band)]
    rest = [mark for mark in figure.marks if not isinstance(mark, Raster | Band)]
    return figure._replace(marks=[*shading, *ghosts, *rest])


def _meaning(figure: Figure) -> object:
    return [(axis.label, axis.ticks) for axis in (figure.x, figure.y)]


def _same(line: Line, other: Line | None) -> bool:
    return other is not None and all(
        np.array_equal(one, two, equal_nan=True)
        for one, two in zip(line[:2], other[:2], strict=True)
    )
