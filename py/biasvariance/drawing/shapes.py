"""Each mark as SVG, inside a frame."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from biasvariance.arrays import Floats
from biasvariance.drawing.scale import shares
from biasvariance.experiment.figure import Axis, Band, Bars, Line, Mark, Points, Raster, Rule

# Shapes are drawn in tenths of a pixel: whole numbers are several times quicker to print.
FINE = 10
RASTER_LEVELS = 8


class Frame(NamedTuple):
    """The plotting area, in pixels from its own top left corner."""

    x: Axis
    y: Axis
    width: int
    height: int

    def across(self, values: ArrayLike) -> Floats:
        return shares(self.x, values) * self.width

    def down(self, values: ArrayLike) -> Floats:
        return (1 - shares(self.y, values)) * self.height


def mark_svg(mark: Mark, frame: Frame) -> str:
    match mark:
        case Line():
            x, y = frame.across(mark.x), np.atleast_2d(frame.down(mark.y))
            curves = np.empty((*np.broadcast(x, y).shape, 2))
            curves[..., 0], curves[..., 1] = x, y
            classes = f"line {mark.role} {mark.style}"
            return "".join(_path(classes, outline) for outline in _polylines(curves))
        case Points():
            # Not quite of no length, because PDF readers drop square dots that have none.
            dots = _repeat("M%d %dh1", frame.across(mark.x), frame.down(mark.y))
            halo = "" if mark.style == "faint" else _path(f"halo {mark.role} {mark.style}", dots)
            return halo + _path(f"points {mark.role} {mark.style}", dots)
        case Band():
            x, low, high = np.broadcast_arrays(
                frame.across(mark.x), frame.down(mark.low), frame.down(mark.high)
            )
            outline = _repeat("%d %d ", np.append(x, x[::-1]), np.append(low, high[::-1]))
            return _path(f"band {mark.role}", outline and f"M{outline}z")
        case Rule(axis="x"):
            line = _repeat("M%d 0v%d", frame.across(mark.at), frame.height)
            return _path(f"rule {mark.role}", line)
        case Rule():
            return _path(f"rule {mark.role}", _repeat("M0 %dh%d", frame.down(mark.at), frame.width))
        case Bars():
            left, right = (frame.across(np.add(mark.x, side * mark.width)) for side in (-0.5, 0.5))
            base, top = frame.down(mark.base), frame.down(mark.y)
            bars = _repeat("M%d %dV%dH%dV%dz", left, base, top, right, base)
            return _path(f"bars {mark.role}", bars)
        case Raster():
            return _raster(mark, frame)


def _path(classes: str, outline: str, attributes: str = "") -> str:
    return f'<path class="{classes}" d="{outline}"{attributes}/>' if outline else ""


def _fine(pixels: Floats) -> tuple[int, ...]:
    return tuple(np.rint(pixels * FINE).astype(np.int32).ravel().tolist())


def _repeat(template: str, *pixels: ArrayLike) -> str:
    """Fill the template once per position, leaving out positions that have a NaN."""
    table = np.column_stack(np.broadcast_arrays(*pixels))
    table = table[~np.isnan(table).any(axis=1)]
    return template * len(table) % _fine(table)


def _polylines(curves: Floats) -> list[str]:
    """`curves` is (curves, points, 2). A NaN lifts the pen."""
    drawn = np.zeros((len(curves), curves.shape[1] + 2), dtype=np.bool_)
    drawn[:, 1:-1] = ~np.isnan(curves[..., 0] + curves[..., 1])
    owners, turns = np.nonzero(drawn[:, 1:] != drawn[:, :-1])
    templates = [""] * len(curves)
    for owner, length in zip(owners[::2].tolist(), np.diff(turns)[::2].tolist(), strict=True):
        templates[owner] += "M" + "%d %d " * length
    return ("\n".join(templates) % _fine(curves[drawn[:, 1:-1]])).split("\n")


def _raster(mark: Raster, frame: Frame) -> str:
    """One path per shade, made of horizontal runs, so that the style sheet can colour it."""
    strength = np.clip(np.nan_to_num(np.asarray(mark.strength, dtype=np.float64)), 0, 1)
    levels = np.rint(strength[::-1] * RASTER_LEVELS).astype(np.intp)
    rows, columns = levels.shape
    starts = np.flatnonzero(np.diff(levels, axis=1, prepend=-1))
    lengths = np.diff(starts, append=levels.size)
    run_levels = levels.ravel()[starts]
    row, column = np.divmod(starts, columns)
    left, right = (edge * (frame.width / columns) for edge in (column, column + lengths))
    top, bottom = (edge * (frame.height / rows) for edge in (row, row + 1))
    corners = np.array([left, top, right, bottom, left])
    return "".join(
        _path(
            f"raster {mark.role}",
            _repeat("M%d %dH%dV%dH%dz", *corners[:, run_levels == level]),
            f' fill-opacity="{level / RASTER_LEVELS}"',
        )
        for level in range(1, RASTER_LEVELS + 1)
    )
