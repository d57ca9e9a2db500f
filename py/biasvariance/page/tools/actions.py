"""What each button under a lab's result does."""

from collections.abc import Callable
from typing import Any

from pyscript import window

from biasvariance.experiment.address import Address
from biasvariance.page.tools import layouts, pinning, sharing
from biasvariance.page.views.lab import LabView


def perform(action: str, view: LabView, element: Any) -> None:
    here = Address(view.name, view.settings.changed)
    presented = here._replace(layout={"view": "presenter"})
    actions: dict[str, Callable[[], object]] = {
        "pin": lambda: view.once_done(lambda: pinning.pin(view)),
        "unpin": lambda: pinning.unpin(view),
        "link": lambda: sharing.copy_link(view, element),
        "export": lambda: view.once_done(lambda: sharing.show(view)),
        "present": lambda: window.location.assign(str(presented)),
        "leave": lambda: layouts.leave(here),
        "unframe": lambda: element.setAttribute("href", str(here)),
        "previous": lambda: layouts.step(view, -1),
        "next": lambda: layouts.step(view, 1),
        "controls": lambda: layouts.toggle_controls(view),
        "fullscreen": layouts.toggle_full_screen,
    }
    if action in actions:
        actions[action]()
