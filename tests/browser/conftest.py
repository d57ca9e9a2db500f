from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

import browsers
from biasvariance.publish.build import SINGLE_FILE, build


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A build, some folders down so that the site is served under a sub-path."""
    out = tmp_path_factory.mktemp("host") / "a course" / "week-3"
    build(out)
    return out


@pytest.fixture(scope="session")
def addresses(built):
    with browsers.hosted(built.parents[1]) as origin:
        yield {"site": f"{origin}/a%20course/week-3/site/", "file": (built / SINGLE_FILE).as_uri()}


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield browsers.launch(playwright)


@pytest.fixture(scope="session")
def _live(browser, addresses):
    pages, faults = {}, []
    for way, address in addresses.items():
        page = pages[way] = browser.new_page(viewport=browsers.LAPTOP, offline=way == "file")

        def check_request(request, address=address):
            if urlsplit(request.url).scheme not in ("blob", "data") and address not in request.url:
                faults.append(f"a request for {request.url}")

        page.on("request", check_request)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.goto(address)
        browsers.settle(page)
    return pages, faults


@pytest.fixture
def pages(_live):
    """The site and the offline file, already running. Any error or outside request fails a test."""
    pages, faults = _live
    yield pages
    found, faults[:] = list(faults), []
    assert not found


@pytest.fixture
def page(pages):
    return pages["site"]


@pytest.fixture
def fresh_page(browser):
    """A page of its own, for tests of start-up."""
    page = browser.new_page(viewport=browsers.LAPTOP)
    yield page
    page.context.close()
