"""Gives the browser its turn during long work."""

import asyncio

from pyodide.ffi import create_proxy
from pyscript import document, window

LONGEST_WAIT = 0.1  # Seconds. A frame that is scrolled out of sight may never be painted.

_frame = asyncio.Event()
_on_frame = create_proxy(lambda _: _frame.set())


async def handled() -> None:
    """Let the browser deliver input, which may cancel the caller."""
    await asyncio.sleep(0)


async def painted() -> None:
    """Wait until what was drawn is on the screen. Between busy tasks, a browser puts that off."""
    if document.hidden:  # It has no frames, and its timers may take a second.
        return await handled()
    _frame.clear()
    window.requestAnimationFrame(_on_frame)
    timer = asyncio.get_running_loop().call_later(LONGEST_WAIT, _frame.set)
    try:
        await _frame.wait()
    finally:
        timer.cancel()
