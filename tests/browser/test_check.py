"""The "check this device" page."""

import re

from biasvariance import labs
from browsers import visit

SOURCE = 'noscript[data-view="polynomial"]'


def test_this_device_passes_and_a_wrong_number_would_not(page):
    visit(page, "#check")
    assert "This device passes" in page.inner_text(".outcome")
    assert float(page.get_attribute(".outcome", "data-largest")) <= 1e-12
    counts = page.locator("[data-checks] td:first-of-type").all_inner_texts()
    assert len(counts) == len(labs.texts())
    assert min(map(int, counts)) > 0

    built = page.text_content(SOURCE)
    number = re.search(r'data-name="curve.2.variance" value="([^"]+)"', built)
    wrong = built.replace(number[0], number[0].replace(number[1], repr(float(number[1]) + 3e-12)))
    rewrite = "(source, text) => { source.textContent = text; }"
    page.locator(SOURCE).evaluate(rewrite, wrong)
    try:
        visit(page, "#check?again")
    finally:
        page.locator(SOURCE).evaluate(rewrite, built)
    assert "is 3.00e-12. This device fails in: Bias and variance." in page.inner_text(".outcome")
