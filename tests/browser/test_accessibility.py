"""WCAG 2.2 AA and screen sizes, on every view that the page has."""

import pytest

import browsers
import own_pages
from biasvariance import labs
from browsers import settle, visit
from reference import ROOT

SMALL_PHONE = {"width": 360, "height": 740}
DEVICES = {
    "light laptop": {"viewport": browsers.LAPTOP},
    "dark phone": {"viewport": SMALL_PHONE, "has_touch": True, "color_scheme": "dark"},
}
# A table's later rows are styled like its first, and would take most of the time.
AXE = """async () => {
    const { violations } = await axe.run(
        { exclude: ["tbody tr:nth-child(n + 4):not([aria-current])"] },
        { rules: { "target-size": { enabled: true } }, resultTypes: ["violations"] },
    );
    return violations.map(({ id, nodes: [node] }) => `${id} ${node.target} ${node.failureSummary}`);
}"""
UNFOLD = 'document.querySelectorAll("main details").forEach(details => { details.open = true; })'
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
SMALL_TARGETS = """[...document.querySelectorAll(".controls :is(input, select, button, a)")]
    .filter(element => element.offsetHeight > 0 && element.offsetHeight < 36)
    .map(element => element.outerHTML)"""
BOTTOM = """selector => Math.max(
    ...[...document.querySelectorAll(selector)].map(e => e.getBoundingClientRect().bottom))"""


@pytest.fixture(scope="module", params=DEVICES)
def device(request, browser, addresses):
    with browser.new_context(**DEVICES[request.param]) as context:
        page = context.new_page()
        page.goto(addresses["site"])
        settle(page)
        page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text("utf-8"))
        yield page


def faults(page):
    found = page.evaluate(AXE)
    if page.evaluate(OVERFLOW) > 0:
        found.append("the page scrolls sideways")
    if page.viewport_size == SMALL_PHONE:
        found += page.evaluate(SMALL_TARGETS)
    return found


def test_no_view_has_a_violation_or_scrolls_sideways(device):
    found = {}
    for view in browsers.view_names(device):
        visit(device, f"#{view}")
        device.evaluate(UNFOLD)
        found[view] = faults(device)
    assert set(found) > {*labs.texts(), "check"}
    assert {view: list_ for view, list_ in found.items() if list_} == {}


def test_nor_does_any_layout_tool_or_message(device):
    found = {}
    for query in ("view=presenter", "view=embed&hide=n", "n=0", "n=20"):
        visit(device, f"#polynomial?{query}", "error" if query == "n=0" else "done")
        found[query] = faults(device)
    for name in ("Explain the controls", "Pin to compare", "Data and export", "Export"):
        device.get_by_role("button", name=name, exact=name == "Export").first.click()
        device.evaluate('document.querySelector("dialog details")?.setAttribute("open", "")')
        device.evaluate("scrollTo(0, 0)")
        found[name] = faults(device)
        device.keyboard.press("Escape")
    device.click("nav summary")
    found["contents"] = faults(device)
    assert {state: list_ for state, list_ in found.items() if list_} == {}


@pytest.mark.parametrize("lab", labs.texts())
def test_controls_and_figures_share_one_screen(page, lab):
    visit(page, "#licences")
    visit(page, f"#{lab}")
    assert page.evaluate(BOTTOM, ".stage, .actions, .headline") <= browsers.LAPTOP["height"]
    visit(page, f"#{lab}?view=presenter")
    assert page.evaluate(BOTTOM, ".stage, .headline") <= page.locator(".tools").bounding_box()["y"]


def test_the_keyboard_reaches_everything_and_nothing_covers_the_focus(device):
    visit(device, "#licences")
    visit(device, "#polynomial")
    assert device.evaluate("document.activeElement.tagName") == "H1"
    reachable = device.locator(
        "main :is(a, button, input, select, summary, [tabindex='0']):visible"
    )
    for element in reachable.all():
        device.keyboard.press("Tab")
        assert element.evaluate("""element => {
            const { left, top, width, height } = element.getBoundingClientRect();
            const y = Math.max(1, Math.min(top + height / 2, innerHeight - 2));
            const seen = document.elementFromPoint(left + width / 2, y);
            return element === document.activeElement && element.contains(seen);
        }"""), element


def test_help_is_one_press_away(page):
    visit(page, "#licences")
    visit(page, "#polynomial")
    help = page.get_by_text(labs.load("polynomial").settings.degree.help)
    assert help.is_hidden()
    page.get_by_role("button", name="Explain the controls").press("Enter")
    assert help.is_visible()


def test_only_the_settled_result_is_announced(page):
    visit(page, "#polynomial?degree=1&seed=5")
    page.wait_for_selector('#announcer:has-text("Underfitting")', state="attached")
    heard = page.evaluate("""() => new Promise(async resolve => {
        const region = document.getElementById("announcer");
        const listener = new MutationObserver(() => resolve(region.textContent));
        listener.observe(region, { childList: true });
        const slider = document.querySelector("[name=degree]");
        for (const degree of [2, 3, 4, 9]) {
            slider.value = degree;
            slider.dispatchEvent(new Event("input", { bubbles: true }));
            await new Promise(requestAnimationFrame);
        }
    })""")
    assert heard.startswith("Overfitting. Degree 9")


def test_reduced_motion_shows_one_estimate_and_then_the_result(page):
    visit(page, "#polynomial?n=300&sets=20")
    page.emulate_media(reduced_motion="reduce")
    page.evaluate("""() => {
        globalThis.redraws = 0;
        const caption = document.querySelector("[data-part=caption]");
        new MutationObserver(() => redraws++).observe(caption, { childList: true });
    }""")
    visit(page, "#polynomial?n=300&sets=15000")
    page.emulate_media(reduced_motion="no-preference")
    assert page.evaluate("redraws") == 2


def test_nor_do_a_read_table_its_result_or_an_error_in_own_code(device):
    own_pages.drop(device, "table.csv", own_pages.table())
    own_pages.choose(device, model="ridge", compare="baseline", target="y")
    device.evaluate(UNFOLD)
    assert faults(device) == []
    own_pages.write(device, "print(1)\n1 / 0")
    settle(device, "error")
    assert faults(device) == []
