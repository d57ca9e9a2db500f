"""Tables as CSV, at full precision and safe to open in a spreadsheet."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence

from biasvariance.experiment.result import Table, Value

# Where a spreadsheet would start a formula. In much of Europe it also splits cells at semicolons.
FORMULA = re.compile(r"(^|;)(?=\s*[=+\-@])")


def csv_bytes(header: Sequence[str], rows: Iterable[Iterable[Value]]) -> bytes:
    """Text that looks like a formula gets a leading apostrophe. NaN is an empty cell."""
    out = io.StringIO()
    csv.writer(out).writerows(map(_cell, row) for row in (header, *rows))
    text = out.getvalue()
    # Excel misreads other letters without the byte order mark; some programs stumble on it.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def table_csv(table: Table) -> bytes:
    return csv_bytes(list(table.columns), (row.values() for row in table.rows()))


def _cell(value: Value) -> Value:
    if isinstance(value, str):
        return FORMULA.sub(r"\1'", value)
    return "" if math.isnan(value) else value
