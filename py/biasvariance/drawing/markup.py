"""A result as HTML: the same markup at build time, on the live page and in a notebook."""

from collections.abc import Iterator, Mapping
from html import escape

import numpy as np

from biasvariance.drawing.numbers import cite, rounded
from biasvariance.drawing.svg import figure_svg
from biasvariance.experiment.figure import Figure
from biasvariance.experiment.result import Quantity, Result, Table, Value, json_value

DEFAULT_SIZE = (480, 320)
LONG_TABLE = 60  # Rows.
FIGURE_BUTTON = (
    '<button type="button" data-action="figure" aria-label="Data and export of this figure">'
    "Data</button>"
)


def data_html(name: str, value: Value, percent: bool = False) -> str:
    """A rounded number that carries its name and its full value."""
    if isinstance(value, str):
        return escape(value)
    full = "null" if json_value(value) is None else repr(value)
    return f'<data data-name="{name}" value="{full}">{rounded(value, percent)}</data>'


def prose_html(prose: str, quantities: Mapping[str, Quantity]) -> str:
    return cite(escape(prose), quantities, data_html)


def caption_html(result: Result) -> str:
    verdict, caption, *notes = (
        prose_html(text, result.quantities)
        for text in (result.verdict, result.caption, *result.notes)
    )
    return f"<p><strong>{verdict}.</strong> {caption}</p>" + "".join(
        f'<p class="note">{note}</p>' for note in notes
    )


def quantities_html(result: Result, *, headline: bool, pinned: Result | None = None) -> str:
    """The terms of a description list: the headline numbers, or all the others."""
    before = pinned.quantities if pinned else {}
    return "".join(
        f"<div><dt>{escape(q.label)}</dt><dd>{data_html(name, q.plain, q.percent)}</dd>"
        f"{_pinned_html(before[name]) if name in before else ''}</div>"
        for name, q in result.quantities.items()
        if q.headline == headline
    )


def _pinned_html(quantity: Quantity) -> str:
    return f'<dd class="was">pinned {rounded(quantity.plain, quantity.percent)}</dd>'


def figure_frame(title: str, svg: str, *, live: bool = False) -> str:
    """A `live` figure is on the page, where it has a button for its data and exports."""
    return (
        f'<figure><figcaption>{escape(title)}</figcaption><div class="plot">{svg}</div>'
        f"{FIGURE_BUTTON if live else ''}</figure>"
    )


def figure_html(figure: Figure, size: tuple[int, int] = DEFAULT_SIZE, *, live: bool = False) -> str:
    return figure_frame(figure.title, figure_svg(figure, *size), live=live)


def rows_html(name: str, table: Table) -> Iterator[str]:
    for index, row in enumerate(table.rows()):
        first, *rest = (
            data_html(f"{name}.{index}.{key}", value, table.columns[key].percent)
            for key, value in row.items()
        )
        current = ' aria-current="true"' if index == table.current else ""
        yield f'<tr{current}><th scope="row">{first}</th><td>{"</td><td>".join(rest)}</td></tr>'


def table_html(name: str, table: Table, rows: str | None = None) -> str:
    """`rows` stands in for the table's own, for a caller that adds them a few at a time."""
    title = escape(table.title)
    head = "".join(f'<th scope="col">{escape(c.label)}</th>' for c in table.columns.values())
    body = "".join(rows_html(name, table)) if rows is None else rows
    long = any(np.size(column.values) > LONG_TABLE for column in table.columns.values())
    return (
        f'<section data-table="{name}"><h2>{title}</h2>'
        f'<div class="scroller" tabindex="0" role="group" aria-label="{title}">'
        f'<table class="{"long" if long else "short"}">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div></section>"
    )
