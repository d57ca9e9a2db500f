"""Runs simulations in slices short enough to keep the page smooth, and keeps the latest few."""

import asyncio
import math
from collections.abc import Callable
from time import monotonic
from typing import Any

from pyscript import window

from biasvariance.experiment.lab import Lab
from biasvariance.experiment.settings import Settings

SLICE = 0.02  # Seconds of work between turns of the browser's event loop.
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
) -> Any:
    """Return the finished study. Cancelling the task drops the run at its next pause."""
    name = key(lab, settings)
    complete = _finished.pop(name, None)
    if complete is None:
        pause_at, redraw_at = monotonic() + SLICE, 0.0
        for progress in lab.simulate(settings.simulated()):
            if monotonic() < pause_at:
                continue
            if on_progress:
                on_progress(progress.done)
            if on_estimate and progress.estimate and progress.done < 1 and monotonic() > redraw_at:
                await asyncio.sleep(0)
                on_estimate(progress.estimate())
                redraw_at = math.inf if REDUCED_MOTION.matches else monotonic() + REDRAW
            await asyncio.sleep(0)
            pause_at = monotonic() + SLICE
        assert progress.estimate
        complete = progress.estimate()
    _finished[name] = complete
    while len(_finished) > KEPT:
        del _finished[next(iter(_finished))]
    return complete
