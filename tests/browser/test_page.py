"""How the page responds to its controls and its URL."""

import pytest

from browsers import settle, visit
from parity import assert_matches_url

COUNT_RUNS = """async () => (await biasvariance.python).runPython(`
from biasvariance.page import app
runs = []
def counting(settings, simulate=app.current.lab.simulate):
    runs.append([settings.values["sigma"], 0.0])
    for progress in simulate(settings):
        runs[-1][1] = progress.done
        yield progress
app.current.lab = app.current.lab._replace(simulate=counting)
`)"""
RUNS = "async () => (await biasvariance.python).runPython('runs').toJs()"


def open_afresh(page, fragment):
    visit(page, "#licences")
    visit(page, fragment)


def test_the_degree_slider_recomputes_nothing(page):
    open_afresh(page, "#polynomial?seed=41")
    page.evaluate(COUNT_RUNS)
    for degree in (0, 7, 10):
        page.fill("[name=degree]", str(degree))
        settle(page)
        assert page.get_attribute("[data-name=degree]", "value") == str(degree)
    assert page.evaluate(RUNS) == []


def test_a_drag_drops_stale_runs(page):
    open_afresh(page, "#polynomial?n=200&sets=20000")
    page.evaluate(COUNT_RUNS)
    page.evaluate("""async () => {
        const slider = document.querySelector("[name=sigma]");
        for (const value of [0.41, 0.42, 0.43, 0.44]) {
            slider.value = value;
            slider.dispatchEvent(new Event("input", { bubbles: true }));
            await new Promise(requestAnimationFrame);
        }
    }""")
    settle(page)
    *stale, last = page.evaluate(RUNS)
    assert last == [0.44, 1]
    assert all(done < 1 for _, done in stale)
    assert_matches_url(page)


def test_lowering_n_takes_the_degrees_down_with_it(page):
    visit(page, "#polynomial?degree=9")
    page.fill("[name=n]", "6")
    settle(page)
    assert page.url.endswith("#polynomial?degree=5&n=6&max_degree=5")
    page.fill("[name=n]", "60")  # Still the same entry, so nothing was lost on the way.
    settle(page)
    assert page.url.endswith("#polynomial?degree=9&n=60")


def test_new_sample_reset_and_back(page):
    visit(page, "#polynomial?degree=2")
    for button, fragment in (
        ("New sample", "#polynomial?degree=2&seed=1"),
        ("Reset", "#polynomial"),
    ):
        page.get_by_role("button", name=button).click()
        settle(page)
        assert page.url.endswith(fragment)
        assert_matches_url(page)
    page.go_back()
    page.wait_for_selector('[data-name=degree][value="2"]')
    settle(page)
    assert page.input_value("[name=seed]") == "1"


@pytest.mark.parametrize(
    ("fragment", "message"),
    [
        ("#polynomial?sigma=7", "sigma must be a number from 0 to 1"),
        ("#polynomial?n=ten", "n must be a whole number from 2 to 1000"),
        ("#polynomial?n=8&max_degree=8", "max_degree must be a whole number from 0 to 7"),
        ("#polynomial?colour=red", "no setting “colour”"),
        ("#polynomial?n=1000&sets=20000&max_degree=30", "too large to run"),
        ("#nowhere", "no page “nowhere”"),
    ],
)
def test_a_bad_address_is_named_and_the_page_recovers(page, fragment, message):
    visit(page, fragment, expected="error")
    assert message in page.inner_text("#problem")
    visit(page, "#polynomial?degree=4")
    assert page.is_hidden("#problem")


def test_defaults_show_before_python_and_an_early_move_is_kept(fresh_page, addresses):
    held = []
    fresh_page.route("**/*python.wasm*", lambda route: held.append(route))
    fresh_page.goto(addresses["site"] + "#polynomial")
    assert fresh_page.get_attribute("main", "data-state") == "loading"
    assert fresh_page.locator(".stage svg.bv-figure:visible").count() == 2
    assert_matches_url(fresh_page)
    fresh_page.fill("[name=degree]", "6")
    held[0].continue_()
    settle(fresh_page)
    assert fresh_page.url.endswith("#polynomial?degree=6")


def test_the_single_file_carries_its_licence_notices(pages):
    visit(pages["file"], "#licences")
    text = pages["file"].text_content("main")
    for phrase in ("Mozilla Public License", "PYTHON SOFTWARE FOUNDATION", "NumPy Developers"):
        assert phrase in text
    assert "@pyscript/core" in text
