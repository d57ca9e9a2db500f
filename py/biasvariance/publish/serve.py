"""Serves a fresh build on this machine only."""

import tempfile
import webbrowser
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from biasvariance.errors import InputError
from biasvariance.publish.build import build


class QuietHandler(SimpleHTTPRequestHandler):
    def handle(self) -> None:
        with suppress(ConnectionError):  # A tab was closed in the middle of a download.
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass


def file_server(folder: Path, port: int = 0) -> ThreadingHTTPServer:
    """A plain static host on loopback, with no special headers."""
    if not 0 <= port <= 65535:
        raise InputError(f"port must be a whole number from 0 to 65535, not {port}.")
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), partial(QuietHandler, directory=folder))
    except OSError as error:
        raise InputError(f"Port {port} cannot be used: {error.strerror}.") from None


def serve(port: int, *, open_browser: bool) -> None:
    # Only the slow parts of a build are cached, so what is served is always the installed code.
    with tempfile.TemporaryDirectory() as out, file_server(Path(out, "site"), port) as server:
        build(Path(out), installable=False)
        address = f"http://127.0.0.1:{server.server_port}/"
        print(f"The lab is at {address} (Ctrl+C stops it)", flush=True)
        if open_browser:
            webbrowser.open(address)
        server.serve_forever()
