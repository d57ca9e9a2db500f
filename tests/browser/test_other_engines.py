"""Parity in Firefox and WebKit, from the site and from the file."""

import itertools

import pytest

import cases
import engines
import own_pages
import parity
from biasvariance import labs
from biasvariance.experiment.address import Address
from browsers import settle, visit

pytestmark = pytest.mark.other_engines

WAYS = ("site", "file")
MOVE_FIRST_SLIDER = """() => {
    const slider = document.querySelector('.control [type="range"]');
    slider.value = slider.min;
    slider.dispatchEvent(new Event("change", { bubbles: true }));
}"""


@pytest.fixture(scope="module", params=itertools.product(("firefox", "webkit"), WAYS), ids="-".join)
def opened(request, addresses, tmp_path_factory):
    engine, way = request.param
    with getattr(engines, engine)(tmp_path_factory.mktemp(engine)) as page:
        page.goto(addresses[way])
        settle(page)
        yield page, way


@pytest.mark.parametrize("lab", labs.load_all(), ids=lambda lab: lab.id)
def test_parity(opened, lab):
    """Both ways run the same code, so they share out the presets, and use few sets for them."""
    page, way = opened
    turn, few = WAYS.index(way), cases.quick(lab).changed
    presets = [lab.settings.parse(dict(preset.params) | few) for preset in lab.presets]
    for settings in (lab.settings.parse({}), cases.random_settings(lab, turn), *presets[turn::2]):
        visit(page, str(Address(lab.id, settings.changed)))
        parity.assert_matches_url(page)
    page.evaluate(MOVE_FIRST_SLIDER)
    settle(page)
    parity.assert_matches_url(page)


def test_a_figure_becomes_a_picture(opened):
    page, _ = opened
    visit(page, "#polynomial")
    signature = page.evaluate("""() => new Promise(resolve => {
        document.querySelector("figure button").click();
        const { click } = HTMLAnchorElement.prototype;
        HTMLAnchorElement.prototype.click = async function () {
            HTMLAnchorElement.prototype.click = click;
            const file = await (await fetch(this.href)).blob();
            resolve([await file.slice(1, 4).text(), file.size > 50000]);
        };
        document.querySelector('dialog [aria-label^="PNG"]').click();
    })""")
    assert signature == ["PNG", True]


def test_the_worker_reads_diagnoses_and_stops(opened):
    page, _ = opened
    options = {"model": "tree", "compare": "baseline", "target": "y"}
    own_pages.drop(page, "book.xlsx", own_pages.workbook())
    own_pages.write(page, own_pages.ENDLESS)
    page.evaluate("new Promise(resolve => setTimeout(resolve, 500))")
    own_pages.press(page, "stop")
    visit(page, "#data")
    own_pages.choose(page, sheet="later", **options)
    own_pages.assert_matches_cpython(page, own_pages.table(), options=options)
