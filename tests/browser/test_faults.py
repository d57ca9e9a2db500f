"""Whatever goes wrong, the text and figures stay, and the page works or says what to do."""

import shutil
import threading
from urllib.parse import quote

import pytest

import browsers
import parity
from biasvariance import labs
from biasvariance.publish.build import SINGLE_FILE
from biasvariance.publish.serve import QuietHandler
from browsers import settle, visit

LAB = "#polynomial"
HOSTILE = [
    '"><img src=x onerror=hacked=1><script>hacked=1</script>',
    "'], *, [a='{bias2}{{7*7}}%s\\",
    "../../page.app",
    "\0\n\u202e💥" + "9" * 5000,
]


def assert_readable(page):
    assert page.locator(".stage svg.bv-figure:visible").count() == 2
    assert page.locator(".prose p").first.is_visible()
    parity.assert_matches_url(page)


def assert_names(page, *phrases):
    settle(page, "error")
    message = page.inner_text("#fault")
    assert all(phrase in message for phrase in phrases), message
    assert page.locator("#loading").is_hidden()
    assert_readable(page)


def halved(route):
    body = route.fetch().body()
    route.fulfill(body=body[: len(body) // 2])


DAMAGE = {
    "missing": (lambda route: route.fulfill(status=404), "404"),
    "truncated": (halved, "bytes came"),
    "a web page": (lambda route: route.fulfill(body="<p>Log in", content_type="text/html"), ""),
}


@pytest.mark.parametrize(
    ("file", "damage"),
    [
        *(("python.wasm", damage) for damage in DAMAGE),
        ("python.pack", "truncated"),
        ("app.pack", "missing"),
        ("pyodide.js", "a web page"),
        ("pyscript.js", "truncated"),
    ],
)
def test_a_damaged_runtime_file_is_named(fresh_page, addresses, file, damage):
    spoil, cause = DAMAGE[damage]
    fresh_page.route(f"**/*-{file}*", spoil)
    fresh_page.goto(addresses["site"] + LAB)
    assert_names(fresh_page, file, "missing or damaged", cause, "reload")


def test_a_host_that_mistypes_every_runtime_file_still_works(fresh_page, built):
    class Mistyping(QuietHandler):
        def guess_type(self, path):
            return "text/plain" if "lab-files" in path else super().guess_type(path)

    with browsers.hosted(built / "site", Mistyping) as origin:
        fresh_page.goto(f"{origin}/{LAB}?degree=6")
        settle(fresh_page)
    parity.assert_matches_url(fresh_page)


def test_a_single_file_that_was_cut_short_says_so(fresh_page, built, tmp_path):
    whole, copy = (built / SINGLE_FILE).read_bytes(), tmp_path / SINGLE_FILE
    copy.write_bytes(whole[: len(whole) // 2])
    fresh_page.goto(copy.as_uri() + LAB)
    assert_names(fresh_page, "Copy this file again")


def test_the_site_opened_from_disk_points_to_the_single_file(fresh_page, built):
    fresh_page.goto((built / "site/index.html").as_uri() + LAB)
    assert_names(fresh_page, f"open {SINGLE_FILE} instead")


def test_without_webassembly(fresh_page, addresses):
    fresh_page.add_init_script("delete globalThis.WebAssembly")
    fresh_page.goto(addresses["site"] + LAB)
    assert_names(fresh_page, "no WebAssembly", "Lockdown Mode")
    visit(fresh_page, f"#{list(labs.texts())[-1]}", expected="error")
    assert_readable(fresh_page)


def test_without_javascript_every_lab_can_be_read(browser, addresses):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(addresses["site"])
        assert "Turn JavaScript on" in page.locator(".fault").first.inner_text()
        assert page.locator("#loading").is_hidden()
        for lab in labs.texts():
            assert page.locator(f"#{lab} .stage svg.bv-figure").first.is_visible()
            assert page.locator(f"#{lab} .prose p").first.is_visible()


class OpenToFrames(QuietHandler):
    """As GitHub Pages is."""

    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()


@pytest.mark.parametrize(
    ("handler", "file", "works"),
    [(OpenToFrames, "", True), (QuietHandler, SINGLE_FILE, True), (QuietHandler, "", False)],
)
def test_in_a_sandboxed_frame_with_no_storage(fresh_page, built, tmp_path, handler, file, works):
    shutil.copytree(built / "site", tmp_path / "site")
    frame_html = (
        f'<iframe sandbox="allow-scripts" width="1200" height="700" src="site/{file}{LAB}">'
    )
    (tmp_path / "index.html").write_text(frame_html + "</iframe>")
    with browsers.hosted(tmp_path, handler) as origin:
        fresh_page.goto(origin)
        frame = fresh_page.frames[1]
        assert frame.evaluate("() => { try { localStorage } catch { return true } }")
        if works:
            settle(frame)
            frame.fill("[name=degree]", "6")
            settle(frame)
            assert frame.evaluate("location.hash") == f"{LAB}?degree=6"
            parity.assert_matches_url(frame)
            assert frame.locator("#fault").is_hidden()
        else:
            assert_names(frame, "sandboxed", "allow-same-origin")


@pytest.fixture
def halting(built, fresh_page):
    """Opens the site from a host that sends the interpreter in thirds, each when it is allowed."""
    allowed = threading.Semaphore(1)

    class Halting(QuietHandler):
        def copyfile(self, source, out):
            if "python.wasm" not in self.path:
                return super().copyfile(source, out)
            data = source.read()
            third = len(data) // 3 + 1
            for start in range(0, len(data), third):
                if allowed.acquire(timeout=60):
                    out.write(data[start : start + third])
            return None

    def megabytes_to_come(thirds):
        (wasm,) = (built / "site").glob("lab-files/*python.wasm*")
        fresh_page.wait_for_function(
            """wanted => {
                const { textContent } = document.querySelector("#loading span");
                const [have, all] = textContent.match(/[\\d.]+/g);
                return Math.abs(all - have - wanted) < 0.11;
            }""",
            arg=thirds / 3 * wasm.stat().st_size / 1e6,
        )

    with browsers.hosted(built / "site", Halting) as origin:
        fresh_page.clock.install()
        fresh_page.goto(f"{origin}/{LAB}")
        megabytes_to_come(2)
        yield allowed, megabytes_to_come
        allowed.release(9)


def test_a_slow_connection_shows_progress_and_is_given_its_time(fresh_page, halting):
    allowed, megabytes_to_come = halting
    assert fresh_page.is_visible("#loading progress")
    assert_readable(fresh_page)
    fresh_page.clock.fast_forward(20_000)
    allowed.release()
    megabytes_to_come(1)
    fresh_page.clock.fast_forward(20_000)
    allowed.release()
    settle(fresh_page)
    assert fresh_page.is_hidden("#loading")


def test_a_stalled_download_is_named(fresh_page, halting):
    for _ in range(2):  # The first wait may yet be ended by another file's last bytes.
        fresh_page.clock.fast_forward(31_000)
    assert_names(fresh_page, "has stopped arriving", "reload")


@pytest.mark.parametrize("text", HOSTILE, ids=range(len(HOSTILE)))
def test_hostile_text_in_the_url_stays_text(page, text):
    word = quote(text, safe="")
    fragments = [f"#{word}", *(f"{LAB}?{q}" for q in (f"{word}=1", f"view={word}", f"hide={word}"))]
    fragments += [f"{LAB}?{name}={word}" for name in labs.load("polynomial").settings.parameters]
    for fragment in fragments:
        visit(page, fragment, expected="error")
        message = page.text_content("#problem")
        assert "Something went wrong" not in message
        assert text[:2] in message or word[:6] in message
        assert page.locator("#problem *, main img, main script").count() == 0
    for view in browsers.view_names(page):
        if view not in (*labs.texts(), "check"):
            visit(page, f"#{view}?{word}={word}&step={word}", wait=False)
            assert "Something went wrong" not in page.text_content("#problem")
            assert page.locator('main img[src="x"], main script').count() == 0
    assert page.evaluate("typeof hacked") == "undefined"


@pytest.mark.parametrize("way", ["site", "file"])
def test_the_policy_stops_other_origins_and_injected_scripts(fresh_page, addresses, tmp_path, way):
    asked = []

    class Listening(QuietHandler):
        def log_request(self, *_):
            asked.append(self.path)

    with browsers.hosted(tmp_path, Listening) as other:
        fresh_page.goto(addresses[way])
        blocked = fresh_page.evaluate(
            """other => new Promise(resolve => {
                const seen = new Set();
                addEventListener("securitypolicyviolation", ({ effectiveDirective }) => {
                    if (seen.add(effectiveDirective).size === 5) resolve([...seen].sort());
                });
                fetch(other).catch(() => {});
                document.body.insertAdjacentHTML("beforeend",
                    `<img src="${other}" onerror="hacked = 1"><iframe src="${other}"></iframe>`);
                document.body.appendChild(document.createElement("script")).src = other;
                setTimeout(() => resolve([...seen]), 20000);
            })""",
            other,
        )
    assert blocked == ["connect-src", "frame-src", "img-src", "script-src-attr", "script-src-elem"]
    assert asked == []
