"""What the pages for a reader's own table and own model share: a job, Stop, and its result."""

import re
from collections.abc import Callable, Coroutine
from typing import Any, ClassVar, Self

from pyodide.ffi import create_proxy
from pyscript import document

from biasvariance.drawing.report import Report
from biasvariance.drawing.spreadsheet import table_csv
from biasvariance.experiment.address import Address
from biasvariance.experiment.result import Result
from biasvariance.page.announcer import ANNOUNCER
from biasvariance.page.display import Display
from biasvariance.page.download import save
from biasvariance.page.view import MAIN, View
from biasvariance.page.worker import WORKER

FLAG = re.compile(r" \(--[a-z][a-z -]*\)")  # Messages name a setting, and then its flag.


class Workbench(View):
    """Nothing of it is in the URL, so one instance keeps its elements while other views show."""

    kept: ClassVar[dict[str, Any]] = {}

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.root = MAIN.firstElementChild
        self._display = Display(self.root)
        self._result: Result | None = None
        self._title = ""
        self._params: dict[str, object] = {}
        for event in ("dragover", "drop"):
            document.addEventListener(event, create_proxy(_stay_on_page))

    @classmethod
    def visit(cls, name: str) -> Self:
        view: Self = cls.kept.get(name) or cls.kept.setdefault(name, cls(name))
        if view.root != MAIN.firstElementChild:
            had_focus = MAIN.querySelector(":focus")
            MAIN.replaceChildren(view.root)
            if had_focus:
                view.root.querySelector("h1").focus(preventScroll=True)
        return view

    def slot(self, name: str) -> Any:
        return self.root.querySelector(f'[data-slot="{name}"]')

    def given(self, group: str) -> dict[str, object]:
        """A group's controls by name. An empty one is left out, and so takes its default."""
        controls = self.root.querySelectorAll(f'[data-group="{group}"] [name]')
        return {control.name: control.value for control in controls if control.value.strip()}

    def open(self, address: Address) -> None:
        if not (self._task and not self._task.done()):
            self.set_state("done")
            self.on_resize()

    def close(self) -> None:
        if self._task and not self._task.done():
            self._stopped("Stopped when you left this page.")

    def on_resize(self) -> None:
        if self._result:
            self._display.show_front(self._result)
            self._display.show_further_figures(self._result)

    def on_action(self, action: str, element: Any) -> None:
        if action == "run":
            self.run()
        elif action == "stop" and MAIN.dataset.state == "running":
            self._stopped("Stopped.")
            self.set_state("done")
            ANNOUNCER.say("Stopped.")
        elif action == "save-report":
            self.once_done(self._save_report)
        elif action == "save-csv":
            self.once_done(lambda: self._save_csv(element.value))

    def run(self) -> None:
        raise NotImplementedError

    def start(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        self.say("Starting…")
        self.slot("progress").removeAttribute("value")
        super().start(work)

    def fail(self, error: Exception) -> None:
        super().fail(error)
        self.forget_result()
        self.say("")

    def set_state(self, state: str, problem: str = "") -> None:
        """A message stays beside the controls, where it covers nothing."""
        super().set_state(state)
        shown = self.slot("problem")
        shown.textContent, shown.hidden = FLAG.sub("", problem), not problem
        if problem:
            shown.scrollIntoView(block="nearest")

    def say(self, text: str) -> None:
        self.slot("activity").textContent = text

    async def ask(self, doing: str, job: str, table: Any, /, **arguments: object) -> Any:
        """Run a job in the worker, and show how far it is."""
        self.say(f"{doing}…")

        def show_progress(done: float) -> None:
            if done < 1:
                self.slot("progress").value = done

        return await WORKER.run(job, table, show_progress, **arguments)

    async def show(self, result: Result, title: str, params: dict[str, object]) -> None:
        """`title` and `params` say, in a saved report, what the result is of."""
        self._result, self._title, self._params = result, title, params
        self.slot("result").hidden = False
        self._display.show_front(result)
        await self._display.show_rest(result)
        self.slot("downloads").replaceChildren()
        for name, table in result.tables.items():
            button = document.createElement("button")
            button.type, button.value, button.dataset.action = "button", name, "save-csv"
            button.textContent = table.title
            self.slot("downloads").append(button)
        self.say("")

    def forget_result(self) -> None:
        """A result that no longer answers to the controls must not stay beside them."""
        self._result = None
        self.slot("result").hidden = True
        for part in self.root.querySelectorAll("[data-part]"):
            part.replaceChildren()
        self._display = Display(self.root)

    def _stopped(self, text: str) -> None:
        self.cancel()
        self._waiting = None
        self.forget_result()
        self.say(text)

    def _save_report(self) -> None:
        if self._result:
            report = Report(self.name, self._params, self._result)
            save("report.html", report.to_html(self._title), "text/html")

    def _save_csv(self, name: str) -> None:
        if self._result and name in self._result.tables:
            save(f"{name}.csv", table_csv(self._result.tables[name]), "text/csv")


def _stay_on_page(event: Any) -> None:
    """The browser would leave to show a dropped file, and the table and code would be lost."""
    if "Files" in event.dataTransfer.types:
        event.preventDefault()
