"""Writes the state into the URL, so that reload, back and forward all work."""

import asyncio
from time import monotonic

from pyscript import window

from biasvariance.experiment.address import Address

LEAST_GAP = 0.35  # Seconds. Safari throws after 100 history updates in 30.


class History:
    def __init__(self) -> None:
        self._written_at = -LEAST_GAP
        self._gesture: object = None
        self._known = ""

    def arrive(self) -> Address:
        """The address that a link or the back button has led to."""
        self._known = window.location.hash
        return Address.parse(self._known)

    async def record(self, address: Address, gesture: object) -> None:
        """The changes of one `gesture`, such as a drag, make one step for the back button."""
        if window.location.hash == str(address):
            return
        if (wait := self._written_at + LEAST_GAP - monotonic()) > 0:
            await asyncio.sleep(wait)
        if window.location.hash != self._known:
            # A link was followed meanwhile, and its event is about to cancel this task.
            await asyncio.Future()
        # A frame shares its history with the course page around it, whose back button must work.
        replace = gesture is self._gesture or address.layout.get("view") == "embed"
        write = window.history.replaceState if replace else window.history.pushState
        write(None, "", str(address))
        self._written_at, self._gesture, self._known = monotonic(), gesture, window.location.hash


HISTORY = History()
