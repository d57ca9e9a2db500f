"""Runs of labs that a text calls as evidence, and the numbers and figures that it takes from them.

A text cites `{run.bias2}`, a table's cell as `{run.curve.3.bias2}`, and a rate turned into a count
as `{run.train_error×n}`, where `n` is one of that run's settings.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from biasvariance import labs
from biasvariance.drawing.markup import data_html
from biasvariance.experiment.address import Address
from biasvariance.experiment.figure import Figure
from biasvariance.experiment.lab import Lab
from biasvariance.experiment.result import Quantity, Result
from biasvariance.experiment.settings import Settings

CITATION = re.compile(r"\{(\w+\.[\w.×]+)\}")
FIGURE = re.compile(r"(\w+)\.(\d+)(.*)")


class Run(NamedTuple):
    lab: Lab[Any, Any]
    settings: Settings


class Evidence:
    """`addresses` names each run. Each of `figures` is a run's name, a figure's place in that
    run, and any words to add to its title: `few.0, with 30 points`."""

    def __init__(self, addresses: Mapping[str, str], figures: Sequence[str]) -> None:
        self.runs: dict[str, Run] = {}
        for name, address in addresses.items():
            view, query, _ = Address.parse(address)
            lab = labs.load(view)
            self.runs[name] = Run(lab, lab.settings.parse(query))
        self._figures = [FIGURE.findall(figure)[0] for figure in figures]
        self._results: dict[str, Result] = {}

    def record(self, name: str, study: object) -> None:
        """Take a run's study, finished or not."""
        lab, settings = self.runs[name]
        self._results[name] = lab.present(settings, study)

    @property
    def figures(self) -> list[Figure]:
        """Those of the runs recorded so far."""
        chosen = [
            (self._results[run].figures[int(place)], words)
            for run, place, words in self._figures
            if run in self._results
        ]
        return [figure._replace(title=figure.title + words) for figure, words in chosen]

    def quantity(self, citation: str) -> Quantity:
        path, _, factor = citation.partition("×")
        run, name, *cell = path.split(".")
        result = self._results[run]
        if cell:
            found = result.tables[name].quantities(int(cell[0]))[cell[1]]
        else:
            found = result.quantities[name]
        if factor:
            return Quantity(found.label, found.plain * self.runs[run].settings.values[factor])
        return found

    def number_html(self, citation: str) -> str:
        quantity = self.quantity(citation)
        return data_html(citation, quantity.plain, quantity.percent)

    def cite(self, html: str) -> str:
        return CITATION.sub(lambda match: self.number_html(match[1]), html)
