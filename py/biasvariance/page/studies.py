"""Runs simulations in slices short enough to keep the page smooth, and keeps the latest few."""

import math
from collections.abc import Callable
from time import monotonic
from typing import Any

from pyscript import window

from biasvariance.experiment.lab import Lab
from biasvariance.experiment.settings import Settings
from biasvariance.page import turns

SLICE = 0.015  # Seconds of work between turns of the browser's event loop.
REDRAW = 0.25  # Seconds between estimates, after the first.
KEPT = 12
REDUCED_MOTION = window.matchMedia("(prefers-reduced-motion: reduce)")

_finished: dict[object, Any] = {}


def key(lab: Lab[Any, Any], settings: Settings) -> object:
    """Equal for settings that differ only in what they show."""
    return lab.id, *settings.simulated().values.values()


def finished(lab: Lab[Any, Any], settings: Settings) -> Any | None:
    """The study, if it is at hand."""
    return _finished.get(key(lab, settings))


async def study(
    lab: Lab[Any, Any],
    settings: Settings,
    on_estimate: Callable[[Any], object] | None = None,
    on_progress: Callable[[float], None] | None = None,
    *,
    on_show: bool = False,
) -> Any:
    """Return the finished study. Cancelling the task drops the run at its next pause.

    A result that is `on_show` already, from the build, is in no hurry for a rough estimate.
    """
    name = key(lab, settings)
    complete = _finished.pop(name, None)
    if complete is None:
        complete = await _run(
            lab, settings, on_estimate, on_progress, REDRAW if on_show else SLICE / 2
        )
    _finished[name] = complete
    while len(_finished) > KEPT:
        del _finished[next(iter(_finished))]
    return complete


async def _run(
    lab: Lab[Any, Any],
    settings: Settings,
    on_estimate: Callable[[Any], object] | None,
    on_progress: Callable[[float], None] | None,
    first_redraw: float,
) -> Any:
    began = resumed = monotonic()
    redraw_at = began + first_redraw
    for done, estimate in lab.simulate(settings.simulated()):
        now = monotonic()
        if now > resumed + SLICE:
            if on_progress:
                on_progress(done)
            await turns.handled()
            resumed = monotonic()
        nearly_done = (now - began) * (1 - done) <= SLICE * done
        if on_estimate and estimate and now > redraw_at and not nearly_done:
            on_estimate(estimate())
            await turns.painted()
            resumed = monotonic()
            redraw_at = math.inf if REDUCED_MOTION.matches else resumed + REDRAW
    assert estimate
    return estimate()
