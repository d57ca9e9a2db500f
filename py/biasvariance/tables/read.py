"""The bytes of a CSV file or a spreadsheet, read into typed columns."""

import csv
import io

from biasvariance.tables.frames import sheet_from
from biasvariance.tables.options import ReadOptions
from biasvariance.tables.sheet import Sheet


def read_table(data: bytes, name: str, options: ReadOptions | None = None) -> Sheet:
    """`name` is the file's, for messages. Its contents alone decide how it is read."""
    header, *rows = filter(None, csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))
    return sheet_from(dict(zip(header, zip(*rows, strict=True), strict=True)))
