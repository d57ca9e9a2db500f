"""Hands the reader a file that was made on this device."""

import asyncio

from pyodide.ffi import to_js
from pyscript import document, window

KEPT = 60  # Seconds. Safari reads the file only once the reader has agreed to save it.


def save(name: str, contents: str | bytes, media_type: str) -> None:
    """Text is saved as UTF-8."""
    file = window.Blob.new(to_js([contents]), type=media_type)
    link = document.createElement("a")
    link.download = name
    link.href = address = window.URL.createObjectURL(file)
    link.click()
    asyncio.get_event_loop().call_later(KEPT, window.URL.revokeObjectURL, address)
