"""What the page expects of a view, and the plumbing that all views share."""

import asyncio
import traceback
from collections.abc import Callable, Coroutine
from typing import Any

from pyscript import document

from biasvariance.errors import InputError
from biasvariance.experiment.address import Address
from biasvariance.page.announcer import ANNOUNCER

MAIN = document.querySelector("main")
PROBLEM = document.getElementById("problem")


class View:
    """A view with nothing live in it. Subclasses override the events that they care about."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._task: asyncio.Task[None] | None = None
        self._waiting: Callable[[], None] | None = None

    def open(self, address: Address) -> None:
        """The URL now names this view, for the first time or with another query."""
        self.set_state("done")

    def close(self) -> None:
        self.cancel()

    def on_input(self, element: Any, *, committed: bool) -> None:
        """A control moved. It is `committed` once released, or once typing in it has ended."""

    def on_action(self, action: str, element: Any) -> None:
        """Something with a `data-action` was clicked."""

    def on_resize(self) -> None:
        pass

    def set_state(self, state: str, problem: str = "") -> None:
        PROBLEM.textContent, PROBLEM.hidden = problem, not problem
        MAIN.dataset.state = state

    def start(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Do `work` in place of whatever was under way, so that stale work never queues."""
        self.cancel()
        self.set_state("running")
        self._task = asyncio.create_task(self._finish(work))

    def once_done(self, action: Callable[[], None]) -> None:
        """Act on the finished result, never on an estimate or after an error."""
        if MAIN.dataset.state == "done":
            action()
        elif MAIN.dataset.state == "running":
            self._waiting = action
            ANNOUNCER.say("Waiting for the result.")

    def cancel(self) -> None:
        ANNOUNCER.cancel()
        if self._task:
            self._task.cancel()
            self._task = None

    def fail(self, error: Exception) -> None:
        self._waiting = None
        self.cancel()
        if isinstance(error, InputError):
            self.set_state("error", str(error))
        else:
            traceback.print_exception(error)
            self.set_state(
                "error", f"Something went wrong: {error!r}. Try other settings, or reload."
            )

    async def _finish(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        try:
            await work()
            self.set_state("done")
            ANNOUNCER.read_once_settled(MAIN)
            waiting, self._waiting = self._waiting, None
            if waiting:
                waiting()
        except asyncio.CancelledError:
            # Its traceback holds the dropped run's arrays. Let out, it ends up in a reference
            # cycle, and the heap, which never shrinks, grows while they wait to be collected.
            pass
        except Exception as error:
            self.fail(error)
