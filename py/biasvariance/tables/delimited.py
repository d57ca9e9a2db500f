"""The rows of a text file."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

import chardet

from biasvariance.errors import InputError
from biasvariance.tables import limits
from biasvariance.tables.cells import JOINT, Grid, Row, is_value
from biasvariance.tables.options import DELIMITERS, ReadOptions
from biasvariance.tables.sheet import quoted

# A table has too few accents to tell one national code page from another, so only the commonest is
# tried, and a note says so.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
WESTERN = "Read as Western European text. If letters look wrong, name its encoding (--encoding)."
LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
OTHER_FORMAT = re.compile(r'\s*(?:%PDF|\{\\rtf|<[?!]\w|<html|<table|\{\s*"|\[\s*[\[{])', re.I)
SAMPLE_LINES = 200


def text_grid(data: bytes, options: ReadOptions) -> Grid:
    encoding = options.encoding.strip() or _encoding(data)
    try:
        text = data.decode(encoding).removeprefix("\ufeff").replace(JOINT, "").rstrip("\x1a")
    except (LookupError, ValueError) as error:
        raise InputError(
            f"The encoding {quoted(encoding)} does not fit ({error}). Name another (--encoding)."
        ) from None
    if OTHER_FORMAT.match(text):
        raise InputError("This is JSON, HTML, XML or a document. Save the table as CSV or .xlsx.")
    # Rows are counted as they are read. This spares splitting a file that is far past the limit.
    limits.check_shape(rows=max(text.count("\n"), text.count("\r")) // 10)
    lines: list[str] = LINE.findall(text)
    hint = EXCEL_HINT.fullmatch(lines[0]) if lines else None
    if hint:
        lines[0] = "\n"
    delimiter = DELIMITERS.get(options.delimiter) or (hint[1] if hint else _delimiter(lines))
    guessed = encoding == "cp1252" and not options.encoding and not text.isascii()
    notes = [WESTERN] if guessed else []
    return Grid(_rows(lines, delimiter), delimiter, notes)


def _encoding(data: bytes) -> str:
    encoding = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=ENCODINGS,
        no_match_encoding="utf-8",
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise InputError(
            "This is neither a spreadsheet nor text in a common encoding. "
            "If it is text, name its encoding (--encoding)."
        )
    return encoding


def _delimiter(lines: Sequence[str]) -> str:
    """Of the delimiters that cut most lines alike, the one that leaves the most numbers whole.

    `csv.Sniffer` is misled by a title and by decimal commas.
    """
    sample = [line[:100_000] for line in islice(filter(str.strip, lines), SAMPLE_LINES)]
    alike, cells = {}, {}
    for mark in "\t;|, ":
        rows = [row for line in sample if mark in line and len(row := _split(line, mark)) > 1]
        if rows:
            ((width, alike[mark]),) = Counter(map(len, rows)).most_common(1)
            cells[mark] = [cell.strip() for row in rows if len(row) == width for cell in row[:30]]
    # Spaces also fall inside cells, so they must do better than anything else.
    if alike.pop(" ", 0) > max(len(sample) / 2, 2 * max(alike.values(), default=0)):
        return " "
    close = [mark for mark in alike if alike[mark] >= 0.7 * max(alike.values())]
    if len(close) < 2:
        return close[0] if close else ","
    return max(close, key=lambda m: (sum(map(is_value, cells[m])) / len(cells[m]), alike[m]))


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line.strip(" \r\n")], delimiter=delimiter, skipinitialspace=True))


def _rows(lines: Sequence[str], delimiter: str) -> Iterator[Row]:
    if delimiter == " ":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    done = 0
    try:
        for cells in reader:
            if reader.line_num > done + 1:
                # A stray quotation mark would silently swallow the rows after it.
                spanned = lines[done : reader.line_num]
                next(csv.reader(spanned, reader.dialect, strict=True))
            yield Row(done + 1, cells)
            done = reader.line_num
    except csv.Error:
        raise InputError(
            f"Row {done + 1:,} has a quotation mark that is never closed, or a cell of more than "
            f"{csv.field_size_limit():,} characters."
        ) from None
