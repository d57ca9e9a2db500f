"""The numbers that a figure draws: in full for a file, and as tables that can be read."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from biasvariance.arrays import Floats
from biasvariance.experiment.figure import (
    Axis,
    Band,
    Bars,
    Figure,
    Line,
    Mark,
    Points,
    Raster,
    Rule,
)
from biasvariance.experiment.result import Column, Table

MOST_ROWS = 200
MOST_COLUMNS = 12


class Series(NamedTuple):
    """Only shading has a `strength`. A rule has NaN on the axis that it crosses."""

    name: str
    x: Floats
    y: Floats
    strength: Floats
    member: int = 0  # Counts from 1 through a crowd of curves.

    @property
    def full_name(self) -> str:
        return f"{self.name} {self.member}" if self.member else self.name


def long_table(figure: Figure) -> Table:
    """Every value, with one row per point."""
    every = list(_all_series(figure))
    columns = {"series": Column("Series", [one.full_name for one in every for _ in one.x])}
    for name in ("x", "y", "strength"):
        values = np.concatenate([np.empty(0), *(getattr(one, name) for one in every)])
        if name != "strength" or not np.isnan(values).all():
            columns[name] = Column(name, values)
    return Table(figure.title, columns)


def tables(figure: Figure) -> list[Table]:
    """Series that share their x values share a table. A long or wide table is thinned."""
    groups: dict[object, list[Series]] = {}
    for one in _all_series(figure):
        shaded = not np.isnan(one.strength).all()
        groups.setdefault((one.x.tobytes(), shaded and one.name), []).append(one)
    return [_table(figure, group) for group in groups.values() if group[0].x.size]


def _table(figure: Figure, group: list[Series]) -> Table:
    count = group[0].x.size
    rows = np.linspace(0, count - 1, min(count, MOST_ROWS)).round().astype(np.intp)
    shown = sorted(group, key=lambda one: one.member)[:MOST_COLUMNS]
    columns = [Column(figure.x.label, _named(figure.x, group[0].x[rows]))]
    for one in shown:
        if np.isnan(one.strength).all():
            columns.append(Column(one.full_name, _named(figure.y, one.y[rows])))
        else:
            columns += [Column(figure.y.label, one.y[rows]), Column(one.name, one.strength[rows])]
    title = ", ".join(dict.fromkeys(one.name for one in shown))
    if len(rows) < count or len(shown) < len(group):
        title += " (a selection; the CSV has every value)"
    return Table(title, {f"c{index}": column for index, column in enumerate(columns)})


def _named(axis: Axis, values: Floats) -> Any:
    """Categories by their names, and whole numbers without a point."""
    if axis.ticks and all(value in axis.ticks for value in values.tolist()):
        return [axis.ticks[value] for value in values.tolist()]
    whole = np.all(np.abs(values) < 1e6) and np.all(values == np.rint(values))
    return values.astype(np.int32) if whole else values


def _all_series(figure: Figure) -> Iterator[Series]:
    for mark in figure.marks:
        yield from _of_mark(mark, figure)


def _of_mark(mark: Mark, figure: Figure) -> Iterator[Series]:
    name = mark.label or f"{mark.role} {type(mark).__name__.lower()}"
    if isinstance(mark, Line) and mark.style == "pinned":
        name = f"pinned {mark.role}"
    match mark:
        case Line() if np.ndim(mark.y) == 2:
            curves = zip(*np.broadcast_arrays(mark.x, mark.y), strict=True)
            for member, (x, y) in enumerate(curves, start=1):
                yield _series(name, x, y)._replace(member=member)
        case Line() | Points():
            yield _series(name, mark.x, mark.y)
        case Bars():
            yield _series(name, mark.x, np.subtract(mark.y, mark.base))
        case Band():
            yield _series(f"{name}, low", mark.x, mark.low)
            yield _series(f"{name}, high", mark.x, mark.high)
        case Rule():
            yield _series(name, *((mark.at, np.nan) if mark.axis == "x" else (np.nan, mark.at)))
        case Raster():
            rows, columns = np.shape(mark.strength)
            x, y = _centres(figure.x, columns), _centres(figure.y, rows)
            yield _series(name, x, y[:, None], mark.strength)


def _series(name: str, x: ArrayLike, y: ArrayLike, strength: ArrayLike = np.nan) -> Series:
    arrays = np.broadcast_arrays(x, y, strength)
    x, y, strength = (np.ravel(array).astype(np.float64) for array in arrays)
    return Series(name, x, y, strength)


def _centres(axis: Axis, cells: int) -> Floats:
    edges_and_centres = (np.geomspace if axis.log else np.linspace)(
        axis.low, axis.high, 2 * cells + 1
    )
    return edges_and_centres[1::2]
