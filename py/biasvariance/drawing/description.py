"""A figure in words, for readers who cannot see it."""

import numpy as np

from biasvariance.drawing.numbers import rounded
from biasvariance.experiment.figure import Band, Bars, Figure, Line, Mark, Points, Raster, Rule


def describe(figure: Figure) -> str:
    parts = [f"{figure.title}: {figure.y.label} against {figure.x.label}"]
    parts += [f"{mark.label}: {_mark(mark, figure)}" for mark in figure.marks if mark.label]
    return ". ".join(parts) + "."


def _mark(mark: Mark, figure: Figure) -> str:
    match mark:
        case Rule():
            return f"a line at {rounded(float(mark.at))}"
        case Raster():
            return f"shading of mean strength {np.nanmean(np.asarray(mark.strength, float)):.0%}"
        case Band():
            return "a shaded band"
        case Points():
            return f"{np.size(mark.x)} points"
        case Line() | Bars():
            x, y = (np.ravel(a) for a in np.broadcast_arrays(mark.x, np.asarray(mark.y, float)))
            x, y = x[~np.isnan(y)], y[~np.isnan(y)]
            if not y.size:
                return "nothing to show"
            first, last, least, where = (
                rounded(value.item()) for value in (y[0], y[-1], y.min(), x[y.argmin()])
            )
            return f"from {first} to {last}, lowest ({least}) at {figure.x.label} {where}"
