"""What was read from a file, and what a diagnosis would use, as plain values for the page."""

from datetime import timedelta
from html import escape
from typing import Any

import numpy as np

from biasvariance.diagnosis.columns import unfit_reason
from biasvariance.diagnosis.selection import Selection
from biasvariance.tables.dates import EPOCH
from biasvariance.tables.sheet import Field, Sheet

SHOWN_ROWS = 5
LONGEST = 40
KINDS = {"number": "Numbers", "date": "Dates", "category": "{:,} categories", "text": "Text"}


def describe(sheet: Sheet) -> dict[str, Any]:
    return {
        "names": [field.name for field in sheet.fields],
        "rows": sheet.rows,
        "notes": [*sheet.notes, *(field.problem for field in sheet.fields if field.problem)],
        "sheets": list(sheet.sheets),
        "html": "".join(map(_row_html, sheet.fields)),
        # An unreadable column stays ticked, so that leaving it out is the reader's own choice.
        "unfit": {
            field.name: reason
            for field in sheet.fields
            if not field.problem and (reason := unfit_reason(field, field.values))
        },
    }


def choices(selection: Selection) -> dict[str, Any]:
    dropped = "".join(f" {count:,} dropped: {why}." for why, count in selection.dropped.items())
    task = f"one of {selection.classes} classes" if selection.classes else "a quantity"
    return {
        "features": [field.name for field in selection.features],
        "left_out": selection.left_out,
        "summary": f"{selection.rows_used:,} rows used to predict {task}.{dropped}",
    }


def _row_html(field: Field) -> str:
    kind = "Unreadable" if field.problem else KINDS[field.kind].format(len(field.levels))
    first = "".join(
        f"<span>{escape(_cell(field, value)[:LONGEST])}</span> "
        for value in field.values[:SHOWN_ROWS].tolist()
    )
    return (
        f'<tr><th scope="row"><label><input type="checkbox" name="features" '
        f'value="{escape(field.name)}"> <span>{escape(field.name)}</span></label></th>'
        f"<td data-use></td><td>{kind}</td><td>{np.isnan(field.values).sum():,}</td>"
        f'<td class="first">{first}</td></tr>'
    )


def _cell(field: Field, value: float) -> str:
    if np.isnan(value):
        return "–"
    if field.levels:
        return field.levels[int(value)]
    if field.kind == "date":
        moment = EPOCH + timedelta(seconds=round(value * 86400))
        return moment.replace(tzinfo=None).isoformat(" ").removesuffix(" 00:00:00")
    return f"{value:.12g}"
