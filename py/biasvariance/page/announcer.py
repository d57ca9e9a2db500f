"""Speaks to screen readers, without chattering while a slider moves."""

import asyncio
from typing import Any

from pyscript import document

QUIET = 0.8  # Seconds that a result must stand before it is read out.


class Announcer:
    def __init__(self) -> None:
        self._region = document.getElementById("announcer")
        self._timer: asyncio.TimerHandle | None = None

    def say(self, text: str) -> None:
        self._region.textContent = text

    def read_once_settled(self, view: Any) -> None:
        def read() -> None:
            if caption := view.querySelector('[data-part="caption"] p'):
                self.say(caption.textContent)

        self._timer = asyncio.get_event_loop().call_later(QUIET, read)

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None


ANNOUNCER = Announcer()
