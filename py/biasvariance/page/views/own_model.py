"""The editor for a reader's own model. Its code comes from the keyboard or an example only."""

from typing import Any

from pyodide.ffi import create_proxy
from pyscript import document, window

from biasvariance.errors import InputError
from biasvariance.experiment.address import Address
from biasvariance.page.workbench import Workbench

BUILT_IN_ONLY = ("model", "grid", "current")
INDENT = "    "


class OwnModelView(Workbench):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._editor = self.slot("code")
        self._drafts: dict[int, str] = {}
        self._example = 0
        self._editor.addEventListener("keydown", create_proxy(self._on_key))
        self._number_lines()

    def open(self, address: Address) -> None:
        super().open(address)
        data = self.kept.get("data")
        target = data and data.given("diagnosis").get("target")
        text = f"Predicts “{target}” in {data.file_name}." if data and target else "No table yet."
        self.slot("table").textContent = text
        self._show_choices()

    def on_input(self, element: Any, *, committed: bool) -> None:
        if element == self._editor:
            self._number_lines()
        elif committed:
            self._show_choices()

    def run(self) -> None:
        self._number_lines()
        self._show_printed("")
        self.start(self._measure)

    def fail(self, error: Exception) -> None:
        super().fail(error)
        self._show_printed(getattr(error, "printed", ""))
        self._number_lines(faulty=getattr(error, "line", 0))

    async def _measure(self) -> None:
        code = self._editor.value
        if self.slot("on").value == "population":
            subject, params = "a known population", self.given("study")
            answer = await self.ask("Fitting", "decompose_own", None, code=code, options=params)
        else:
            data = self.kept.get("data")
            if not data or data.table is None or "target" not in data.given("diagnosis"):
                raise InputError("Open a table and choose its target under “Diagnose your table”.")
            request = data.request()
            for name in BUILT_IN_ONLY:
                request["options"].pop(name, None)
            subject, params = data.file_name, request["reading"] | request["options"]
            answer = await self.ask("Fitting", "diagnose_own", data.table, code=code, **request)
        result, printed = answer
        self._show_printed(printed)
        await self.show(result, f"Your model on {subject}", params | {"code": code})

    def _show_choices(self) -> None:
        on_table = self.slot("on").value == "table"
        self.slot("population").hidden, self.slot("on-table").hidden = on_table, not on_table
        examples = self.slot("example")
        if examples.selectedIndex != self._example:
            # Each example keeps the reader's edits, so looking at another loses nothing.
            self._drafts[self._example], self._example = self._editor.value, examples.selectedIndex
            self._editor.value = self._drafts.get(self._example, examples.value)
            self._number_lines()

    def _show_printed(self, text: str) -> None:
        self.slot("printed").textContent, self.slot("printed").hidden = text, not text

    def _number_lines(self, faulty: int = 0) -> None:
        count = self._editor.rows = max(self._editor.value.count("\n") + 1, 12)
        self.slot("lines").innerHTML = "\n".join(
            f"<mark>{line}</mark>" if line == faulty else str(line) for line in range(1, count + 1)
        )

    def _on_key(self, event: Any) -> None:
        """Enter keeps the indentation. Tab is left alone, so that it leaves the editor."""
        if event.key != "Enter" or event.isComposing:
            return
        event.preventDefault()
        if event.ctrlKey or event.metaKey:
            self.run()
            return
        # The browser counts the caret's place in UTF-16 units, so it must do the cutting.
        caret = self._editor.selectionStart
        line = window.String.prototype.slice.call(self._editor.value, 0, caret).rpartition("\n")[2]
        indent = line[: len(line) - len(line.lstrip())] + INDENT * line.rstrip().endswith(":")
        document.execCommand("insertText", False, "\n" + indent)  # Only this can be undone.


VIEW = OwnModelView.visit
