"""A lab's HTML controls, read into settings and set from them."""

from typing import Any

from biasvariance.experiment.parameters import Number
from biasvariance.experiment.settings import Settings
from biasvariance.experiment.slider import slider, value_at


def read(element: Any, settings: Settings) -> tuple[str, object]:
    """The name of the element's parameter, and the value that the element asks for."""
    name = element.closest("[data-control]").dataset.control
    parameter = settings.parameters[name]
    if element.type == "range" and isinstance(parameter, Number) and parameter.log:
        return name, value_at(parameter, int(element.value), settings.values)
    return name, element.value


class Controls:
    def __init__(self, root: Any) -> None:
        self._elements = [
            (element.closest("[data-control]").dataset.control, element.type, element)
            for element in root.querySelectorAll("[data-control] :is(input, select)")
        ]
        self._shown: dict[int, object] = {}

    def touched(self) -> list[Any]:
        """The controls that were moved before Python was there to notice."""
        return [
            element
            for _, kind, element in self._elements
            if (
                element.valueAsNumber != float(element.defaultValue)
                if kind in ("range", "number")
                else not element.selectedOptions.item(0).defaultSelected
            )
        ]

    def forget(self) -> None:
        """The controls may hold anything now, so the next `show` sets them all."""
        self._shown.clear()

    def show(self, settings: Settings, typing_in: Any = None) -> None:
        for index, (name, kind, element) in enumerate(self._elements):
            parameter, value = settings.parameters[name], settings.values[name]
            highest = parameter.highest(settings.values) if isinstance(parameter, Number) else None
            if self._shown.get(index) == (value, highest):
                continue
            self._shown[index] = value, highest
            if kind == "range" and isinstance(parameter, Number):
                _, element.max, _, element.value = slider(parameter, settings.values)
                element.setAttribute("aria-valuetext", value)
            elif element != typing_in:
                element.value = value
