"""Files as people save them give the clean file's columns, or a message that names the cause."""

import csv
import io
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import reference
from biasvariance.errors import InputError
from biasvariance.tables import limits
from biasvariance.tables.options import ReadOptions
from biasvariance.tables.read import read_table

HEADER = ["año", "größe", "city"]
ROWS = [[1, 1234.5, "Zürich"], [2, -0.25, "Oslo"], [3, 17.75, "Oslo"], [5, 99999.125, "Zürich"]]
CLEAN = dict(zip(HEADER, map(list, zip(*ROWS, strict=True)), strict=True))
NAN = None


def saved(rows=(HEADER, *ROWS), delimiter=",", number=str, **dialect):
    out = io.StringIO()
    writer = csv.writer(out, delimiter=delimiter, lineterminator="\n", **dialect)
    writer.writerows([number(c) if isinstance(c, float) else c for c in row] for row in rows)
    return out.getvalue()


def read(text, **options):
    data = text.encode() if isinstance(text, str) else text
    return read_table(data, "table.csv", ReadOptions.parse(options))


def contents(sheet):
    return {
        field.checked().name: [
            NAN if math.isnan(v) else field.levels[int(v)] if field.levels else v
            for v in field.values.tolist()
        ]
        for field in sheet.fields
    }


def column(*cells, delimiter=",", **options):
    rows = [("n", "x"), *((3 * n, cell) for n, cell in enumerate(cells, 7))]
    return read(saved(rows, delimiter), **options).field("x")


def german(value):
    return f"{value:,}".translate(str.maketrans(",.", ".,"))


SAVED = {
    "plain": saved(),
    **{f"delimiter {mark!r}": saved(delimiter=mark) for mark in ";\t| "},
    **{f"line end {end!r}": saved().replace("\n", end) for end in ("\r\n", "\r", "\r\r\n")},
    **{name: saved().encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")},
    "quoted": saved(quoting=csv.QUOTE_ALL),
    "padded": saved().replace(",", " , "),
    "decimal comma": saved(delimiter=";", number=lambda v: str(v).replace(".", ",")),
    "quoted decimal comma": saved(number=lambda v: str(v).replace(".", ",")),
    "thousands commas": saved(number="{:,}".format),
    "thousands commas and tabs": saved(delimiter="\t", number="{:,}".format),
    "thousands points": saved(delimiter=";", number=german),
    "thousands spaces": saved(delimiter=";", number=lambda v: german(v).replace(".", "\u202f")),
    "apostrophes": saved(delimiter=";", number=lambda v: f"{v:,}".replace(",", "'")),
    "accounts": saved(number=lambda v: f"${v:,}" if v > 0 else f"(${-v})"),
    "unit": saved(number=lambda v: f"{v} kg".replace("-", "−")),
    "hint for Excel": "sep=;\n" + saved(delimiter=";"),
    "title": "Survey, spring 2024\n\n" + saved(),
    "padded title": "Survey;;\n;;\n" + saved(delimiter=";"),
    "details": "Exported by:,Ann\nRows,4\n# a, b, c, d, e\n" + saved(),
    "group names": "When,What,\n" + saved(),
    "units": saved([HEADER, ["", "cm", ""], *ROWS]),
    "notes": saved() + "\nSource: a survey, 2024\nRows,4\n",
    "total": saved() + "Total,101251.125,\n",
    "empty rows": saved([HEADER, [], ROWS[0], ["", "", ""], *ROWS[1:], ["", "", ""]]),
    "empty columns": saved([["", row[0], "", *row[1:], ""] for row in (HEADER, *ROWS)]),
    "two files joined": saved([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "remark": saved([HEADER, *ROWS[:2], ["# restarted"], *ROWS[2:]]),
    "numpy": "# " + saved(),
    "markdown": saved([["", *row, ""] for row in (HEADER, ["---"] * 3, *ROWS)], "|"),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_clean_table(way):
    assert contents(read(SAVED[way])) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("word", ["Preis_€", "é", "£", "µg/m³", "Temp_°C", "“x”"])
def test_one_accent_far_down_the_file_is_decoded(word, encoding):
    text = "x,y\n" + f"1,{'a' * 1000}\n" * 300 + f"2,{word}\n"
    assert set(read(text.encode(encoding)).field("y").levels) == {"a" * 1000, word}


def test_what_was_skipped_is_said():
    assert read("Survey\n\n" + saved() + "Total,1,\nEnd\n").notes == [
        "Skipped row 1: a title or notes above the table.",
        "Skipped rows 8–9: totals or notes below the table.",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2\n3,5\n", {"column 1": [1, 3], "column 2": [2, 5]}),
        ("0,1\n3,5\n7,2\n", {"0": [3, 7], "1": [5, 2]}),
        ("k,2019,2020\na,1,2\nb,3,5\n", {"k": ["a", "b"], "2019": [1, 3], "2020": [2, 5]}),
        ("5,10,15,20\n1,2,3,5\n", {"5": [1], "10": [2], "15": [3], "20": [5]}),
        ("x,y\n\n1,2\n\n3,4\n\n5,\n", {"x": [1, 3, 5], "y": [2, 4, NAN]}),
        ("x,x,\n1,2,3\n", {"x": [1], "x (2)": [2], "column 3": [3]}),
        ("a,b\nu,v\nu,w\n", {"a": ["u", "u"], "b": ["v", "w"]}),
        ("x y\nr1 1 2\nr2 3 5\n", {"unnamed": ["r1", "r2"], "x": [1, 3], "y": [2, 5]}),
        ('x,y\n1,"a\nb"\n2,"c,""d"""\n', {"x": [1, 2], "y": ["a b", 'c,"d"']}),
        ("x,y,z\n1,2\n3,4,5\n", {"x": [1, 3], "y": [2, 4], "z": [NAN, 5]}),
        ("x,y\nNA,?\n1,2\n3,\n", {"x": [NAN, 1, 3], "y": [NAN, 2, NAN]}),
        ("x,y\n1.500,0.5\n2,1\n", {"x": [1.5, 2], "y": [0.5, 1]}),
        ("x;y\n1.500;0,5\n2;1\n", {"x": [1500, 2], "y": [0.5, 1]}),
    ],
)
def test_unusual_tables(text, expected):
    assert contents(read(text)) == expected


def test_an_unlabelled_total_is_left_out():
    rows = [["a", n, n * n] for n in range(1, 8)]
    assert read(saved([["k", "x", "y"], *rows, ["Yhteensä", 28, 140]])).rows == 7
    assert read(saved([["k", "x", "y"], *rows, ["b", 28, 141]])).rows == 8


@pytest.mark.parametrize("code", ["", "NA", "?", "n.a.", "***", "-", ".", "#DIV/0!", "None", "inf"])
def test_missing_numbers(code):
    np.testing.assert_array_equal(column("1.5", code, "2").values, [1.5, np.nan, 2])


def test_named_missing_codes_match_by_text_and_by_value():
    field = column("1.5", "-999.00", "refused", "-999", missing="-999, refused")
    np.testing.assert_array_equal(field.values, [1.5, np.nan, np.nan, np.nan])


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["None", "Mild", "-", "NA"], ["-", "Mild", "None"]),
        (["Yes", "yes ", "Yes", "No"], ["No", "Yes"]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
        (["0", "1", "2", "3+", "3+"], ["0", "1", "2", "3+"]),
        (["1_2", "1_3"], ["1_2", "1_3"]),
        (["1" * 18, "1" * 17 + "2"], ["1" * 18, "1" * 17 + "2"]),
    ],
)
def test_categories(cells, levels):
    assert column(*cells).levels == levels


@pytest.mark.parametrize(
    "written", ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y"]
)
def test_dates(written):
    days = np.array([19724, 19797, 3, 10957])
    field = column(*(f"{day:{written}}" for day in days.astype("datetime64[D]").tolist()))
    assert (field.kind, field.values.tolist()) == ("date", days.tolist())


def test_times_of_day():
    field = column("1970-01-02T06:00:00+06:00", "1970-01-02 12:00", "1/13/1970 6:00 PM")
    assert field.values.tolist() == [1, 1.5, 12.75]


@pytest.mark.parametrize(
    ("cells", "message", "option", "expected"),
    [
        (["1.250", "980"], "“1.250” in row 2.*--decimal", {"decimal": ","}, [1250, 980]),
        (["980", "1,250"], "“1,250” in row 3.*--decimal", {"decimal": "comma"}, [980, 1.25]),
        (["01/02/1970"] * 2, "row 2.*--date-order", {"date_order": "dmy"}, [31, 31]),
        (["1", "2", "err"], "“err” in row 4.*--missing", {"missing": "err"}, [1, 2, np.nan]),
    ],
)
def test_an_ambiguous_column_names_the_option_that_settles_it(cells, message, option, expected):
    with pytest.raises(InputError, match=message):
        column(*cells, delimiter=";")
    np.testing.assert_array_equal(column(*cells, delimiter=";", **option).values, expected)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1.5", "2.25", "3,5"], "“3,5” in row 4.*decimal mark"),
        (["5 kg", "300 g"], "one unit"),
        (["2024-01-31", "2024-02-30", "2024-03-01"], "“2024-02-30” in row 3"),
    ],
)
def test_an_inconsistent_column_is_not_guessed(cells, message):
    with pytest.raises(InputError, match=message):
        column(*cells)


def test_an_unreadable_column_does_not_spoil_the_others():
    assert read("x,day\n1,01/02/2024\n2,03/04/2024\n").field("X ").values.tolist() == [1, 2]


def test_options_overrule_what_is_worked_out():
    assert list(contents(read("a,b\n7,9\n1,2\n", header_row=2))) == ["7", "9"]
    assert read("a,b\nu,v\n", header_row=0).rows == 2
    assert list(contents(read("łąka,b\n1,2\n".encode("cp1250"), encoding="cp1250"))) == [
        "łąka",
        "b",
    ]
    assert list(contents(read("a;b,c\n1;2,3\n", delimiter=","))) == ["a;b", "c"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (" \n", {}, "empty"),
        ("x,y\n", {}, "no rows"),
        ('x,y\n1,"a\n2,b\n3,c\n', {}, "Row 2 has a quotation mark"),
        ("x,y\n1,2,5\n2,3,5\n", {}, "Row 2 has 3 cells"),
        ('[{"x": 1}]', {}, "JSON"),
        (bytes(range(256)) * 9, {}, "neither a spreadsheet nor text"),
        ("x\n1\n", {"encoding": "rot13"}, "rot13"),
        ("x\n1\n", {"header_row": 9}, "Row 9 is empty"),
        ("x\n1\n", {"header_row": "top"}, "header_row must be"),
    ],
)
def test_unusable_files(text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, **options)


def test_the_limits():
    rows = "x,y\n" + "1,2\n" * limits.MOST_ROWS
    assert read(rows + "The end\n").rows == 500_000
    with pytest.raises(InputError, match="more than 500,000 rows"):
        read(rows + "1,2\n")
    assert len(read(saved([range(1000), [7] * 1000])).fields) == 1000
    with pytest.raises(InputError, match="1,001 columns"):
        read(saved([range(1001), [7] * 1001]))
    with pytest.raises(InputError, match="50 MB"):
        read(bytes(limits.MOST_BYTES + 1))


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=20))
def test_floats_come_back_exactly(values):
    assert column(*values).values.tolist() == values


@given(st.lists(st.text(',;\t\n\n" .-019ax#(%/', max_size=12), max_size=20).map("\n".join))
def test_any_text_gives_a_table_or_a_message(text):
    try:
        sheet = read(text)
    except InputError:
        return
    assert {len(field.values) for field in sheet.fields} == {sheet.rows}


@pytest.mark.parametrize(
    ("name", "rows", "field", "known", "first"),
    [
        ("as-saved/winequality-red.csv", 1599, "density", 1599, 0.9978),
        ("as-saved/GLB.Ts+dSST.csv", 143, "D-N", 142, -0.09),
        ("as-saved/deaths.xlsx", 10, "Age", 10, 69),
        ("islr/Auto_raw.csv", 397, "horsepower", 392, 130),
        ("tables/penguins.csv", 344, "body_mass_g", 342, 3750),
    ],
)
def test_published_files(name, rows, field, known, first):
    sheet = read(reference.path(name).read_bytes())
    values = sheet.field(field).values
    values = values[~np.isnan(values)]
    assert (sheet.rows, len(values), values[0]) == (rows, known, first)


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        ("рост;вес\n1;2\n3;5\n".encode("cp1251"), "вес", "--encoding"),
        ("x,y\n1,\n3,\n", "y", "Skipped “y”: no values"),
    ],
)
def test_a_column_that_is_not_found_comes_with_the_likely_cause(data, name, cause):
    with pytest.raises(InputError, match=cause):
        read(data).field(name)


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (("EU", "NA", "AS", "?"), {}, ["EU", "NA", "AS", NAN]),
        (("EU", "NA", "AS", "EU"), {"missing": "NA"}, ["EU", NAN, "AS", "EU"]),
        (("male", "NA", "female", "male"), {}, ["male", NAN, "female", "male"]),
        (("EMEA", "NA", "APAC", "NA"), {"not_missing": "NA"}, ["EMEA", "NA", "APAC", "NA"]),
    ],
)
def test_na_is_a_category_among_codes_like_it_or_when_asked(cells, options, expected):
    sheet = read(saved([("n", "x"), *enumerate(cells)]), **options)
    assert contents(sheet)["x"] == expected


def test_a_repeated_heading_is_pointed_out():
    sheet = read("x,y,y\n1,2,3\n4,5,7\n")
    assert contents(sheet) == {"x": [1, 4], "y": [2, 5], "y (2)": [3, 7]}
    assert "Several columns are headed “y”" in sheet.notes[0]
