"""Debian's Firefox and WebKit, which Playwright cannot drive, behind a page like Playwright's."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

from selenium import webdriver

from browsers import LAPTOP, PATIENCE

FIREFOX_PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True}


class Page:
    def __init__(self, navigate, execute):
        self._navigate, self._execute = navigate, execute

    def goto(self, address):
        self._navigate("about:blank")
        self._navigate(address)

    def evaluate(self, source, argument=None):
        """Evaluate an expression, or call a function, and await the result."""
        script = f"const it = ({source}); return it instanceof Function ? it(arguments[0]) : it;"
        return self._execute(script, argument)


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"{names[0]} is not installed. .ci/run installs it."
    return found


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def firefox(folder):
    """Speaks Marionette, Firefox's own protocol, because Debian has no geckodriver."""
    lines = (f'user_pref("{k}", {json.dumps(v)});\n' for k, v in FIREFOX_PREFERENCES.items())
    (folder / "user.js").write_text("".join(lines))
    flags = ["--headless", "--marionette", "--no-remote", "--profile", folder]
    with running(program("firefox-esr", "firefox"), *flags, stdout=subprocess.DEVNULL):
        port, deadline = folder / "MarionetteActivePort", time.monotonic() + PATIENCE / 1000
        while not (port.exists() and port.read_text()):
            assert time.monotonic() < deadline, "Firefox did not start"
            time.sleep(0.1)
        connection = socket.create_connection(("127.0.0.1", int(port.read_text())))
        with connection, connection.makefile("rb") as replies:

            def receive():
                length = b"".join(iter(lambda: replies.read(1) or b":", b":"))
                return json.loads(replies.read(int(length)))

            def call(command, **parameters):
                message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
                connection.sendall(b"%d:%s" % (len(message), message))
                _, _, error, result = receive()
                assert not error, error
                return result

            receive()
            call("NewSession", timeouts={"script": PATIENCE})
            call("SetWindowRect", **LAPTOP)
            yield Page(
                lambda address: call("Navigate", url=address),
                lambda script, given: call("ExecuteScript", script=script, args=[given])["value"],
            )


@contextmanager
def webkit(folder):
    with running(program("Xvfb"), "-displayfd", "1", stdout=subprocess.PIPE) as screen:
        display = f":{int(screen.stdout.readline())}"
        environment = os.environ | {"DISPLAY": display, "HOME": str(folder)}
        service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=environment)
        with webdriver.WebKitGTK(service=service) as driver:
            driver.set_script_timeout(PATIENCE / 1000)
            driver.set_window_size(**LAPTOP)
            yield Page(driver.get, driver.execute_script)
