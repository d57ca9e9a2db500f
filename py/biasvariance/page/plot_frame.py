"""Between places on a drawn figure's linear axes and pixels on the screen. Each is an (x, y)."""

from typing import Any, NamedTuple, Self

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.experiment.figure import Figure

PER_UNIT = 1000  # Finer than a pixel, and short in a link.


class PlotFrame(NamedTuple):
    """`plot` is the element that the figure's SVG fills."""

    plot: Any
    low: Floats
    high: Floats

    @classmethod
    def of(cls, plot: Any, figure: Figure) -> Self:
        x, y = figure.x, figure.y
        return cls(plot, np.array([x.low, y.low], float), np.array([x.high, y.high], float))

    @property
    def span(self) -> Floats:
        return self.high - self.low

    def clip(self, place: Floats) -> Floats:
        return np.clip(place, self.low, self.high)

    def rounded(self, place: Floats) -> tuple[float, float]:
        """The nearest place within the axes that has few digits."""
        low, high = np.ceil(self.low * PER_UNIT), np.floor(self.high * PER_UNIT)
        x, y = (np.clip(np.rint(place * PER_UNIT), low, high) / PER_UNIT).tolist()
        return x, y

    def shares(self, places: Floats) -> Floats:
        """How far across and down the element each place is."""
        origin, extent = self._axes()
        return origin + extent * (places - self.low) / self.span

    def pixels(self, places: Floats) -> Floats:
        corner, size = self._box()
        return corner + size * self.shares(places)

    def place_at(self, pixel: Floats) -> Floats:
        (origin, extent), (corner, size) = self._axes(), self._box()
        return self.low + self.span * ((pixel - corner) / size - origin) / extent

    def _axes(self) -> tuple[Floats, Floats]:
        """Where the axes' low ends meet, and the way to their high ends, in shares of the SVG."""
        svg = self.plot.firstElementChild
        left, top, width, height = map(float, svg.dataset.frame.split())
        size = np.array([float(side) for side in svg.getAttribute("viewBox").split()[2:]])
        return np.array([left, top + height]) / size, np.array([width, -height]) / size

    def _box(self) -> tuple[Floats, Floats]:
        box = self.plot.getBoundingClientRect()
        return np.array([box.left, box.top], float), np.array([box.width, box.height], float)
