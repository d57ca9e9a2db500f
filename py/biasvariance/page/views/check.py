"""Runs every lab on this device, against the default results that CPython wrote into the page."""

import math
import re

from pyscript import document

from biasvariance import labs
from biasvariance.drawing import markup
from biasvariance.drawing.numbers import rounded
from biasvariance.experiment.address import Address
from biasvariance.page import studies, turns
from biasvariance.page.view import MAIN, View

TOLERANCE = 1e-12
NUMBER = re.compile(r'<data data-name="([^"]+)" value="([^"]+)">')


class CheckView(View):
    def open(self, address: Address) -> None:
        self.start(self._check_all)

    async def _check_all(self) -> None:
        outcome = MAIN.querySelector(".outcome")
        outcome.textContent = "Checking…"
        gaps = {}
        for name in labs.texts():
            _, count, gap = MAIN.querySelector(f'[data-checks="{name}"]').cells
            count.textContent, gap.textContent = "", "running…"
            await turns.handled()
            built = document.querySelector(f'noscript[data-view="{name}"]').textContent
            expected, found = dict(NUMBER.findall(built)), await _numbers_here(name)
            gaps[name] = max(_gap(found.get(key), expected.get(key)) for key in found | expected)
            count.textContent, gap.textContent = len(expected), rounded(gaps[name])
        largest = max(gaps.values())
        failed = ", ".join(labs.load(name).title for name in gaps if gaps[name] > TOLERANCE)
        outcome.dataset.largest = repr(largest)
        outcome.textContent = f"The largest difference is {rounded(largest)}. " + (
            f"This device fails in: {failed}. Update the browser, or try another."
            if failed
            else "This device passes."
        )


async def _numbers_here(name: str) -> dict[str, str]:
    lab = labs.load(name)
    settings = lab.settings.parse({})
    result = lab.present(settings, await studies.study(lab, settings))
    html = [markup.quantities_html(result, headline=headline) for headline in (True, False)]
    for key, table in result.tables.items():
        await turns.handled()
        html += markup.rows_html(key, table)
    return dict(NUMBER.findall("".join(html)))


def _gap(found: str | None, expected: str | None) -> float:
    """A number that only one side has, or that is finite on only one, is infinitely far off."""
    if found == expected:
        return 0.0
    if found is None or expected is None or "null" in (found, expected):
        return math.inf
    return abs(float(found) - float(expected)) / max(1, abs(float(expected)))


VIEW = CheckView
