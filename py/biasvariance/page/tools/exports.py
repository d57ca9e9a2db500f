"""Figures and tables as files, and a figure's data as tables."""

import base64
import re
from html import escape
from typing import Any

from pyscript import document, window

from biasvariance.drawing import markup, series
from biasvariance.drawing.description import describe
from biasvariance.drawing.spreadsheet import table_csv
from biasvariance.drawing.standalone import standalone_svg
from biasvariance.experiment.figure import Figure
from biasvariance.experiment.result import Table
from biasvariance.page.download import save
from biasvariance.page.tools import dialog
from biasvariance.page.view import MAIN

PNG_SCALE = 3


def show_figure(figure: Figure) -> None:
    tables = series.tables(figure)
    dialog.show(
        figure.title,
        lambda: (
            f"<p>{escape(describe(figure))}</p>{figure_row(figure, 'Save this figure')}"
            + "".join(markup.table_html(f"figure{i}", table) for i, table in enumerate(tables))
        ),
    )


def figure_row(figure: Figure, label: str) -> str:
    name = _file_name(figure.title)

    def save_svg(_: Any) -> None:
        save(f"{name}.svg", standalone_svg(figure), "image/svg+xml")

    async def save_png(_: Any) -> None:
        save(f"{name}.png", await _png(standalone_svg(figure)), "image/png")

    def save_csv(_: Any) -> None:
        save(f"{name}.csv", table_csv(series.long_table(figure)), "text/csv")

    savers: dict[str, dialog.Handler] = {"SVG": save_svg, "PNG": save_png, "CSV": save_csv}
    return _row(
        label, "".join(dialog.button(k, saver, figure.title) for k, saver in savers.items())
    )


def table_row(table: Table) -> str:
    def save_csv(_: Any) -> None:
        save(f"{_file_name(table.title)}.csv", table_csv(table), "text/csv")

    return _row(table.title, dialog.button("CSV", save_csv, table.title))


def _row(label: str, buttons: str) -> str:
    return f'<div class="saveable"><span>{escape(label)}</span>{buttons}</div>'


def _file_name(title: str) -> str:
    return "-".join(re.findall(r"\w+", f"{MAIN.dataset.view} {title}".lower()))[:80]


async def _png(svg: str) -> bytes:
    image = window.Image.new()
    image.src = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
    await image.decode()
    canvas = document.createElement("canvas")
    canvas.width, canvas.height = PNG_SCALE * image.width, PNG_SCALE * image.height
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height)
    return base64.b64decode(canvas.toDataURL().partition(",")[2])
