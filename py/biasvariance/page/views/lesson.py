"""The guided lesson, one step at a time: `#lesson?step=4`. Until Python runs, every step shows."""

from pyscript import window

from biasvariance.page.questions import QuestionsView
from biasvariance.page.view import MAIN


class LessonView(QuestionsView):
    key = "step"

    def go_to(self, number: int | None) -> None:
        links = MAIN.querySelectorAll(".lesson-head nav a")
        for (step, section), link in zip(self.sections.items(), links, strict=True):
            section.hidden = step != (number or 1)
            link.setAttribute("aria-current", "false" if section.hidden else "step")
        if number:
            self.sections[number].querySelector("h2").focus()
            window.scrollTo(0, 0)


VIEW = LessonView
