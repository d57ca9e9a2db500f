"""The page's one dialog, filled on demand."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from html import escape
from typing import Any

from pyodide.ffi import JsException
from pyscript import document, when, window

DIALOG = document.querySelector("body > dialog")

# Is given the element that was clicked.
Handler = Callable[[Any], Coroutine[Any, Any, None] | None]

_handlers: list[Handler] = []
_tasks: set[asyncio.Task[None]] = set()


def show(title: str, body: Callable[[], str]) -> None:
    """`body` is called only now, so that the handlers that it binds replace the last dialog's."""
    _handlers.clear()
    DIALOG.innerHTML = (
        f'<header><h2 id="dialog-title">{escape(title)}</h2>'
        f"{button('Close', lambda _: DIALOG.close())}</header>{body()}"
        '<p class="said" role="status"></p>'
    )
    DIALOG.close()
    DIALOG.showModal()


def on_click(handler: Handler) -> str:
    """The attribute that binds an element to `handler`."""
    _handlers.append(handler)
    return f'data-handler="{len(_handlers) - 1}"'


def button(text: str, handler: Handler, about: str = "") -> str:
    name = f' aria-label="{text}: {escape(about)}"' if about else ""
    return f'<button type="button" {on_click(handler)}{name}>{text}</button>'


def copyable(label: str, text: str, rows: int = 2) -> str:
    """A box of text with its own Copy button."""
    return (
        f'<div class="copyable"><label>{label}<textarea readonly rows="{rows}">{escape(text)}'
        f"</textarea></label>{button('Copy', _copy_box, label)}</div>"
    )


def say(text: str) -> None:
    DIALOG.querySelector(".said").textContent = text


def copy(text: str, then: Callable[[bool], None]) -> None:
    """Tell `then` whether it worked. Frames and plain http often have no clipboard."""

    async def finish(writing: Awaitable[None] | None) -> None:
        try:
            if writing:
                await writing
        except JsException:
            writing = None
        then(writing is not None)

    # Safari allows the write only within the click itself, so it starts before any task does.
    clipboard = getattr(window.navigator, "clipboard", None)
    _spawn(finish(clipboard.writeText(text) if clipboard else None))


def offer_selected(box: Any) -> None:
    box.focus()
    box.select()
    say("The clipboard is blocked here. The text is selected: copy it with Ctrl+C or a long press.")


def _copy_box(element: Any) -> None:
    box = element.parentElement.querySelector("textarea")
    copy(box.value, lambda copied: say("Copied.") if copied else offer_selected(box))


def _spawn(work: Coroutine[Any, Any, None]) -> None:
    def finished(task: asyncio.Task[None]) -> None:
        _tasks.discard(task)
        if error := task.exception():
            say(f"That did not work: {error}")

    _tasks.add(task := asyncio.create_task(work))
    task.add_done_callback(finished)


def _on_click(event: Any) -> None:
    if element := event.target.closest("[data-handler]"):
        say("")
        if work := _handlers[int(element.dataset.handler)](element):
            _spawn(work)


when("click", DIALOG)(_on_click)
