"""A figure as SVG.

Drawing in Python lets one renderer serve the live page, the page without JavaScript, exports,
reports and notebooks. Colours and line styles come from assets/figure.css.
"""

from html import escape

import numpy as np

from biasvariance.drawing import labels
from biasvariance.drawing.description import describe
from biasvariance.drawing.labels import LINE_HEIGHT, text_svg, text_width
from biasvariance.drawing.scale import shares, ticks
from biasvariance.drawing.shapes import FINE, Frame, mark_svg
from biasvariance.experiment.figure import Axis, Bars, Figure, Line, Points, Rule

BOTTOM = 34
BLEED = 5  # Marks may overhang the frame by this much, so that a point on its edge is whole.


def figure_svg(figure: Figure, width: int, height: int) -> str:
    """`data-frame` gives the plotting area's left, top, width and height in the view box."""
    named = [mark for mark in figure.marks if mark.label]
    at_margin = [m for m in named if labels.ends_at_margin(m, figure.x.high, figure.x.low)]
    upright = [m for m in named if isinstance(m, Rule) and m.axis == "x"]
    in_key = [m for m in named if not any(m is other for other in (*at_margin, *upright))]

    y_title = _title(figure.y)
    key, key_rows = labels.key(in_key, text_width(y_title) + 16, width)
    top = key_rows * LINE_HEIGHT + 10
    y_ticks = ticks(figure.y, max((height - top - BOTTOM) // 32, 3))
    left = max([26, *(text_width(label) + 8 for label in y_ticks.values())])
    right = max([14, *(text_width(mark.label) + 10 for mark in at_margin)])
    frame = Frame(figure.x, figure.y, width - left - right, height - top - BOTTOM)

    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="bv-figure" viewBox="0 0 {width} {height}" '
        f'data-frame="{left} {top} {frame.width} {frame.height}" '
        f'role="img" aria-label="{escape(describe(figure))}">'
        f"{text_svg('title', 0, LINE_HEIGHT - 2, y_title)}{key}"
        f'<g transform="translate({left} {top})">{_axes(frame, y_ticks)}'
        f"{_marks(figure, frame)}"
        f"{labels.margin_labels(at_margin, frame)}{labels.upright_labels(upright, frame)}"
        f"{_clipping_note(figure, frame, right)}</g></svg>"
    )


def _marks(figure: Figure, frame: Frame) -> str:
    """An inner `svg` clips without needing an id that is unique in the page."""
    width, height = frame.width + 2 * BLEED, frame.height + 2 * BLEED
    box = " ".join(str(FINE * side) for side in (-BLEED, -BLEED, width, height))
    shapes = "".join(mark_svg(mark, frame) for mark in figure.marks)
    return (
        f'<svg x="{-BLEED}" y="{-BLEED}" width="{width}" height="{height}" viewBox="{box}">'
        f"{shapes}</svg>"
    )


def _title(axis: Axis) -> str:
    return axis.label + (" (log scale)" if axis.log else "")


def _axes(frame: Frame, y_ticks: dict[float, str]) -> str:
    x_ticks = ticks(frame.x, max(frame.width // 48, 3))
    xs, ys = frame.across(list(x_ticks)).tolist(), frame.down(list(y_ticks)).tolist()
    grid = "".join(f"M0 {y:.1f}h{frame.width}" for y in ys)
    marks = "".join(f"M{x:.1f} {frame.height}v4" for x in xs)
    return "".join(
        [
            f'<path class="grid" d="{grid}"/>',
            f'<path class="axis" d="M0 {frame.height}h{frame.width}{marks}"/>',
            *(
                text_svg("tick end", -7, y + 4, label)
                for y, label in zip(ys, y_ticks.values(), strict=True)
            ),
            *(
                text_svg("tick middle", x, frame.height + 17, label)
                for x, label in zip(xs, x_ticks.values(), strict=True)
            ),
            text_svg("title middle", frame.width / 2, frame.height + 31, _title(frame.x)),
        ]
    )


def _clipping_note(figure: Figure, frame: Frame, right: int) -> str:
    """Say which way values run off the scale."""
    heights = [
        shares(figure.y, mark.y) for mark in figure.marks if isinstance(mark, Line | Points | Bars)
    ]
    above = any(np.any(height > 1.02) for height in heights)
    below = any(np.any(height < -0.02) for height in heights)
    if not (above or below):
        return ""
    arrow = "↕" if above and below else "↑" if above else "↓"
    return text_svg("clipped end", frame.width + right - 1, frame.height + 31, f"{arrow} clipped")
