"""Recomputes the evidence that a text cites, and puts its numbers and figures on the page."""

import json
from functools import partial
from typing import Any

from biasvariance.course.evidence import Evidence
from biasvariance.page import studies
from biasvariance.page.display import Display


class LiveEvidence:
    """`root` names its runs and figures in `data-runs` and `data-figures`."""

    def __init__(self, root: Any) -> None:
        self._root, self._display = root, Display(root)
        runs, figures = json.loads(root.dataset.runs), json.loads(root.dataset.figures)
        self._evidence = Evidence(dict(runs), figures)
        self._finished = False

    async def gather(self) -> None:
        if not self._finished:
            for name, run in self._evidence.runs.items():
                show = partial(self._show, name)
                progress = partial(self._show_progress, run.lab.title)
                show(await studies.study(*run, show, progress, on_show=True))
            for number in list(self._root.querySelectorAll("data[data-name]")):
                number.outerHTML = self._evidence.number_html(number.dataset.name)
            self._say("Computed just now, on this device.")
            self._finished = True
        self.draw()

    def draw(self) -> None:
        if figures := self._evidence.figures:
            self._display.show_figures("figures", figures)

    def _show(self, name: str, study: object) -> None:
        self._evidence.record(name, study)
        self.draw()

    def _show_progress(self, title: str, done: float) -> None:
        self._say(f"Running “{title}”: {done:.0%}")

    def _say(self, words: str) -> None:
        if provenance := self._root.querySelector("[data-provenance]"):
            provenance.textContent = words
