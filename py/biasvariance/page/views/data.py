"""The reader's own table: read it, show what was read, and diagnose it."""

import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from pyodide.ffi import create_proxy, to_js
from pyscript import document, window

from biasvariance.errors import InputError
from biasvariance.experiment.address import Address
from biasvariance.page.columns import ROLES, Columns
from biasvariance.page.workbench import FLAG, Workbench
from biasvariance.page.worker import part

PASTED = "pasted text"


class DataView(Workbench):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.table: Any = None  # The file's bytes, which stay outside Python's heap.
        self.file_name = ""
        self._load: Callable[[], Awaitable[Any]] | None = None
        self._preset: Mapping[str, str] = {}
        self._read_with: Mapping[str, object] | None = None
        self._columns = Columns(self.slot("columns"))
        document.addEventListener("drop", create_proxy(self._on_drop))
        document.addEventListener("paste", create_proxy(self._on_paste))

    def open(self, address: Address) -> None:
        super().open(address)
        self._take_picked()  # One may have been picked before Python was there to notice.

    def request(self) -> dict[str, Any]:
        """The arguments of a diagnosis, as the controls now stand."""
        options = self.given("diagnosis")
        if features := self._columns.features(options):
            options["features"] = features
        return {"name": self.file_name, "reading": self.given("reading"), "options": options}

    def on_input(self, element: Any, *, committed: bool) -> None:
        if not committed:
            return
        if element.type == "file":
            self._take_picked()
        elif element.type == "checkbox":
            self._columns.toggle(element)
            self.run()
        elif element.closest("[data-group]"):
            self._keep_consistent(element)
            self.run()

    def on_action(self, action: str, element: Any) -> None:
        if action == "sample":
            name = element.value
            self._take(name, lambda: part(name), json.loads(element.dataset.options))
        elif action == "read-text":
            self._take_text(self.slot("text").value)
        elif action == "auto-features":
            self._columns.reset()
            self.run()
        else:
            super().on_action(action, element)

    def run(self) -> None:
        if self._load:
            self.start(self._diagnose)

    def _control(self, name: str) -> Any:
        return self.root.querySelector(f'[data-group] [name="{name}"]')

    def _keep_consistent(self, changed: Any) -> None:
        """One model's settings mean nothing to another, and rows are held out in one way."""
        rivals = {"model": ("grid", "current"), "groups": ("time",), "time": ("groups",)}
        for name in rivals.get(changed.name, ()) if changed.value else ():
            self._control(name).value = ""

    def _on_drop(self, event: Any) -> None:
        if self.root.isConnected and event.dataTransfer.files.length:
            self._take_file(event.dataTransfer.files.item(0))

    def _on_paste(self, event: Any) -> None:
        typing = document.activeElement.matches("textarea, [type=text], [type=number]")
        if typing or not self.root.isConnected:
            return
        # A spreadsheet offers a picture of the copied cells too, so text comes first.
        text, files = event.clipboardData.getData("text/plain"), event.clipboardData.files
        if len(text.strip().splitlines()) > 1:
            self._take_text(text)
        elif files.length:
            self._take_file(files.item(0))

    def _take_picked(self) -> None:
        picker = self.slot("picker")
        if picker.files.length:
            self._take_file(picker.files.item(0))
            picker.value = ""  # So that the same file can be picked again once it is edited.

    def _take_text(self, text: str) -> None:
        if text.strip():
            self._take_file(window.File.new(to_js([text]), PASTED))
        else:
            self.slot("text").focus()

    def _take_file(self, file: Any) -> None:
        async def load() -> Any:
            try:
                # One byte past the limit is enough for the reader to refuse it.
                start = file.slice(0, int(self.root.dataset.mostBytes) + 1)
                return window.Uint8Array.new(await start.arrayBuffer())
            except Exception:
                raise InputError(f"“{file.name}” cannot be opened as a file.") from None

        self._take(file.name, load, {})

    def _take(
        self, name: str, load: Callable[[], Awaitable[Any]], preset: Mapping[str, str]
    ) -> None:
        # A file that is opened again, perhaps corrected, keeps its settings.
        if name != self.file_name or name == PASTED or preset:
            self._reset_controls()
        self.file_name, self._load, self._preset = name, load, preset
        self.table = self._read_with = None
        self.forget_result()
        self.slot("preview").hidden = self.slot("settings").hidden = True
        self.slot("name").textContent, self.slot("work").hidden = name, False
        self.run()

    def _reset_controls(self) -> None:
        self._columns.reset()
        _offer(self._control("sheet"), [])
        for control in self.root.querySelectorAll("[data-group] [name]"):
            if control.type == "select-one":
                default = control.querySelector("[selected]")
                control.value = default.value if default else ""
            else:
                control.value = control.defaultValue

    async def _diagnose(self) -> None:
        if self.table is None and self._load:
            self.table = await self._load()
        if self._read_with != self.given("reading"):
            await self._read()
        self._columns.mark(self.given("diagnosis"))
        self.slot("usage").textContent = ""
        request = self.request()
        if "target" not in request["options"]:
            self.forget_result()
            self.say("Choose the target: the column to predict.")
            return
        choices = await self.ask("Choosing rows and columns", "choose", self.table, **request)
        self._columns.mark(request["options"], choices)
        self.slot("usage").textContent = choices["summary"]
        result = await self.ask("Fitting models", "diagnose", self.table, **request)
        params = request["reading"] | request["options"]
        await self.show(result, f"Diagnosis of {self.file_name}", params)

    async def _read(self) -> None:
        reading, name = self.given("reading"), self.file_name
        self._read_with = None
        try:
            preview = await self.ask("Reading", "describe", self.table, name=name, reading=reading)
        except InputError as error:
            if sheets := getattr(error, "sheets", ()):
                _offer(self._control("sheet"), sheets)
            self.slot("preview").hidden = self.slot("settings").hidden = True
            self.slot("reading").open = True
            raise
        self._read_with, names = reading, preview["names"]
        self.slot("size").textContent = f"{preview['rows']:,} rows and {len(names):,} columns."
        self.slot("notes").replaceChildren(*map(_item, preview["notes"]))
        self._columns.show(preview)
        _offer(self._control("sheet"), preview["sheets"])
        for role in ROLES:
            _offer(self._control(role), names)
        for key, value in self._preset.items():
            self._control(key).value = value
        self._preset = {}
        self.slot("preview").hidden = self.slot("settings").hidden = False
        if len(preview["sheets"]) > 1 or any(map(FLAG.search, preview["notes"])):
            self.slot("reading").open = True


def _item(text: str) -> Any:
    item = document.createElement("li")
    item.textContent = FLAG.sub("", text)
    return item


def _offer(select: Any, names: Sequence[str]) -> None:
    """Fill a list after its first, empty option, and keep the choice if it is still there."""
    chosen, select.length = select.value, 1
    for name in names:
        select.add(window.Option.new(name, name, False, name == chosen))


VIEW = DataView.visit
