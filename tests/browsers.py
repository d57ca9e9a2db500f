"""Starting Chromium, and waiting for the page. Shared by the tests and the benchmarks."""

import shutil
import threading
from contextlib import contextmanager
from functools import partial

from biasvariance.publish.serve import QuietHandler, file_server

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}
PATIENCE = 120_000
SETTLED = """patience => new Promise(resolve => {
    const main = document.querySelector("main");
    const finish = () => {
        observer.disconnect();
        clearTimeout(timer);
        const faults = document.querySelectorAll(".fault:not([hidden])");
        resolve([main.dataset.state, [...faults].map(fault => fault.textContent)]);
    };
    const look = () => ["done", "error"].includes(main.dataset.state) && finish();
    const observer = new MutationObserver(look);
    const timer = setTimeout(finish, patience);
    observer.observe(main, { attributeFilter: ["data-state"] });
    look();
})"""


def system_chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright):
    """The system's Chromium if there is one, and otherwise Playwright's own."""
    return playwright.chromium.launch(executable_path=system_chromium(), args=QUIET)


@contextmanager
def hosted(folder, handler=QuietHandler):
    with file_server(folder) as server:
        server.RequestHandlerClass = partial(handler, directory=folder)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def view_names(page):
    return page.evaluate(
        '[...document.querySelectorAll("noscript[data-view]")].map(view => view.dataset.view)'
    )


def settle(page, expected="done"):
    state, faults = page.evaluate(SETTLED, PATIENCE)
    assert state == expected, faults


def visit(page, fragment, expected="done", wait=True):
    """Follow a link within the page, and wait for its result."""
    page.evaluate(
        """fragment => new Promise(arrived => {
            if (location.hash === fragment) return arrived();
            addEventListener("hashchange", arrived, { once: true });
            location.hash = fragment;
        }).then(() => {})""",
        fragment,
    )
    if wait:
        settle(page, expected)
