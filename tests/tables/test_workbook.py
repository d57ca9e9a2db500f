import datetime
import io
import zipfile

import openpyxl
import pytest

from biasvariance.errors import InputError
from biasvariance.tables import limits
from biasvariance.tables.options import ReadOptions
from biasvariance.tables.read import read_table

ROWS = [["x", "day", "ok"], *([n + 0.125, datetime.date(1970, 1, n), n > 2] for n in range(1, 6))]


def workbook(**sheets):
    """Each sheet is a list of rows, or a mapping from places such as B3 to cells."""
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        if isinstance(cells, dict):
            for place, cell in cells.items():
                sheet[place] = cell
        else:
            for row in cells:
                sheet.append(row)
    book.save(out)
    return out.getvalue()


def read(data, **options):
    return read_table(data, "book.xlsx", ReadOptions.parse(options))


@pytest.mark.parametrize("decimal", ["auto", "point", "comma"])
def test_typed_cells_keep_their_values_under_any_decimal_mark(decimal):
    x, day, ok = read(workbook(data=ROWS), decimal=decimal).fields
    assert x.values.tolist() == [1.125, 2.125, 3.125, 4.125, 5.125]
    assert (day.kind, day.values.tolist()) == ("date", [0, 1, 2, 3, 4])
    assert (ok.levels, ok.values.tolist()) == (["FALSE", "TRUE"], [0, 0, 1, 1, 1])


def test_a_cover_sheet_is_passed_over_and_any_sheet_can_be_named():
    data = workbook(cover=[["Read me"], ["By", "Ann"]], empty=[], data=ROWS, more=ROWS[:3])
    assert (read(data).name, read(data).sheets) == ("data", ["cover", "empty", "data", "more"])
    assert read(data, sheet="More").rows == read(data, sheet="4").rows == 2
    with pytest.raises(InputError, match=r"no sheet “less”.*“more”"):
        read(data, sheet="less")


def test_a_sheet_that_cannot_be_read_still_offers_the_others():
    with pytest.raises(InputError, match="the sheet “blank” of") as caught:
        read(workbook(blank=[["x", "y"], *[["NA", "NA"]] * 5], data=ROWS))
    assert caught.value.sheets == ["blank", "data"]


def test_a_small_table_is_found_beside_empty_sheets():
    assert read(workbook(data=ROWS[:3], empty=[])).rows == 2


def test_rows_are_numbered_as_the_spreadsheet_numbers_them():
    data = workbook(data={"C4": "x", "D4": "y", "C5": 1, "D5": "2,5", "C6": 2, "D6": "#DIV/0!"})
    for sheet in (read(data), read(data, header_row=4)):
        assert [field.name for field in sheet.fields] == ["x", "y"]
        assert sheet.fields[1].values[0] == 2.5


def test_a_stray_cell_in_the_far_corner_is_refused():
    with pytest.raises(InputError, match="1,048,576 rows and 16,384 columns"):
        read(workbook(data={"A1": "x", "A2": 1, "XFD1048576": 1}))


def test_the_unpacked_size_is_limited():
    out = io.BytesIO(workbook(data=ROWS))
    with (
        zipfile.ZipFile(out, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("padding", "w") as padding,
    ):
        for _ in range(limits.MOST_UNPACKED_BYTES >> 20):
            padding.write(bytes(2**20))
    with pytest.raises(InputError, match="unpacks to more than the limit of 250 MB"):
        read(out.getvalue())


def test_a_workbook_cut_short_is_refused():
    with pytest.raises(InputError, match="damaged"):
        read(workbook(data=ROWS)[:2000])
