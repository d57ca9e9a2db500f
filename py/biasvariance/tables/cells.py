"""What the text of a cell looks like."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

# A column is kept as one string, its cells joined by this. A string per cell would take several
# times the file's size, and whole-string operations do the work of a loop over the cells.
JOINT = "\0"

# Missing in any column. "None", "-" and "unknown" can be categories, so they are not here.
MISSING = frozenset(
    ["", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "NULL", "null", r"\N"]
)
# Missing among numbers or dates: punctuation, a spreadsheet's error, or a word for nothing.
NO_VALUE = re.compile(
    r"[-–—−.…?*_/]*|#[A-Z/\d]+[!?]?|n[./]?\s?[ad]\.?|[-+]?(?:nan|inf|infinity|∞)"
    r"|none|null|nil|missing|unknown|not (?:available|applicable)",
    re.IGNORECASE,
)
_VALUE = re.compile(
    r"[-+−(]?(?:[$€£¥₹]\s?)?[-+−]?[.,]?\d[\d.,'’\s:/TZ+-]*(?:[eE][-+]?\d+)?\)?(?:\s?[%€£$]|\s\S{1,4})?"
    r"|\d{1,2}[ -][A-Za-z]{3,9}[ -]\d{2,4}|[A-Za-z]{3,9} \d{1,2}, \d{4}"
)


class Row(NamedTuple):
    """`number` counts from 1 at the top of the file, as an editor or a spreadsheet does."""

    number: int
    cells: Sequence[str]


class Grid(NamedTuple):
    """A file's rows before anything is known of them. `delimiter` is empty for a workbook."""

    rows: Iterable[Row]
    delimiter: str = ""
    notes: Sequence[str] = ()
    sheets: Sequence[str] = ()
    name: str = ""


def is_value(cell: str) -> bool:
    """Whether a cell is roughly a number or a date: enough to tell data from headings."""
    return len(cell) < 60 and bool(_VALUE.fullmatch(cell))


def is_word(cell: str) -> bool:
    return not (cell in MISSING or NO_VALUE.fullmatch(cell) or is_value(cell))
