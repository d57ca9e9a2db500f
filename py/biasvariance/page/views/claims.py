"""The claims, all on one page. `#claims?claim=4` goes to the fourth."""

from biasvariance.page.questions import QuestionsView


class ClaimsView(QuestionsView):
    key = "claim"

    def go_to(self, number: int | None) -> None:
        if number:
            self.sections[number].querySelector("h2").focus()
            self.sections[number].scrollIntoView()


VIEW = ClaimsView
