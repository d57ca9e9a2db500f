"""Binds the page's events to the current view. PyScript imports this to start."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from pyscript import when, window

from biasvariance import labs
from biasvariance.errors import InputError
from biasvariance.page.display import Display, figure_at
from biasvariance.page.history import HISTORY
from biasvariance.page.view import MAIN, View
from biasvariance.page.views.lab import LabView

current = View("")


def view_for(name: str) -> View:
    if name in labs.texts():
        return LabView(name)
    module = f"biasvariance.page.views.{name.replace('-', '_')}"
    view: View = (import_module(module).VIEW if find_spec(module) else View)(name)
    return view


def navigate(_: Any = None) -> None:
    global current
    address, shown = HISTORY.arrive(), MAIN.dataset.view
    if shown != current.name:
        current.close()
        current = view_for(shown)
    if address.view not in ("", shown):
        raise InputError(f"There is no page “{address.view[:40]}”. Choose one under Contents.")
    current.open(address)


def on_control(event: Any) -> None:
    current.on_input(event.target, committed=event.type == "change")


def on_click(event: Any) -> None:
    if element := event.target.closest("[data-action]"):
        if element.dataset.action == "figure":
            current.once_done(lambda: open_figure(element))
        else:
            current.on_action(element.dataset.action, element)


def open_figure(button: Any) -> None:
    from biasvariance.page.tools import exports

    if figure := figure_at(button):
        exports.show_figure(figure)


def on_resize(_: Any) -> None:
    current.on_resize()


def on_print(event: Any) -> None:
    Display.printing = event.type == "beforeprint"
    current.on_resize()


def reporting(handler: Callable[[Any], None]) -> Callable[[Any], None]:
    def guarded(event: Any) -> None:
        try:
            handler(event)
        except Exception as error:
            current.fail(error)

    return guarded


when("navigated", MAIN)(reporting(navigate))
when("input", MAIN)(reporting(on_control))
when("change", MAIN)(reporting(on_control))
when("click", MAIN)(reporting(on_click))
when("resize", window)(reporting(on_resize))
when("beforeprint", window)(reporting(on_print))
when("afterprint", window)(reporting(on_print))
reporting(navigate)(None)
