"""Every number on the page equals CPython's: in every lab, on the site and from the file."""

import random

import pytest

import cases
import parity
from biasvariance import labs
from biasvariance.experiment.address import Address
from browsers import settle, visit

pytestmark = pytest.mark.parametrize("lab", labs.load_all(), ids=lambda lab: lab.id)


def check(pages, lab, intended=None):
    """Compare each page with CPython at the settings in its own URL."""
    expected = {}
    for way, page in pages.items():
        settle(page)
        fragment = page.evaluate("location.hash")
        if intended:
            assert lab.settings.parse(Address.parse(fragment).query).values == intended.values
        if fragment not in expected:
            expected[fragment] = parity.on_cpython(fragment)
        rendered = page.evaluate(parity.READ_NUMBERS)
        parity.assert_same_numbers(rendered, expected[fragment], f"{way} {fragment}")


def start_from(pages, lab, settings):
    for page in pages.values():
        visit(page, str(Address(lab.id, settings.changed)), wait=False)
    for page in pages.values():
        settle(page)
        page.evaluate('document.querySelector(".controls details").open = true')


def move_to_end(page, parameter, value):
    control = page.locator(f'[data-control="{parameter.name}"]')
    if isinstance(value, str):
        control.locator("select").select_option(value)
    elif (slider := control.locator('[type="range"]')).count():
        slider.press("Home" if value == parameter.low else "End")
    else:
        control.locator("input").fill(str(value))
        control.locator("input").press("Enter")


def test_defaults_and_presets(pages, lab):
    start_from(pages, lab, lab.settings.parse({}))
    check(pages, lab, lab.settings.parse({}))
    for preset in lab.presets:
        intended = lab.settings.parse(preset.params)
        for page in pages.values():
            link = page.locator(".presets").get_by_role("link", name=preset.name, exact=True)
            visit(page, link.get_attribute("href"), wait=False)
        check(pages, lab, intended)


def test_each_control_at_its_extremes(pages, lab):
    for start, name, value in cases.extremes(lab):
        start_from(pages, lab, start)
        for page in pages.values():
            move_to_end(page, lab.settings.parameters[name], value)
        check(pages, lab, start.moved(name, value))


@pytest.mark.parametrize("seed", range(3))
def test_random_settings_and_a_drag(pages, lab, seed):
    settings = cases.random_settings(lab, seed)
    start_from(pages, lab, settings)
    check(pages, lab, settings)
    chance = random.Random(seed)
    which, share = chance.random(), chance.uniform(0.1, 0.5)
    for page in pages.values():
        sliders = page.locator('.controls > .control [type="range"]:visible')
        slider = sliders.nth(int(which * sliders.count()))
        slider.scroll_into_view_if_needed()
        box = slider.bounding_box()
        height = box["y"] + box["height"] / 2
        page.mouse.move(box["x"] + 0.05 * box["width"], height)
        page.mouse.down()
        page.mouse.move(box["x"] + share * box["width"], height, steps=3)
        page.mouse.up()
    check(pages, lab)
