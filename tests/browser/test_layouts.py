"""The presenter and embed views."""

import pytest

import parity
from biasvariance import labs
from biasvariance.experiment.address import Address
from browsers import settle, visit

TICK_HEIGHT = 'document.querySelector(".stage .tick").getBoundingClientRect().height'


def press(page, key):
    """Press a key, and return the address that it leads to."""
    before = page.evaluate("location.hash")
    page.keyboard.press(key)
    page.wait_for_function("before => location.hash !== before", arg=before)
    page.evaluate("new Promise(requestAnimationFrame)")
    settle(page)
    return Address.parse(page.evaluate("location.hash"))


def test_the_presenter_view_is_large_figures_alone(page):
    visit(page, "#polynomial?degree=5")
    small = page.evaluate(TICK_HEIGHT)
    page.get_by_role("button", name="Present").click()
    page.wait_for_selector('[data-layout="presenter"]')
    settle(page)
    assert page.evaluate(TICK_HEIGHT) > 1.25 * small
    assert page.locator(".controls:visible, nav:visible, .prose:visible").count() == 0
    page.keyboard.press("c")
    assert page.is_visible(".controls")
    page.keyboard.press("c")
    assert press(page, "n") == ("polynomial", {"degree": "5", "seed": "1"}, {"view": "presenter"})
    assert press(page, "ArrowUp").query["degree"] == "6"
    parity.assert_matches_url(page)
    assert press(page, "Escape") == ("polynomial", {"degree": "6", "seed": "1"}, {})
    assert page.evaluate(TICK_HEIGHT) == small


def test_next_and_previous_go_through_presets_and_labs(page):
    first, second, *_ = labs.load_all()
    visit(page, f"#{first.id}?view=presenter")
    for key, preset in zip(("ArrowRight", "PageDown"), first.presets, strict=False):
        assert press(page, key).query == {name: str(v) for name, v in preset.params.items()}
    assert press(page, "Shift+ArrowRight") == (second.id, {}, {"view": "presenter"})
    last = press(page, "ArrowLeft")
    assert (last.view, list(last.query)) == (first.id, list(first.presets[-1].params))
    assert press(page, "ArrowRight").view == second.id


def test_keys_do_nothing_outside_the_presenter_view(page):
    visit(page, "#polynomial?view=presenter")
    visit(page, "#polynomial")
    page.keyboard.press("n")
    settle(page)
    assert page.url.endswith("#polynomial")


def test_the_offered_frame_embeds_a_lab_with_chosen_controls_hidden(page, fresh_page):
    visit(page, "#polynomial?n=50")
    page.get_by_role("button", name="Export", exact=True).click()
    page.get_by_text("Embed in a course page").click()
    for name in ("n", "target"):
        page.check(f'dialog [value="{name}"]')
    html = page.input_value("dialog details textarea")
    page.keyboard.press("Escape")

    fresh_page.goto(page.url.partition("site/")[0])
    fresh_page.set_content(html)
    fresh_page.frame_locator("iframe").locator("main > *").wait_for()
    frame, steps = fresh_page.frames[1], fresh_page.evaluate("history.length")
    settle(frame)
    shown = frame.locator(".control:visible")
    assert shown.evaluate_all("all => all.map(c => c.dataset.control)") == ["degree", "sigma"]
    assert frame.locator("nav:visible, .presets:visible, .prose:visible").count() == 0
    frame.fill("[name=degree]", "7")
    settle(frame)
    parity.assert_matches_url(frame)
    frame.get_by_role("button", name="Reset").click()
    settle(frame)
    assert frame.evaluate("location.hash") == "#polynomial?n=50&view=embed&hide=n,target"
    assert fresh_page.evaluate("history.length") == steps


def test_presets_stay_in_the_embed_view(page):
    visit(page, "#polynomial?view=embed")
    assert page.get_attribute(".presets a", "href") == "#polynomial?degree=1&view=embed"
    visit(page, "#polynomial")
    assert page.get_attribute(".presets a", "href") == "#polynomial?degree=1"


@pytest.mark.parametrize(
    ("query", "message"),
    [("view=huge", "view must be presenter or embed"), ("hide=n,colour", "no control “colour”")],
)
def test_a_bad_layout_is_named(page, query, message):
    visit(page, f"#polynomial?{query}", expected="error")
    assert message in page.inner_text("#problem")
