"""Moves, adds and removes the points of a lab's first figure, by pointer or keyboard.

Every redraw replaces the SVG, so the element around it holds the focus and the pointer, and the
ring on the chosen point is that element's own decoration.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from pyodide.ffi import create_proxy
from pyscript.ffi import to_js

from biasvariance.arrays import Floats
from biasvariance.drawing.numbers import rounded
from biasvariance.errors import InputError
from biasvariance.experiment.edits import MOST_EDITS, EditList, Edits
from biasvariance.experiment.figure import Figure, Handles
from biasvariance.page.announcer import ANNOUNCER
from biasvariance.page.plot_frame import PlotFrame

if TYPE_CHECKING:
    from biasvariance.page.views.lab import LabView

REACH = 12  # Pixels from a point within which a press takes hold of it.
SLOP = 4  # Pixels that a press may wander and still be a click.
STEP, LONG_STEP = 0.01, 0.1  # Shares of an axis.
ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowDown": (0, -1), "ArrowUp": (0, 1)}


class Press(NamedTuple):
    """`point` is the id of the point under it, if any, and `place` is where that point was."""

    pointer: int
    pixel: Floats
    point: int | None
    place: Floats
    dragged: bool = False


class PointEditor:
    def __init__(self, view: "LabView", panel: Any, plot: Any) -> None:
        global _editor
        _editor = self
        parameter = view.settings.parameters[panel.dataset.control]
        assert isinstance(parameter, Edits)
        self.view, self._parameter, self._panel, self._plot = view, parameter, panel, plot
        self._restore = panel.querySelector("[data-restore]")
        self.points: Handles | None = None
        self._frame = PlotFrame(plot, np.zeros(2), np.ones(2))
        self._tool = "move"
        self._chosen: int | None = None
        self._placing = False  # Whether the next click says where the chosen point goes.
        self._press: Press | None = None
        panel.addEventListener("click", _LISTENERS["button"])
        for name in _PLOT_EVENTS:
            plot.addEventListener(name, _LISTENERS[name], to_js({"passive": False}))

    def show(self, figure: Figure) -> None:
        """The figure has just been drawn."""
        points = None if self._panel.hidden else figure.handles
        if (points is None) != (self.points is None):
            attributes = {
                "tabindex": "0",
                "role": "application",
                "aria-label": "The training points, to edit",
                "aria-describedby": self._panel.querySelector("[data-keys]").id,
            }
            for name, value in attributes.items():
                self._plot.setAttribute(name, value) if points else self._plot.removeAttribute(name)
        self.points = points
        self._frame = PlotFrame.of(self._plot, figure)
        self._restore.setAttribute("aria-disabled", "false" if self._edits else "true")
        self._choose(self._chosen)

    def on_button(self, event: Any) -> None:
        if event.target == self._restore:
            self._save(EditList())
        elif tool := event.target.getAttribute("data-tool"):
            self._tool = self._plot.dataset.tool = tool
            for button in self._panel.querySelectorAll("[data-tool]"):
                button.setAttribute("aria-pressed", "true" if button == event.target else "false")

    def on_pointerdown(self, event: Any) -> None:
        if event.isPrimary and event.button == 0:
            pixel = _pixel(event)
            point = self._point_at(pixel)
            self._press = Press(event.pointerId, pixel, point, self._place_of(point))
            if point is not None:
                self._plot.setPointerCapture(event.pointerId)

    def on_touchstart(self, event: Any) -> None:
        """A finger on a point holds it. Anywhere else, it scrolls the page as usual."""
        if self._press and self._press.point is not None and event.cancelable:
            event.preventDefault()

    def on_pointermove(self, event: Any) -> None:
        press, pixel = self._press, _pixel(event)
        if press and not event.buttons:  # It was released beyond the figure.
            press = self._press = None
        if press is None:
            self._plot.toggleAttribute("data-near", self._point_at(pixel) is not None)
        elif press.pointer == event.pointerId and (
            press.dragged or np.hypot(*(pixel - press.pixel)) > SLOP
        ):
            self._press, self._placing = press._replace(dragged=True), False
            if press.point is not None:
                if not press.dragged:
                    self._take(press.point)
                shift = self._frame.place_at(pixel) - self._frame.place_at(press.pixel)
                self._move(press.place + shift)

    def on_pointerup(self, event: Any) -> None:
        press = self._press
        if press and press.pointer == event.pointerId:
            self._press = None
            if not press.dragged:
                self._click(press)
            elif press.point is not None:
                self.view.release()

    def on_pointercancel(self, _: Any) -> None:
        self._press = None

    def on_focus(self, _: Any) -> None:
        if self._chosen is None and self._plot.matches(":focus-visible"):
            self._choose_next(1)

    def on_blur(self, _: Any) -> None:
        self._placing = False

    def on_keydown(self, event: Any) -> None:
        key, here = event.key, self._place_of(self._chosen)
        if event.ctrlKey or event.metaKey or event.altKey:
            return
        if key == " ":
            self._choose_next(-1 if event.shiftKey else 1)
        elif key.lower() in self._parameter.kinds:
            self._add(key.lower(), here + 2 * STEP * self._frame.span)
        elif self._chosen is None:
            return
        elif key in ARROWS:
            step = LONG_STEP if event.shiftKey else STEP
            self._move(here + step * self._frame.span * ARROWS[key])
        elif key in ("Delete", "Backspace"):
            self._remove(self._chosen)
            self._choose_next(1, after=here[0])
        elif key == "Escape":
            self._choose(None)
        else:
            return
        event.preventDefault()
        self._placing = False
        self._announce()

    def _click(self, press: Press) -> None:
        """Choosing a point and then a place moves it, for those who cannot drag."""
        place, placing, self._placing = self._frame.place_at(press.pixel), self._placing, False
        inside = np.array_equal(place, self._frame.clip(place))
        if self._tool in self._parameter.kinds and inside:
            self._add(self._tool, place)
        elif self._tool == "remove" and press.point is not None:
            self._remove(press.point)
        elif placing and inside and press.point != self._chosen:
            self._move(place)
            self.view.release()
        elif press.point is not None and not placing:
            self._take(press.point)
            self._placing = True
        else:
            self._choose(None)
        self._announce()

    # Changing the setting.

    @property
    def _edits(self) -> EditList:
        return EditList.read(self.view.settings.values[self._parameter.name])

    def _save(self, edits: EditList, *, committed: bool = True) -> None:
        if len(edits) > MOST_EDITS:
            raise InputError(f"Up to {MOST_EDITS} points can be edited. Restore them to go on.")
        if committed:
            self.view.release()
        self.view.move(self._parameter.name, str(edits), committed=committed)

    def _move(self, place: Floats) -> None:
        if self._chosen is not None:
            edits = self._edits
            edits.put(self._chosen, self._frame.rounded(place))
            self._save(edits, committed=False)

    def _add(self, kind: str, place: Floats) -> None:
        edits = self._edits
        point = edits.add(kind, self._frame.rounded(place))
        self._save(edits)
        self._take(point)

    def _remove(self, point: int) -> None:
        if self.points and len(self.points.ids) > 1:
            edits, self._chosen = self._edits, None
            edits.put(point, None)
            self._save(edits)

    # Choosing a point.

    def _take(self, point: int) -> None:
        self.view.release()
        self._choose(point)
        self._plot.focus(to_js({"preventScroll": True}))

    def _choose(self, point: int | None) -> None:
        self._chosen = point if self.points and point in self.points.ids else None
        self._plot.toggleAttribute("data-chosen", self._chosen is not None)
        if self._chosen is not None:
            place = self._frame.clip(self._place_of(point))
            for axis, share in zip("xy", self._frame.shares(place).tolist(), strict=True):
                self._plot.style.setProperty(f"--chosen-{axis}", f"{share:.2%}")

    def _choose_next(self, by: int, after: float | None = None) -> None:
        """Step through the points from left to right, or to the first that is `after` an x."""
        assert self.points
        order = [self.points.ids[i] for i in np.argsort(self.points.x, kind="stable").tolist()]
        if after is not None:
            index = min(int(np.sum(self.points.x < after)), len(order) - 1)
        else:
            index = min(by, 0) if self._chosen is None else order.index(self._chosen) + by
        self._take(order[index % len(order)])

    def _announce(self) -> None:
        if self.points and self._chosen is not None:
            kind = self.points.kinds[self.points.ids.index(self._chosen)]
            x, y = map(rounded, self._place_of(self._chosen).tolist())
            then = " Now choose where it goes." if self._placing else ""
            ANNOUNCER.say(f"Holding {self._parameter.kinds[kind]} at {x}, {y}.{then}")

    def _place_of(self, point: int | None) -> Floats:
        """A point's place, or else the middle of the figure."""
        if self.points and point is not None:
            index = self.points.ids.index(point)
            return np.array([self.points.x[index], self.points.y[index]])
        return self._frame.low + self._frame.span / 2

    def _point_at(self, pixel: Floats) -> int | None:
        assert self.points
        pixels = self._frame.pixels(np.column_stack([self.points.x, self.points.y]))
        distances = np.hypot(*(pixels - pixel).T)
        return self.points.ids[int(distances.argmin())] if distances.min() <= REACH else None


def _pixel(event: Any) -> Floats:
    return np.array([event.clientX, event.clientY], dtype=np.float64)


def _listener(name: str) -> Callable[[Any], None]:
    def listen(event: Any) -> None:
        if _editor and _editor.points:
            try:
                getattr(_editor, f"on_{name}")(event)
            except Exception as error:
                _editor.view.fail(error)

    proxy: Callable[[Any], None] = create_proxy(listen)
    return proxy


# A proxy lasts until it is destroyed, so one set serves each lab in turn.
_editor: PointEditor | None = None
_POINTER_EVENTS = ("pointerdown", "pointermove", "pointerup", "pointercancel", "touchstart")
_PLOT_EVENTS = (*_POINTER_EVENTS, "focus", "blur", "keydown")
_LISTENERS = {name: _listener(name) for name in (*_PLOT_EVENTS, "button")}
