"""The bytes of a CSV file or a spreadsheet, read into typed columns."""

from collections.abc import Sequence

import numpy as np

from biasvariance.errors import InputError
from biasvariance.tables import limits
from biasvariance.tables.body import Body
from biasvariance.tables.cells import Grid
from biasvariance.tables.columns import Typist
from biasvariance.tables.options import ReadOptions
from biasvariance.tables.sheet import Field, Sheet, listed, quoted

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class ReadError(InputError):
    """`sheets` are the workbook's, since another of them may hold the table."""

    def __init__(self, message: str, sheets: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.sheets = sheets


def read_table(data: bytes, name: str, options: ReadOptions | None = None) -> Sheet:
    """`name` is the file's, for messages. Its contents alone decide how it is read."""
    options, grid = options or ReadOptions.parse({}), Grid(())
    try:
        limits.check_bytes(len(data))
        grid = _grid(data, options)
        return _read(grid, options)
    except InputError as error:
        where = f"the sheet {quoted(grid.name)} of " if len(grid.sheets) > 1 else ""
        raise ReadError(f"Cannot read {where}{quoted(name)}. {error}", grid.sheets) from None


def _read(grid: Grid, options: ReadOptions) -> Sheet:
    body = Body(grid, int(options.header_row) if options.header_row.strip() else None)
    columns = list(body.columns())
    limits.check_shape(columns=len(columns))
    typist = Typist(options, grid.delimiter, body.numbers)
    fields = typist.fields(columns)
    if _ends_in_sums(fields):
        body.drop_total()
        typist = Typist(options, grid.delimiter, body.numbers)
        fields = typist.fields(list(body.columns()))
    notes = [*grid.notes, *body.notes(), *typist.notes]
    if empty := [field.name for field in fields if np.isnan(field.values).all()]:
        notes.append(f"Skipped {listed(empty)}: no values.")
    if not (fields := [field for field in fields if field.name not in empty]):
        raise InputError("Every cell of the table is missing.")
    return Sheet(fields, len(body.numbers), notes, grid.sheets, grid.name)


def _grid(data: bytes, options: ReadOptions) -> Grid:
    # Imported on demand, because the browser installs each one's library only when it is needed.
    if data.startswith(WORKBOOK_SIGNATURES):
        from biasvariance.tables.workbook import workbook_grid

        return workbook_grid(data, options)
    from biasvariance.tables.delimited import text_grid

    return text_grid(data, options)


def _ends_in_sums(fields: Sequence[Field]) -> bool:
    """Whether the last row is a total with no label, or with one in an unknown language."""
    filled = [f.values for f in fields if f.kind == "number" and not np.isnan(f.values[-1])]
    with np.errstate(over="ignore", invalid="ignore"):
        return bool(filled) and all(
            np.count_nonzero(np.nan_to_num(values)) > 5
            and abs(values[-1]) > np.nanmax(np.abs(values[:-1]))
            and abs(np.nansum(values[:-1]) / values[-1] - 1) < 1e-9
            for values in filled
        )
