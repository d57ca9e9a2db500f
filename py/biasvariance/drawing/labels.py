"""Names on a figure: lines are labelled where they end, and other marks in a key above."""

from collections.abc import Sequence
from html import escape

import numpy as np

from biasvariance.drawing.shapes import Frame
from biasvariance.experiment.figure import Line, Mark, Points, Rule

LINE_HEIGHT = 14
CHARACTER_WIDTH = 6.6  # A generous average for the figures' 12 px type.
KEY_SWATCH = 15


def text_width(text: str) -> int:
    return round(CHARACTER_WIDTH * len(text))


def text_svg(classes: str, x: float, y: float, text: str) -> str:
    return f'<text class="{classes}" x="{x:.0f}" y="{y:.0f}">{escape(text)}</text>'


def ends_at_margin(mark: Mark, x_high: float, x_low: float) -> bool:
    """Whether a label in the right margin would clearly belong to this mark."""
    if isinstance(mark, Rule):
        return mark.axis == "y"
    if not isinstance(mark, Line):
        return False
    x = np.ravel(np.asarray(mark.x, dtype=np.float64))
    return bool(x.size and x[-1] >= x_high - 0.15 * (x_high - x_low) and np.all(np.diff(x) >= 0))


def margin_labels(marks: Sequence[Mark], frame: Frame) -> str:
    """Each label level with its line's end, moved no further than it takes to clear the others."""
    placed = sorted((_end_height(mark, frame), mark.role, mark.label) for mark in marks)
    heights = [height for height, _, _ in placed]
    for index in range(1, len(heights)):
        heights[index] = max(heights[index], heights[index - 1] + LINE_HEIGHT)
    limit = float(frame.height)
    for index in reversed(range(len(heights))):
        heights[index] = min(heights[index], limit)
        limit = heights[index] - LINE_HEIGHT
    return "".join(
        text_svg(f"name {role}", frame.width + 6, height + 4, label)
        for height, (_, role, label) in zip(heights, placed, strict=True)
    )


def upright_labels(rules: Sequence[Rule], frame: Frame) -> str:
    """Labels beside upright rules, each on its own row and on the side with more room."""
    labels = []
    for row, rule in enumerate(rules, start=1):
        x = float(frame.across(rule.at))
        if 0 <= x <= frame.width:
            side, gap = ("end", -5) if x > frame.width / 2 else ("start", 5)
            labels.append(
                text_svg(f"name {side} {rule.role}", x + gap, row * LINE_HEIGHT, rule.label)
            )
    return "".join(labels)


def key(marks: Sequence[Mark], start: int, width: int) -> tuple[str, int]:
    """The key, flowing from `start` on the top row, and how many rows it takes."""
    entries, x, row = [], start, 1
    for mark in marks:
        needed = KEY_SWATCH + text_width(mark.label)
        if x + needed > width:
            x, row = 0, row + 1
        y = row * LINE_HEIGHT - 2
        entries.append(_swatch(mark, x, y - 4) + text_svg("key", x + KEY_SWATCH, y, mark.label))
        x += needed + 8
    return "".join(entries), row


def _swatch(mark: Mark, x: int, y: int) -> str:
    if isinstance(mark, Points):
        kind, outline = "points", "M55 0h1"
    elif isinstance(mark, Line):
        kind, outline = f"line {mark.style}", "M0 0h120"
    else:
        kind, outline = type(mark).__name__.lower(), "M5-50h100v100H5z"
    place = f"translate({x} {y}) scale(.1)"
    return f'<path class="{kind} {mark.role}" transform="{place}" d="{outline}"/>'


def _end_height(mark: Mark, frame: Frame) -> float:
    heights = np.ravel(frame.down(mark.y if isinstance(mark, Line) else getattr(mark, "at", 0)))
    heights = heights[~np.isnan(heights)]
    return min(max(float(heights[-1]), 0), frame.height) if heights.size else frame.height
