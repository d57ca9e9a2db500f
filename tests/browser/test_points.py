"""Editing the shown training points, by mouse, touch and keyboard."""

import numpy as np
import pytest

import parity
from biasvariance import labs
from biasvariance.experiment.address import Address
from biasvariance.experiment.edits import MOST_EDITS, EditList
from browsers import PHONE, settle, visit

PLOT = ".stage figure:first-child .plot"
both_labs = pytest.mark.parametrize("lab", ["polynomial", "knn"])


class Plot:
    """A lab's first figure, which finds pixels from the SVG's own transform."""

    def __init__(self, page, lab, **more):
        self.page, params = page, {"n": 12, "sets": 3, "seed": 1, **more}
        visit(page, "#licences")
        visit(page, str(Address(lab, params)))
        self.figure = labs.run(lab, **params).result.figures[0]
        self.low = np.array([self.figure.x.low, self.figure.y.low])
        self.span = np.array([self.figure.x.high, self.figure.y.high]) - self.low
        self.points = np.column_stack([self.figure.handles.x, self.figure.handles.y])
        self.leftmost, self.second = self.points[:, 0].argsort()[:2]
        self.empty = self.low + self.span * [0.1, 0.9]

    def pixel(self, place):
        return self.page.locator(f"{PLOT} > svg").evaluate(
            """(svg, [across, up]) => {
                const [left, top, width, height] = svg.dataset.frame.split(" ").map(Number);
                const point = new DOMPoint(left + across * width, top + (1 - up) * height);
                const { x, y } = point.matrixTransform(svg.getScreenCTM());
                return [x, y];
            }""",
            ((place - self.low) / self.span).tolist(),
        )

    def tool(self, name):
        self.page.locator(".point-tools").get_by_role("button", name=name).first.click()

    def expect(self, *wanted):
        """The URL holds these edits, and the page shows CPython's numbers for them."""
        settle(self.page)
        fragment = self.page.evaluate("location.hash")
        edits = EditList.read(Address.parse(fragment).query.get("edits", ""))
        assert [edit.point for edit in edits] == [str(point) for point, _ in wanted]
        for edit, (_, place) in zip(edits, wanted, strict=True):
            if place is None:
                assert edit.place is None
            else:
                assert np.all(np.abs(edit.place - place) < 0.009 * self.span)
        numbers = self.page.evaluate(parity.READ_NUMBERS)
        parity.assert_same_numbers(numbers, parity.on_cpython(fragment))


@both_labs
def test_a_mouse_drags_a_point_and_back_undoes_the_whole_drag(pages, lab):
    for page in pages.values():
        plot = Plot(page, lab)
        page.mouse.move(*plot.pixel(plot.points[plot.leftmost]))
        page.mouse.down()
        page.mouse.move(*plot.pixel(plot.empty), steps=3)
        plot.expect((plot.leftmost + 1, plot.empty))
        page.mouse.move(*plot.pixel(plot.low + plot.span * [1.3, 0.5]), steps=3)
        page.mouse.up()
        page.mouse.move(*plot.pixel(plot.empty))
        plot.expect((plot.leftmost + 1, plot.low + plot.span * [1, 0.5]))
        page.go_back()
        page.wait_for_selector('[data-restore][aria-disabled="true"]')
        plot.expect()


@both_labs
def test_clicks_alone_move_add_remove_and_restore(page, lab):
    plot = Plot(page, lab)
    middle, new = plot.low + plot.span * [0.5, 0.95], plot.low + plot.span * [0.9, 0.05]
    for place in (middle, plot.points[plot.leftmost], plot.empty, middle):
        page.mouse.click(*plot.pixel(place))
    plot.expect(moved := (plot.leftmost + 1, plot.empty))
    plot.tool("Add B" if lab == "knn" else "Add")
    for place in (middle, new):
        page.mouse.click(*plot.pixel(place))
    plot.tool("Remove")
    for place in (middle, plot.points[plot.second]):
        page.mouse.click(*plot.pixel(place))
    plot.expect(moved, ("b" if lab == "knn" else "a", new), (plot.second + 1, None))
    plot.tool("Restore")
    plot.expect()


@both_labs
def test_the_keyboard_does_it_all_and_keeps_the_focus(page, lab):
    plot = Plot(page, lab)
    page.locator("h1").focus()
    page.keyboard.press("Tab")
    assert page.locator("[data-keys]").is_visible()
    for key in ("Space", "Space", "Shift+Space", "Shift+ArrowUp", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    place = plot.points[plot.second] + plot.span * [0.02, 0.1]
    plot.expect((plot.second + 1, place))
    ring = page.locator(PLOT).evaluate(
        """plot => {
            const { left, top } = getComputedStyle(plot, "::after");
            const box = plot.getBoundingClientRect();
            return [box.left + parseFloat(left), box.top + parseFloat(top)];
        }"""
    )
    assert ring == pytest.approx(plot.pixel(place), abs=1.5)
    for key in ("Delete", "Escape", "a", "Shift+ArrowDown"):
        page.keyboard.press(key)
    plot.expect((plot.second + 1, None), ("a", plot.low + plot.span * [0.52, 0.42]))
    assert page.locator(f"{PLOT}:focus").count()
    assert page.evaluate("scrollY") == 0
    page.keyboard.press("Tab")
    assert not page.locator(f"{PLOT}:focus").count()


def test_the_hint_for_keys_does_not_swallow_a_click(page):
    Plot(page, "polynomial")
    page.locator("h1").focus()
    page.keyboard.press("Tab")
    page.click('.controls [data-action="resample"]', delay=50)
    settle(page)
    assert "seed=2" in page.url


def test_a_finger_on_a_point_drags_it_and_elsewhere_scrolls(browser, addresses):
    context = browser.new_context(viewport=PHONE, has_touch=True, is_mobile=True)
    page = context.new_page()
    page.goto(addresses["file"])
    settle(page)
    touch = context.new_cdp_session(page)

    def swipe(start, end):
        for step, (x, y) in enumerate(np.linspace(start, end, 6).tolist()):
            kind, points = "touchMove" if step else "touchStart", [{"x": x, "y": y}]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    for lab in ("polynomial", "knn"):
        plot = Plot(page, lab)
        swipe(plot.pixel(plot.points[plot.leftmost]), plot.pixel(plot.empty))
        plot.expect((plot.leftmost + 1, plot.empty))
        assert page.evaluate("scrollY") == 0
        corner = plot.low + plot.span * [0.03, 0.05]
        page.touchscreen.tap(*plot.pixel(plot.empty))
        page.touchscreen.tap(*plot.pixel(corner))
        plot.expect(moved := (plot.leftmost + 1, corner))
    x, y = plot.pixel(plot.empty)
    swipe((x, y), (x, y - 100))
    page.wait_for_function("() => scrollY > 30")
    plot.expect(moved)
    context.close()


def test_one_edit_too_many_is_refused_and_the_rest_are_kept(page):
    plot = Plot(page, "polynomial", edits=",".join(["a:0.5:0"] * MOST_EDITS))
    before = page.url
    page.mouse.move(*plot.pixel(plot.points[plot.leftmost]))
    page.mouse.down()
    page.mouse.move(*plot.pixel(plot.empty), steps=2)
    page.mouse.up()
    settle(page, "error")
    assert "Up to 100 points" in page.inner_text("#problem")
    assert page.url == before
    plot.tool("Restore")
    plot.expect()


def test_an_embed_can_hide_the_editing(page):
    visit(page, "#polynomial?sets=3&view=embed&hide=edits")
    assert not page.locator(".point-tools").is_visible()
    assert page.get_attribute(PLOT, "tabindex") is None
    visit(page, "#polynomial?sets=3")
    assert page.get_attribute(PLOT, "tabindex") == "0"
