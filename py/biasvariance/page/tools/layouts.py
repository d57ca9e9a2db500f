"""The presenter and embed views. assets/boot/views.js and assets/layouts.css give their look."""

from typing import Any

from pyscript import document, when, window

from biasvariance import labs
from biasvariance.errors import InputError
from biasvariance.experiment.address import Address
from biasvariance.experiment.lab import Lab, Preset
from biasvariance.page.view import MAIN
from biasvariance.page.views.lab import LabView

VIEWS = ("presenter", "embed")

_slide_of: dict[str, int] = {}  # Remembered, so that "next" goes on after a control has moved.


def arrange(view: LabView, address: Address) -> None:
    """Check the address's layout, and carry it into the links that stay within this lab."""
    layout, settings = address.layout, view.lab.settings
    if layout.get("view", VIEWS[0]) not in VIEWS:
        raise InputError(f"view must be presenter or embed, not “{layout['view'][:40]}”.")
    hidden = list(filter(None, layout.get("hide", "").split(",")))
    for name in hidden:
        if name not in settings.parameters:
            known = ", ".join(settings.parameters)
            raise InputError(f"There is no control “{name[:40]}” to hide. There are {known}.")
    view.layout = layout
    for link in MAIN.querySelectorAll(".presets a, .pinned a"):
        link.href = str(Address.parse(link.hash)._replace(layout=view.layout))
    MAIN.querySelector(".presets").hidden = bool(hidden)  # They would change hidden settings.
    more = MAIN.querySelector(".controls > details")
    more.hidden = not more.querySelector("[data-control]:not([hidden])")
    MAIN.querySelector('.controls [data-action="resample"]').hidden = "seed" in hidden

    slides, values = _slides(view.lab), settings.parse(address.query).values
    for index, slide in enumerate(slides):
        if settings.parse(slide.params).values == values:
            _slide_of[view.name] = index
            MAIN.querySelector(".slide").textContent = f"{index + 1} of {len(slides)}"
            break


def step(view: LabView, by: int) -> None:
    """Go through the lab's defaults and presets, and then on to its neighbour."""
    index = _slide_of.get(view.name, 0) + by
    if 0 <= index < len(_slides(view.lab)):
        _slide_of[view.name] = index
        _go(view.name, index)
    else:
        _change_lab(by, slide=0 if by > 0 else -1)


def toggle_controls(view: LabView) -> None:
    document.documentElement.classList.toggle("with-controls")
    view.on_resize()


def toggle_full_screen() -> None:
    # Phones and some frames have no full screen.
    if getattr(document, "fullscreenElement", None):
        document.exitFullscreen()
    elif getattr(document, "fullscreenEnabled", False):
        document.documentElement.requestFullscreen()


def leave(address: Address) -> None:
    if getattr(document, "fullscreenElement", None):
        document.exitFullscreen()
    window.location.hash = str(address)


def _slides(lab: Lab[Any, Any]) -> list[Preset]:
    """A preset that repeats an earlier slide is left out, or "next" would never get past it."""
    slides: dict[str, Preset] = {}
    for preset in (Preset("", {}), *lab.presets):
        slides.setdefault(repr(lab.settings.parse(preset.params).values), preset)
    return list(slides.values())


def _go(name: str, slide: int) -> None:
    params = _slides(labs.load(name))[slide].params
    window.location.hash = str(Address(name, params, {"view": "presenter"}))


def _change_lab(by: int, slide: int = 0) -> None:
    order = list(labs.texts())
    if 0 <= (index := order.index(MAIN.dataset.view) + by) < len(order):
        _go(order[index], slide)


def _nudge_first_slider(by: int) -> None:
    if slider := MAIN.querySelector('[data-control]:not([hidden]) [type="range"]'):
        slider.stepUp(by)
        slider.dispatchEvent(window.Event.new("change", bubbles=True))


def _on_key(event: Any) -> None:
    if (
        document.documentElement.dataset.layout != "presenter"
        or event.defaultPrevented
        or any((event.ctrlKey, event.metaKey, event.altKey))
        or document.querySelector("dialog[open]")
        # A presenter's remote sends PageUp and PageDown, so those work even from within a control.
        or (event.target.closest("input, select") and not event.key.startswith(("Page", "Esc")))
    ):
        return
    if event.shiftKey and event.key in ("ArrowLeft", "ArrowRight"):
        _change_lab(1 if event.key == "ArrowRight" else -1)
    elif event.key in ("ArrowUp", "ArrowDown"):
        _nudge_first_slider(1 if event.key == "ArrowUp" else -1)
    elif event.key.isalpha() and (
        button := MAIN.querySelector(f'[aria-keyshortcuts~="{event.key}" i]')
    ):
        button.click()
    else:
        return
    event.preventDefault()


when("keydown", document)(_on_key)
