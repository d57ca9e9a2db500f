"""How to read a file. Each option is worked out from the file unless it is given."""

from biasvariance.errors import InputError
from biasvariance.experiment.parameters import Choice, Text
from biasvariance.experiment.settings import Settings

DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}
DECIMAL_MARKS = {"point": ".", "comma": ","}


class Mark(Choice):
    """A punctuation mark, which may be named or typed."""

    def parse(self, given: object) -> str:
        names = {mark: name for name, mark in (DELIMITERS | DECIMAL_MARKS).items()} | {r"\t": "tab"}
        return super().parse(names.get(str(given), given))


class ReadOptions(Settings):
    sheet = Text(
        "", "Sheet", "A workbook's sheet, by name or number. The first with data if empty."
    )
    missing = Text(
        "",
        "Missing-value codes",
        "Codes that mean “missing”, such as -999, besides NA, ? and the like. "
        "Separate them with commas or semicolons.",
    )
    not_missing = Text(
        "", "Real values", "Codes such as NA or ? that are categories here, and not missing values."
    )
    decimal = Mark(
        "auto",
        {"auto": "Work it out", "point": "Point: 1,234.5", "comma": "Comma: 1.234,5"},
        "Decimal mark",
        "The mark between a number's whole part and its fraction.",
    )
    delimiter = Mark(
        "auto",
        {"auto": "Work it out"} | {name: name.capitalize() for name in DELIMITERS},
        "Delimiter",
        "What separates the cells of a text file.",
    )
    encoding = Text("", "Encoding", "A text file's encoding, such as cp1250. Worked out if empty.")
    header_row = Text(
        "",
        "Header row",
        "The row with the column names, counting from 1, or 0 for none. Worked out if empty.",
    )
    date_order = Choice(
        "auto",
        {"auto": "Work it out", "dmy": "Day first", "mdy": "Month first", "ymd": "Year first"},
        "Date order",
        "How to read a date such as 01/02/03.",
    )

    def check(self) -> None:
        row = self.header_row.strip()
        if row and not (row.isdecimal() and len(row) < 10):
            raise InputError(f"header_row must be a row's number, or 0 for none, not “{row[:40]}”.")
