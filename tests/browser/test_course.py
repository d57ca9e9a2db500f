"""The start page, the claims and the lesson, as a reader uses them."""

import pytest

import parity
from biasvariance.course.evidence import CITATION
from biasvariance.course.questions import gathered, questions
from browsers import LAPTOP, settle, visit


def check_evidence(section, question):
    evidence = gathered(question.runs, question.figures)
    expected = {n: evidence.quantity(n).plain for n in CITATION.findall(question.explanation)}
    rendered = section.locator("data").evaluate_all(
        "all => all.map(data => [data.dataset.name, data.value, data.textContent])"
    )
    parity.assert_same_numbers(rendered, expected, question.title)
    assert section.locator("figcaption").all_inner_texts() == [f.title for f in evidence.figures]
    assert section.locator("svg.bv-figure:visible").count() == len(question.figures)
    assert "on this device" in section.locator(".provenance").inner_text()


@pytest.mark.parametrize(("view", "key"), [("claims", "claim"), ("lesson", "step")])
def test_evidence_is_recomputed_and_equals_cpythons(pages, view, key):
    page = pages["file"]
    for number, question in enumerate(questions(view), start=1):
        visit(page, f"#{view}?{key}={number}")
        section = page.locator(f'[data-question="{number}"]')
        assert section.locator(".verdict").is_hidden()
        # Spoil the numbers from the build, so that only live ones can pass.
        section.locator("data").evaluate_all("all => all.forEach(data => { data.value = -1 })")
        section.get_by_label(question.answer, exact=True).check()
        section.locator("summary").click()
        settle(page)
        assert section.locator(".marking").inner_text().startswith("You guessed right.")
        check_evidence(section, question)


def test_a_step_by_keyboard_survives_a_visit_to_its_lab(page):
    visit(page, "#lesson?step=2")
    assert page.locator("[data-question]:visible").count() == 1
    for key in ("Tab", "ArrowDown", "Tab", "Enter"):
        page.keyboard.press(key)
    settle(page)
    page.locator(".to-lab a:visible").press("Enter")
    page.wait_for_selector('main[data-view="polynomial"][data-state="done"]')
    assert page.input_value("[name=degree]") == "1"
    page.go_back()
    page.wait_for_selector('main[data-view="lesson"][data-state="done"]')
    section = page.locator("[data-question]:visible")
    assert section.locator(".marking").inner_text().startswith("Not what you guessed.")
    check_evidence(section, questions("lesson")[1])
    page.get_by_role("link", name="Next:").press("Enter")
    page.wait_for_selector('[data-question="3"] h2:focus')
    assert page.url.endswith("#lesson?step=3")


@pytest.mark.parametrize(
    ("query", "message"),
    [("step=99", "step must be a whole number from 1 to 13"), ("<b>=1", "only setting")],
)
def test_a_bad_step_is_named(page, query, message):
    visit(page, f"#lesson?{query}", "error")
    assert message in page.inner_text("#problem")
    assert page.locator("[data-question]:visible").count() == 1


def test_the_bare_address_opens_a_start_page_that_fits_one_screen(fresh_page, addresses):
    fresh_page.goto(addresses["site"])
    settle(fresh_page)
    box = fresh_page.locator("#start").bounding_box()
    assert box["y"] + box["height"] <= LAPTOP["height"]
    assert fresh_page.locator("#start svg.bv-figure:visible").count() == 2
    fresh_page.locator('[data-action="figure"]').last.click()
    assert "Error against degree" in fresh_page.inner_text("dialog[open]")
    fresh_page.keyboard.press("Escape")
    fresh_page.get_by_role("link", name="Open the first lab").click()
    fresh_page.wait_for_selector('main[data-view="polynomial"][data-state="done"]')


def test_the_evidence_can_be_read_without_javascript(browser, addresses):
    page = browser.new_page(java_script_enabled=False)
    page.goto(addresses["site"])
    page.locator('#claims [data-question="10"] summary').click()
    assert "Its training error is 0," in page.locator('#claims [data-question="10"]').inner_text()
    assert page.locator("#lesson [data-question]:visible").count() == len(questions("lesson"))
    page.context.close()
