"""Takes the page's orders, one job at a time. The other end is `page/worker.py`.

An order is (ticket, job, arguments), and a reply is (ticket, kind, content). Both are pickled.
"""

import asyncio
import pickle
import traceback
from pathlib import Path
from time import monotonic
from typing import Any

import js
from pyodide.ffi import to_js

from biasvariance.errors import InputError
from biasvariance.worker import ON_DEMAND
from biasvariance.worker.jobs import Jobs

PAUSE = 0.1  # Seconds between looks for a newer order.
WHEELS = Path("/")

_jobs = Jobs()
_installing = asyncio.Lock()
_task: asyncio.Task[None] | None = None


def receive(order: Any, table: Any) -> None:
    """Drop the job in hand, and start the one ordered, if any."""
    global _task
    if _task:
        _task.cancel()
    if table is not None:
        _jobs.data = table.to_bytes()
    ticket, job, arguments = pickle.loads(order.to_bytes())
    _reply(ticket, "heard")
    _task = asyncio.create_task(_serve(ticket, job, arguments)) if job else None


def _reply(ticket: int, kind: str, content: object = None) -> None:
    js.postMessage(to_js(pickle.dumps((ticket, kind, content))))


async def _serve(ticket: int, job: str, arguments: dict[str, Any]) -> None:
    try:
        await asyncio.shield(asyncio.create_task(_install()))
        pause_at = 0.0
        for progress in getattr(_jobs, job)(**arguments):
            if monotonic() > pause_at:
                _reply(ticket, "progress", progress.done)
                await asyncio.sleep(0)
                pause_at = monotonic() + PAUSE
        _reply(ticket, "answer", progress.estimate())
    except InputError as error:
        _reply(ticket, "refusal", (str(error), vars(error)))
    except MemoryError:
        _reply(ticket, "fault", "it ran out of memory")
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and error.name in ON_DEMAND:
            _reply(ticket, "needs", error.name)
        else:
            traceback.print_exception(error)
            _reply(ticket, "fault", repr(error))


async def _install() -> None:
    """Install the wheels that the page has sent."""
    async with _installing:
        for wheel in list(WHEELS.glob("*.whl")):
            import micropip

            await micropip.install(f"emfs:{wheel}", deps=False)
            wheel.unlink()
