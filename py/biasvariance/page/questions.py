"""A page of questions: it marks the reader's guesses, and runs the evidence that they open."""

from typing import Any

from biasvariance.errors import InputError
from biasvariance.experiment.address import Address
from biasvariance.experiment.parameters import Whole
from biasvariance.page.announcer import ANNOUNCER
from biasvariance.page.evidence import LiveEvidence
from biasvariance.page.view import MAIN, View

# By view and question, so that a visit to a lab and back loses nothing.
_guesses: dict[tuple[str, int], str] = {}
_opened: set[tuple[str, int]] = set()


class QuestionsView(View):
    """Questions are numbered from 1. The URL names one under `key`."""

    key: str

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.sections = dict(enumerate(MAIN.querySelectorAll("[data-question]"), start=1))
        self._evidence: dict[int, LiveEvidence] = {}
        for number, section in self.sections.items():
            for option in section.querySelectorAll("input"):
                option.checked |= option.value == _guesses.get((name, number))
            section.querySelector("details").open |= (name, number) in _opened

    def go_to(self, number: int | None) -> None:
        """Bring forward the question that the URL names, if it names one."""
        raise NotImplementedError

    def open(self, address: Address) -> None:
        wanted = Whole(1, 1, len(self.sections), "", "")
        wanted.name = self.key
        if set(address.query) - {self.key}:
            self.go_to(None)
            raise InputError(f"The only setting of this page is {self.key}.")
        self.go_to(wanted.parse(address.query[self.key]) if address.query else None)
        self.start(self._gather)

    def on_input(self, element: Any, *, committed: bool) -> None:
        self._mark(int(element.closest("[data-question]").dataset.question))

    def on_action(self, action: str, element: Any) -> None:
        # The work starts after this click has opened or closed the details.
        self.start(self._gather)
        if not element.parentElement.open:
            number = int(element.closest("[data-question]").dataset.question)
            self._mark(number)
            ANNOUNCER.say(self.sections[number].querySelector(".marking").textContent)

    def on_resize(self) -> None:
        for number in self._showing() & self._evidence.keys():
            self._evidence[number].draw()

    def _showing(self) -> set[int]:
        return {
            number
            for number, section in self.sections.items()
            if not section.hidden and section.querySelector("details").open
        }

    def _mark(self, number: int) -> None:
        section = self.sections[number]
        if chosen := section.querySelector("input:checked"):
            _guesses[self.name, number] = chosen.value
            right = chosen.value == section.querySelector("details").dataset.answer
            marking = section.querySelector("[data-marking]")
            marking.textContent = "You guessed right." if right else "Not what you guessed."
            marking.dataset.marking = "right" if right else "wrong"

    async def _gather(self) -> None:
        for number, section in self.sections.items():
            self._mark(number)
            is_open = section.querySelector("details").open
            (_opened.add if is_open else _opened.discard)((self.name, number))
        for number in sorted(self._showing()):
            if number not in self._evidence:
                root = self.sections[number].querySelector("details")
                self._evidence[number] = LiveEvidence(root)
            await self._evidence[number].gather()
