"""Links, pinning, exports and printing."""

import csv
import json
import re
import shlex
import struct
from xml.etree import ElementTree

import pytest

import parity
from biasvariance import labs, run
from biasvariance.cli import main
from biasvariance.experiment.address import Address
from browsers import settle, visit

START = "#polynomial?degree=5&sets=50"
COMPUTED_STYLES = """svg => [...svg.querySelectorAll("path")].map(path => {
    const style = getComputedStyle(path);
    const names = "fill stroke stroke-width stroke-dasharray stroke-opacity stroke-linecap opacity";
    return names.split(" ").map(name => style.getPropertyValue(name));
})"""


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def saved(page, name):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path().read_bytes()


def box(page, label):
    return page.locator("dialog label", has_text=re.compile(f"^{label}")).locator("textarea")


def test_a_copied_link_spells_out_every_setting_and_restores_them(page, fresh_page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(page, START)
    press(page, "Copy link")
    page.get_by_role("button", name="Link copied").wait_for()
    link = page.evaluate("navigator.clipboard.readText()")
    query = Address.parse(link.partition("#")[2]).query
    assert list(query) == list(labs.load("polynomial").settings.parameters)
    fresh_page.goto(link)
    settle(fresh_page)
    parity.assert_same_numbers(fresh_page.evaluate(parity.READ_NUMBERS), parity.on_cpython(START))


@pytest.mark.parametrize("clipboard", ["undefined", "{ writeText: () => Promise.reject(Error()) }"])
def test_without_a_clipboard_the_link_is_offered_selected(page, clipboard):
    visit(page, "#licences")
    visit(page, START)
    stand_in = f"{{ value: {clipboard}, configurable: true }}"
    page.evaluate(f'void Object.defineProperty(navigator, "clipboard", {stand_in})')
    press(page, "Copy link")
    page.get_by_text("The clipboard is blocked").wait_for()
    page.evaluate("delete navigator.clipboard")
    selected = page.evaluate("getSelection().toString()")
    assert selected.startswith("http://127.0.0.1")
    assert "#polynomial?degree=5&sigma=0.3&" in selected
    page.keyboard.press("Escape")


def test_back_and_forward_retrace_controls_and_views(page):
    visit(page, START)
    page.locator("[name=degree]").press("ArrowRight")
    settle(page)
    visit(page, "#licences")
    for move, degree in ((page.go_back, 6), (page.go_back, 5), (page.go_forward, 6)):
        move()
        page.wait_for_selector(f'[data-name=degree][value="{degree}"]')
        settle(page)
        assert page.input_value("[name=degree]") == str(degree)
        parity.assert_matches_url(page)


def test_a_link_followed_just_before_the_url_is_written_is_not_lost(page):
    visit(page, START)
    page.evaluate("""async () => (await biasvariance.python).runPython(`
        from pyscript import window
        from biasvariance.experiment.address import Address
        from biasvariance.page.history import HISTORY
        window.location.hash = "#licences"  # Its event has yet to come.
        HISTORY._written_at = -1
        HISTORY.record(Address("polynomial", {}), object()).send(None)
    `) && null""")
    page.wait_for_selector("main[data-view=licences]")


def test_a_pinned_result_stays_beside_the_next(page):
    visit(page, START)
    before = page.locator(".headline dd").all_inner_texts()
    press(page, "Pin to compare")
    assert page.locator(".stage .line.pinned").count() == 0
    page.fill("[name=n]", "200")
    settle(page)
    assert page.locator(".headline .was").all_inner_texts() == [f"pinned {v}" for v in before]
    assert page.locator(".stage figure:has(.line.pinned)").count() == 2
    parity.assert_matches_url(page)
    assert page.get_attribute("div.pinned a", "href") == START
    press(page, "Unpin")
    assert page.locator(".was, .line.pinned").count() == 0


def test_a_tool_used_during_a_run_waits_for_the_finished_result(page):
    visit(page, "#polynomial?sets=50")
    page.evaluate("""() => {
        const sets = document.querySelector("[name=sets]");
        sets.value = 19999;
        sets.dispatchEvent(new Event("change", { bubbles: true }));
        document.querySelector("[data-action=pin]").click();
    }""")
    settle(page)
    assert "19999 sets" in page.text_content("div.pinned details p")
    press(page, "Unpin")


def test_exports_reproduce_the_result(pages, capsys):
    expected = run("polynomial", degree=5, sets=50)
    for page in pages.values():
        visit(page, START)
        page.get_by_role("button", name="Export", exact=True).click()

        rows = list(csv.DictReader(saved(page, "CSV: Every degree").decode().splitlines()))
        for row, wanted in zip(rows, expected.tables["curve"], strict=True):
            assert {k: float(v) for k, v in row.items()} == pytest.approx(wanted, 1e-12, 1e-12)

        svg = ElementTree.fromstring(saved(page, "SVG: Error against degree"))
        assert {"Error against degree", "variance"} <= set(svg.itertext())
        png = saved(page, "PNG: Error against degree")
        size = 3 * int(svg.get("width")), 3 * int(svg.get("height"))
        assert struct.unpack(">x3s12xII", png[:24]) == (b"PNG", *size)
        assert len(png) > 50_000  # A blank picture is far smaller.

        _, *arguments = shlex.split(box(page, "Command").input_value())
        assert main([*arguments, "--json"]) == 0
        assert json.loads(capsys.readouterr().out) == expected.to_dict()
        exec(box(page, "Python").input_value(), names := {})
        assert names["report"].to_dict() == expected.to_dict()
        capsys.readouterr()
        press(page, "Close")


@pytest.mark.parametrize("lab", labs.texts())
def test_every_figure_has_a_data_table_and_an_export_styled_like_the_page(page, fresh_page, lab):
    visit(page, f"#{lab}")
    for figure in page.locator("main figure").all():
        figure.get_by_role("button", name="Data and export").click()
        assert page.inner_text("#dialog-title") == figure.locator("figcaption").text_content()
        assert page.locator("dialog tbody td").count() > 0
        fresh_page.set_content(saved(page, "SVG").decode())
        exported = fresh_page.locator("body > svg").evaluate(COMPUTED_STYLES)
        assert exported == figure.locator(".plot > svg").evaluate(COMPUTED_STYLES)
        page.keyboard.press("Escape")


def test_printing_gives_a_handout_and_leaves_the_page_as_it_was(page):
    visit(page, "#licences")
    visit(page, START)
    page.emulate_media(media="print", color_scheme="dark")
    page.evaluate('dispatchEvent(new Event("beforeprint"))')
    try:
        assert page.locator('button:visible, [type="range"]:visible, nav:visible').count() == 0
        assert page.locator(".plot > svg:visible").count() == 3
        assert page.locator("[name=seed]").is_visible()
        assert page.locator(".prose .math.block").last.is_visible()
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == (
            "rgb(255, 255, 255)"
        )
    finally:
        page.emulate_media(media="null", color_scheme="light")
        page.evaluate('dispatchEvent(new Event("afterprint"))')
    assert page.locator("main details[open]").count() == 1
