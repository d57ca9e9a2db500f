"""Puts a result on the page, touching only what has changed."""

import asyncio
from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

import numpy as np
from pyscript import document, window

from biasvariance.drawing import markup
from biasvariance.drawing.svg import figure_svg
from biasvariance.experiment.figure import Figure
from biasvariance.experiment.result import Result, Table
from biasvariance.page import turns

if TYPE_CHECKING:
    from biasvariance.drawing.comparison import Pin

STAGE_FIGURES = 2
ROWS_AT_ONCE = 40
LULL = 0.1  # Seconds that a drag must rest before what is out of sight catches up.
SLIVER = 100  # Pixels. This much of a figure shows little but its title.
PRINTED_SIZE = (380, 290)  # Two to a row on paper, with legible type.

_ROOT_STYLE = window.getComputedStyle(document.documentElement)
_displays: WeakSet["Display"] = WeakSet()


def figure_at(element: Any) -> Figure | None:
    """The figure that is drawn around `element`."""
    frame = element.closest("figure")
    for display in _displays:
        for holder, figures in display.showing.values():
            if holder == frame.parentElement:
                return figures[list(holder.children).index(frame)]
    return None


class Display:
    """Fills the `data-part` elements under `root`."""

    printing = False

    def __init__(self, root: Any) -> None:
        self._parts = {part.dataset.part: part for part in root.querySelectorAll("[data-part]")}
        self._tables: dict[str, Table] = {}
        self._drawn: dict[tuple[str, int], str] = {}
        self.showing: dict[str, tuple[Any, Sequence[Figure]]] = {}
        self.pin: Pin | None = None
        _displays.add(self)

    def show_front(self, result: Result) -> None:
        """What stands beside the controls, and so must keep up with a slider."""
        self.show_figures("stage", result.figures[:STAGE_FIGURES])
        self._parts["caption"].innerHTML = markup.caption_html(result)
        self._parts["headline"].innerHTML = markup.quantities_html(
            result, headline=True, pinned=self.pin.result if self.pin else None
        )

    def show_further_figures(self, result: Result) -> None:
        self.show_figures("figures", result.figures[STAGE_FIGURES:])

    async def show_rest(self, result: Result, *, dragging: bool = False) -> None:
        await turns.painted()
        if (
            dragging
            and self._parts["figures"].getBoundingClientRect().top > window.innerHeight - SLIVER
        ):
            await asyncio.sleep(LULL)
        self.show_further_figures(result)
        self._parts["others"].innerHTML = markup.quantities_html(result, headline=False)
        holder = self._parts["tables"]
        if list(result.tables) != list(self._tables):
            holder.innerHTML = "<section></section>" * len(result.tables)
            self._tables = dict.fromkeys(result.tables, Table("", {}))
        for index, (name, table) in enumerate(result.tables.items()):
            if not _same_cells(table, self._tables[name]):
                await _replace_table(holder.children.item(index), name, table)
                self._tables[name] = table
            _mark_row(holder.children.item(index), table.current)

    def show_figures(self, part: str, figures: Sequence[Figure]) -> None:
        holder = self._parts[part]
        if self.pin:
            figures = self.pin.behind(figures, first=0 if part == "stage" else STAGE_FIGURES)
        self.showing[part] = holder, figures
        if holder.childElementCount != len(figures):
            holder.innerHTML = markup.figure_frame("", "", live=True) * len(figures)
            self._drawn = {place: svg for place, svg in self._drawn.items() if place[0] != part}
        plots = list(holder.querySelectorAll(".plot"))
        # All sizes are read before anything is written, so that the page is laid out only once.
        # Drawing smaller and stretching makes a figure's type grow with the page's.
        zoom = float(_ROOT_STYLE.fontSize.removesuffix("px")) / 16
        sizes = [(round(p.clientWidth / zoom), round(p.clientHeight / zoom)) for p in plots]
        for index, (figure, plot, size) in enumerate(zip(figures, plots, sizes, strict=True)):
            drawn_at = size if min(size) > 100 else markup.DEFAULT_SIZE
            svg = figure_svg(figure, *(PRINTED_SIZE if Display.printing else drawn_at))
            if self._drawn.get((part, index)) != svg:
                plot.innerHTML = self._drawn[part, index] = svg
                plot.previousElementSibling.textContent = figure.title


async def _replace_table(section: Any, name: str, table: Table) -> None:
    """The new one is put together off the page, so that half a table never shows."""
    draft = document.createElement("div")
    draft.innerHTML = markup.table_html(name, table, rows="")
    body, rows = draft.querySelector("tbody"), markup.rows_html(name, table)
    while some := "".join(islice(rows, ROWS_AT_ONCE)):
        body.insertAdjacentHTML("beforeend", some)
        await turns.handled()
    section.replaceWith(draft.firstChild)


def _mark_row(section: Any, current: int | None) -> None:
    if marked := section.querySelector("[aria-current]"):
        marked.removeAttribute("aria-current")
    if current is not None:
        section.querySelector("tbody").rows.item(current).setAttribute("aria-current", "true")


def _same_cells(one: Table, other: Table) -> bool:
    def cells(table: Table) -> object:
        columns = table.columns.items()
        return table.title, [(n, c.label, np.asarray(c.values).tobytes()) for n, c in columns]

    return cells(one) == cells(other)
