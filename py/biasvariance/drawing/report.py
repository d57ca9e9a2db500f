"""A finished run as Python and the command line hand it over."""

from collections.abc import Mapping
from html import escape
from typing import Any

from biasvariance.drawing import markup
from biasvariance.drawing.numbers import cite
from biasvariance.drawing.text import result_text
from biasvariance.experiment.result import Result, Value, json_value
from biasvariance.sources import ASSETS

UNSET: tuple[object, ...] = (None, "", (), [])
PAGE_STYLE = (
    "body{max-width:62rem;margin:2rem auto;padding:0 1rem;font-family:system-ui,sans-serif;"
    "background:var(--bv-paper);color:var(--bv-ink);overflow-wrap:break-word}h1{font-size:1.5rem}"
    "footer{margin-top:2rem;font-size:.8125rem;color:var(--bv-muted);white-space:pre-wrap}"
    "main .bv-result .scroller{max-height:none}figure{break-inside:avoid}"
)


class Report:
    """Prints as tables, displays with figures in a notebook, and converts to JSON."""

    def __init__(self, lab: str, params: Mapping[str, Any], result: Result) -> None:
        self.lab, self.params, self.result = lab, dict(params), result

    @property
    def numbers(self) -> dict[str, float]:
        return {name: quantity.plain for name, quantity in self.result.quantities.items()}

    @property
    def tables(self) -> dict[str, list[dict[str, Value]]]:
        """Each table as a list of rows, which `pandas.DataFrame` takes as it is."""
        return {name: table.rows() for name, table in self.result.tables.items()}

    def to_dict(self) -> dict[str, Any]:
        """The JSON form, in which an infinite or undefined value is None and has a note."""
        result = self.result
        undefined: dict[str, None] = {}

        def finite(values: Mapping[str, Value]) -> dict[str, Value | None]:
            converted = {name: json_value(value) for name, value in values.items()}
            undefined.update({name: None for name, value in converted.items() if value is None})
            return converted

        numbers = finite(self.numbers)
        tables = {name: [finite(row) for row in rows] for name, rows in self.tables.items()}
        prose = [f"{result.verdict}. {result.caption}", *result.notes]
        notes = [cite(text, result.quantities) for text in prose]
        if undefined:
            notes.append(f"null stands for an infinite or undefined {', '.join(undefined)}.")
        return {
            "lab": self.lab,
            "params": self.params,
            "numbers": numbers,
            "tables": tables,
            "notes": notes,
        }

    def to_html(self, title: str = "Bias–Variance Lab") -> str:
        """A page that stands alone: it has no scripts and fetches nothing."""
        given = (f"{name} = {value}" for name, value in self.params.items() if value not in UNSET)
        return (
            '<!doctype html><html lang="en-GB" class="bv-themed"><head><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            '<meta http-equiv="Content-Security-Policy" '
            "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
            f"<title>{escape(title)}</title><style>{PAGE_STYLE}</style></head>"
            f"<body><main><h1>{escape(title)}</h1>{self._repr_html_()}</main>"
            f"<footer>Settings: {escape('; '.join(given))}.</footer></body></html>"
        )

    def __repr__(self) -> str:
        return result_text(self.result)

    def _repr_html_(self) -> str:
        result = self.result
        style = "".join((ASSETS / name).read_text("utf-8") for name in ("figure.css", "result.css"))
        figures = "".join(map(markup.figure_html, result.figures))
        tables = "".join(markup.table_html(name, table) for name, table in result.tables.items())
        return (
            f'<style>{style}</style><div class="bv-result">'
            f'<div class="caption">{markup.caption_html(result)}</div>'
            f'<dl class="headline">{markup.quantities_html(result, headline=True)}</dl>'
            f'<div class="figures">{figures}</div>{tables}'
            f'<dl class="others">{markup.quantities_html(result, headline=False)}</dl></div>'
        )
