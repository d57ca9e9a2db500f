"""A live lab: controls and the URL give settings, and settings give a result on the page."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from biasvariance import labs
from biasvariance.errors import InputError
from biasvariance.experiment.address import Address
from biasvariance.experiment.result import Result
from biasvariance.experiment.settings import Settings
from biasvariance.page import controls, studies
from biasvariance.page.display import Display
from biasvariance.page.history import HISTORY
from biasvariance.page.points import PointEditor
from biasvariance.page.view import MAIN, View


class Gesture(NamedTuple):
    """One drag, entry or click. Each step of it starts from the settings `before` it, so that
    dragging n down and up again does not leave the degree lowered."""

    name: str
    before: Settings


class LabView(View):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.lab = labs.load(name)
        self.settings: Settings = self.lab.settings.parse({})
        self.layout: Mapping[str, str] = {}
        self._controls = controls.Controls(MAIN)
        self.display = Display(MAIN)
        self._progress = MAIN.querySelector("progress")
        self._moved_early = [controls.read(e, self.settings) for e in self._controls.touched()]
        self._gesture: Gesture | None = None  # None while the settings are those of the URL.
        self._released = True
        self._simulating = False
        self._estimate: Any = None
        tools = MAIN.querySelector("[data-points]")
        self._points = PointEditor(self, tools, MAIN.querySelector(".plot")) if tools else None

    def open(self, address: Address) -> None:
        self._gesture, self._released = None, True
        if address.layout or self.layout:
            from biasvariance.page.tools import layouts

            layouts.arrange(self, address)
        settings = self.lab.settings.parse(address.query)
        while self._moved_early:
            name, value = self._moved_early.pop()
            self._gesture, settings = Gesture(name, settings), settings.moved(name, value)
        self._apply(settings)

    def close(self) -> None:
        super().close()
        self._estimate = None  # A closed view may wait long for the garbage collector.

    def cancel(self) -> None:
        super().cancel()
        self._simulating = False

    def fail(self, error: Exception) -> None:
        super().fail(error)
        self._controls.forget()

    def on_input(self, element: Any, *, committed: bool) -> None:
        name, value = controls.read(element, self.settings)
        typing = element.type == "number" and not committed
        self.move(name, value, committed=committed, typing_in=element if typing else None)

    def move(self, name: str, value: object, *, committed: bool, typing_in: Any = None) -> None:
        if self._released or self._gesture is None or self._gesture.name != name:
            gesture = Gesture(name, self.settings)
        else:
            gesture = self._gesture
        try:
            settings = gesture.before.moved(name, value)
        except InputError:
            if typing_in:
                return  # "1" may be on its way to "100".
            raise
        self._released = committed
        if settings.values != self.settings.values or MAIN.dataset.state == "error":
            self._gesture = gesture
            self._apply(settings, typing_in)

    def release(self) -> None:
        """What moves next is a new step for the back button."""
        self._released = True

    def on_action(self, action: str, element: Any) -> None:
        values = self.settings.values
        if action == "resample":
            self._jump(action, self.settings.moved("seed", (values["seed"] + 1) % 2**32))
        elif action == "reset":
            hidden = self.layout.get("hide", "").split(",")
            self._jump(
                action, self.lab.settings.parse({n: values[n] for n in values if n in hidden})
            )
        else:
            from biasvariance.page.tools import actions

            actions.perform(action, self, element)

    def on_resize(self) -> None:
        if self._estimate is not None:
            self.display.show_further_figures(self._draw(self._estimate))

    def result(self) -> Result:
        """The finished result. Ask for it through `once_done`."""
        result: Result = self.lab.present(self.settings, self._estimate)
        return result

    def _jump(self, action: str, settings: Settings) -> None:
        self._gesture, self._released = Gesture(action, self.settings), True
        self._apply(settings)

    def _apply(self, settings: Settings, typing_in: Any = None) -> None:
        same_study = studies.key(self.lab, settings) == studies.key(self.lab, self.settings)
        self.settings = settings
        self._controls.show(settings, typing_in)
        if not same_study:
            self._estimate = None
        if (study := studies.finished(self.lab, settings)) is not None:
            # Drawn within the input event, so that it is painted in the same frame.
            result = self._draw(study)
            self.start(lambda: self._complete(result))
        elif not (same_study and self._simulating):
            self.start(self._simulate)
            self._simulating = True
        elif self._estimate is not None:
            self._draw(self._estimate)

    def _draw(self, study: Any) -> Result:
        self._estimate = study
        result: Result = self.lab.present(self.settings, study)
        self.display.show_front(result)
        if self._points:
            self._points.show(result.figures[0])
        return result

    def _show_progress(self, done: float) -> None:
        self._progress.value = done

    async def _simulate(self) -> None:
        self._show_progress(0)
        on_show = not self.display.showing and not self.settings.changed
        study = await studies.study(
            self.lab, self.settings, self._draw, self._show_progress, on_show=on_show
        )
        self._simulating = False
        await self._complete(self._draw(study))

    async def _complete(self, result: Result) -> None:
        self._show_progress(1)
        await self.display.show_rest(result, dragging=not self._released)
        if self._gesture:
            address = Address(self.name, self.settings.changed, self.layout)
            await HISTORY.record(address, self._gesture)
