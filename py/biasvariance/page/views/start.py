"""The start page, whose figures are recomputed once Python is running."""

from biasvariance.experiment.address import Address
from biasvariance.page.evidence import LiveEvidence
from biasvariance.page.view import MAIN, View


class StartView(View):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._evidence = LiveEvidence(MAIN.querySelector("[data-runs]"))

    def open(self, address: Address) -> None:
        self.start(self._evidence.gather)

    def on_resize(self) -> None:
        self._evidence.draw()


VIEW = StartView
