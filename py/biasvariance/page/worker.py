"""The page's end of the worker, a second Python that can be stopped whatever it is doing."""

import asyncio
import pickle
from collections.abc import Callable
from typing import Any

from pyodide.ffi import create_proxy, to_js
from pyscript import window

from biasvariance.errors import InputError

PACKS = ("python.pack", "more.pack", "app.pack", "worker.pack")
GRACE = 1.0  # Seconds for a job to notice that it was dropped, before the worker is killed.


class Worker:
    """One job runs at a time. Cancelling `run` stops it."""

    def __init__(self) -> None:
        self._worker: Any = None
        self._table: Any = None  # The bytes that the worker already has.
        self._starting: asyncio.Task[None] | None = None
        self._settling: asyncio.Task[None] | None = None
        self._ticket = 0
        self._replies: asyncio.Queue[tuple[str, Any]] = asyncio.Queue()
        self._listener = create_proxy(self._hear)

    async def run(
        self, job: str, table: Any, on_progress: Callable[[float], None], /, **arguments: object
    ) -> Any:
        """Return the answer of a method of `worker.jobs.Jobs`. `table` is a `Uint8Array`."""
        if self._settling:
            await asyncio.shield(self._settling)
        if not self._starting:
            self._starting = asyncio.create_task(self._start())
        await asyncio.shield(self._starting)
        news = {} if table is None or table is self._table else {"table": table}
        self._table = table if news else self._table
        try:
            self._order(job, arguments, **news)
            while True:
                kind, content = await self._next()
                if kind == "answer":
                    return content
                if kind == "progress":
                    on_progress(content)
                elif kind == "needs":
                    self._order(job, arguments, pack=await part(f"{content}.pack"))
        except asyncio.CancelledError:
            self._settling = asyncio.create_task(self._drop()) if self._worker else None
            raise

    async def _start(self) -> None:
        try:
            script, wasm, *packs = await asyncio.gather(
                *map(part, ("worker.js", "python.wasm", *PACKS))
            )
            file = window.Blob.new(to_js([script]), type="text/javascript")
            address = window.URL.createObjectURL(file)
            self._worker = window.Worker.new(address)
            self._worker.onmessage = self._worker.onerror = self._listener
            touch_points = window.navigator.maxTouchPoints
            self._order("", {}, wasm=wasm, packs=packs, touchPoints=touch_points)
            await self._next()
            window.URL.revokeObjectURL(address)
        except Exception:
            self._kill()
            raise

    async def _drop(self) -> None:
        try:
            self._order("", {})
            await asyncio.wait_for(self._next(), GRACE)
        except (TimeoutError, InputError):
            self._kill()

    def _kill(self) -> None:
        if self._worker:
            self._worker.terminate()
        self._worker = self._table = self._starting = None

    def _order(self, job: str, arguments: dict[str, object], **extras: object) -> None:
        self._ticket += 1
        self._replies = asyncio.Queue()
        order = pickle.dumps((self._ticket, job, arguments))
        self._worker.postMessage(to_js({"order": order, **extras}))

    def _hear(self, event: Any) -> None:
        if event.type == "error" or hasattr(event.data, "crashed"):
            cause = getattr(event, "message", "") if event.type == "error" else event.data.crashed
            self._kill()
            self._replies.put_nowait(("fault", cause or "the browser would not start a worker"))
        else:
            ticket, kind, content = pickle.loads(event.data.to_bytes())
            if ticket == self._ticket:
                self._replies.put_nowait((kind, content))

    async def _next(self) -> tuple[str, Any]:
        kind, content = await self._replies.get()
        if kind == "fault":
            self._kill()
            raise InputError(f"The work stopped ({content}). Your table and code are still here.")
        if kind == "refusal":
            message, details = content
            error = InputError(message)
            vars(error).update(details)
            raise error
        return kind, content


async def part(name: str) -> Any:
    """One of the product's own files, as a `Uint8Array`."""
    try:
        return await window.biasvariance.partBytes(name)
    except Exception as error:
        raise InputError(getattr(error, "message", str(error))) from None


WORKER = Worker()
