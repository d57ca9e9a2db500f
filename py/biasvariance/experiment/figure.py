"""Figures as data: six marks, styled by the role that they play."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

from numpy.typing import ArrayLike

from biasvariance.arrays import Floats

# Each role has one colour and line style, set in assets/figure.css.
Role: TypeAlias = Literal[
    "truth",
    "fit",
    "bias",
    "variance",
    "noise",
    "train",
    "validation",
    "test",
    "theory",
    "before",
    "current",
    "class-a",
    "class-b",
]


class Axis(NamedTuple):
    """The range is explicit so that it holds still while a slider moves; the rest is clipped.

    `ticks` maps positions to names, for categories. `whole` keeps ticks on whole numbers.
    """

    label: str
    low: float
    high: float
    log: bool = False
    whole: bool = False
    ticks: Mapping[float, str] | None = None


class Line(NamedTuple):
    """One curve, or one per row of `y`. NaN breaks it. The label stands at its right end.

    `faint` is for a crowd of curves; `thin` for a second line in the same role. The page
    uses `pinned` for the lines of an earlier result.
    """

    x: ArrayLike
    y: ArrayLike
    role: Role
    label: str = ""
    style: Literal["plain", "faint", "thin", "pinned"] = "plain"


class Points(NamedTuple):
    x: ArrayLike
    y: ArrayLike
    role: Role
    label: str = ""
    style: Literal["plain", "faint", "large"] = "plain"


class Band(NamedTuple):
    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    role: Role
    label: str = ""


class Rule(NamedTuple):
    """A line right across the figure, at `at` on `axis`."""

    axis: Literal["x", "y"]
    at: float
    role: Role
    label: str = ""


class Bars(NamedTuple):
    """Upright bars from `base` to `y`, `width` wide in the units of x. Stack them with `base`."""

    x: ArrayLike
    y: ArrayLike
    role: Role
    label: str = ""
    base: ArrayLike = 0.0
    width: float = 0.7


class Raster(NamedTuple):
    """A grid of strengths from 0 to 1 that fills the axes. Row 0 is at the bottom."""

    strength: ArrayLike
    role: Role
    label: str = ""


Mark: TypeAlias = Line | Points | Band | Rule | Bars | Raster


class Handles(NamedTuple):
    """Points that the reader may edit. See experiment/edits.py."""

    ids: Sequence[int]
    x: Floats
    y: Floats
    kinds: Sequence[str]


class Figure(NamedTuple):
    """Marks are drawn in order, so list backgrounds first."""

    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    handles: Handles | None = None
