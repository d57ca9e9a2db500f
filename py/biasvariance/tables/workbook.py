"""The rows of one sheet of a workbook: .xlsx, .xlsm, .xlsb, .xls or .ods."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import timedelta
from typing import IO

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from biasvariance.errors import InputError
from biasvariance.tables import limits
from biasvariance.tables.cells import JOINT, Grid, Row
from biasvariance.tables.options import DECIMAL_MARKS, ReadOptions
from biasvariance.tables.sheet import listed, quoted

# The place of a cell that has contents, in the XML of a sheet.
PLACE = re.compile(rb"""c\s[^<>]{0,99}?\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>/]{0,99}>""")


def workbook_grid(data: bytes, options: ReadOptions) -> Grid:
    try:
        if data.startswith(b"PK"):
            _check_unpacked_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [
            s.name for s in sorted(sheets, key=lambda s: s.visible != SheetVisibleEnum.Visible)
        ]
        sheet = _chosen(book, names, options.sheet)
    except PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(
            f"This is not a workbook, or it is damaged ({error}). Save it again as .xlsx or CSV."
        ) from None
    others = [name for name in names if name != sheet.name]
    notes = [f"Read the sheet {quoted(sheet.name)}, not {listed(others)}."] if others else []
    return Grid(_rows(sheet, DECIMAL_MARKS.get(options.decimal, ".")), "", notes, names, sheet.name)


def _chosen(book: CalamineWorkbook, names: list[str], wanted: str) -> CalamineSheet:
    if wanted:
        known = {str(number): name for number, name in enumerate(names, 1)}
        known |= {name.strip().casefold(): name for name in names}
        if wanted.strip().casefold() not in known:
            raise InputError(f"There is no sheet {quoted(wanted)}. The sheets are {listed(names)}.")
        names = [known[wanted.strip().casefold()]]
    smaller = []
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if _holds_table(sheet):
            return sheet
        if sheet.height:
            smaller.append(sheet)
    if not smaller:
        raise InputError(f"There is nothing in {listed(names) or 'the workbook'}.")
    return max(smaller, key=lambda sheet: sheet.height * sheet.width)


def _holds_table(sheet: CalamineSheet) -> bool:
    """A cover sheet has a few lines of text, and hardly a row with a number beside something."""
    if min(sheet.height, sheet.width) < 2:
        return False
    rows = zip(range(200), sheet.iter_rows(), strict=False)
    return sum(len(row) - row.count("") > 1 for _, row in rows) > 3


def _rows(sheet: CalamineSheet, decimal_mark: str) -> Iterator[Row]:
    def text(cell: object) -> str:
        if isinstance(cell, timedelta):
            cell = cell / timedelta(days=1)
        if isinstance(cell, float):
            return repr(cell).removesuffix(".0").replace(".", decimal_mark)
        return str(cell).upper() if isinstance(cell, bool) else str(cell).replace(JOINT, "")

    for number, cells in enumerate(sheet.iter_rows(), 1):
        yield Row(number, list(map(text, cells)))


def _check_unpacked_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.MOST_UNPACKED_BYTES:
            raise InputError(
                f"The workbook unpacks to more than the limit of {limits.MOST_UNPACKED_BYTES >> 20}"
                " MB. Save the sheet that you need as CSV."
            )
        for member in archive.infolist():
            # Reading to the end also proves that the stated size is true.
            with archive.open(member) as contents:
                _check_extent(contents)


def _check_extent(xml: IO[bytes]) -> None:
    """One stray cell in a far corner would make the reader allocate everything up to it."""
    rows = columns = 0
    while piece := xml.read(2**20) + xml.readline(2**10):
        if places := PLACE.findall(piece):
            letters, numbers = zip(*places, strict=True)
            rows = max(rows, *map(int, set(numbers)))
            columns = max(columns, *map(_column_number, set(letters)))
        if rows * columns > limits.MOST_CELLS:
            raise InputError(
                f"A sheet spans {rows:,} rows and {columns:,} columns, and the limit is "
                f"{limits.MOST_CELLS:,} cells. Delete stray cells, or save the table as CSV."
            )


def _column_number(letters: bytes) -> int:
    return int(sum((letter - ord("@")) * 26**place for place, letter in enumerate(letters[::-1])))
