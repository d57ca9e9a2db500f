"""Decides what a column of text holds: numbers, dates, categories or free text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.tables import dates
from biasvariance.tables.cells import JOINT, MISSING, NO_VALUE
from biasvariance.tables.numerals import CURRENCY, Numerals
from biasvariance.tables.options import DECIMAL_MARKS, ReadOptions
from biasvariance.tables.sheet import Field, quoted

MOST_LEVELS = 100
TWO_CAPITALS = re.compile("[A-Z]{2}")
FEW_CODES = 12  # Up to this many numbers beside words, such as 1, 2 and "3+", are categories.


class Typist:
    """Types the columns of one table, which share a way of writing numbers.

    `numbers` are the rows' numbers in the file, for messages.
    """

    def __init__(self, options: ReadOptions, delimiter: str, numbers: Sequence[int]) -> None:
        self.notes: list[str] = []
        self._options, self._delimiter, self._numbers = options, delimiter, numbers
        self._codes = _listed_codes(options.missing)
        self._missing = (MISSING - _listed_codes(options.not_missing)) | self._codes
        self._marks_seen: set[str] = set()

    def fields(self, columns: Sequence[tuple[str, str]]) -> list[Field]:
        # A column of numbers such as 1.234 waits to see which mark the others use.
        first = [self._field(*column, wait=True) for column in columns]
        second = [
            field or self._field(*column, wait=False)
            for field, column in zip(first, columns, strict=True)
        ]
        return [field for field in second if field]

    def _field(self, name: str, text: str, *, wait: bool) -> Field | None:
        cells = list(map(str.strip, text.split(JOINT)))
        if not self._missing.isdisjoint(cells):
            missing = self._missing_in(name, cells)
            cells = ["" if cell in missing else cell for cell in cells]
        if not any(cells):
            return Field(name, "number", np.full(len(cells), np.nan))
        if field := self._dates(name, cells):
            return field
        numerals = Numerals(cells)
        marks = numerals.marks()
        if not marks or numerals.are_long_codes():
            return categories(name, cells)
        if self._options.decimal != "auto":
            marks = [DECIMAL_MARKS[self._options.decimal]]
        elif len(marks) == 2 and (mark := numerals.doubtful_mark()) and not numerals.strays("."):
            if wait:
                return None
            if not (marks := self._settled(name, numerals, mark)):
                return self._problem(
                    name,
                    cells,
                    next(index for index, cell in enumerate(cells) if mark in cell),
                    f"where “{mark}” may mark decimals or thousands. "
                    "Set the decimal mark (--decimal point or --decimal comma).",
                )
        field = self._numbers_from(name, cells, numerals, marks[0])
        if wait and len(marks) == 1 and field.kind == "number":
            self._marks_seen.add(marks[0])
        return field

    def _missing_in(self, name: str, cells: list[str]) -> frozenset[str]:
        """Among codes such as EU and AS, NA is North America or Namibia."""
        if "NA" in self._missing - self._codes and "NA" in cells:
            others = (cell for cell in cells if cell not in self._missing)
            if all(map(TWO_CAPITALS.fullmatch, chain([next(others, "")], others))):
                self.notes.append(
                    f"Read “NA” in {quoted(name)} as a code like the others. If it means "
                    "“missing”, name it as a missing-value code (--missing NA)."
                )
                return self._missing - {"NA"}
        return self._missing

    def _settled(self, name: str, numerals: Numerals, mark: str) -> list[str]:
        """The decimal mark of a column such as 1.234, if the rest of the file shows it."""
        if len(self._marks_seen) == 1:
            return list(self._marks_seen)
        if mark == "." and self._delimiter in ("", ","):
            return [mark]
        if mark == ("," if self._delimiter == ";" else ".") and numerals.always_has(mark):
            self.notes.append(f"Read “{mark}” in {quoted(name)} as the decimal mark (--decimal).")
            return [mark]
        return []

    def _numbers_from(self, name: str, cells: list[str], numerals: Numerals, mark: str) -> Field:
        values, strays, units = numerals.values(mark), numerals.strays(mark), numerals.units(mark)
        if strays:
            count = int(np.count_nonzero(~np.isnan(values)))
            words = Counter(cells[index] for index in strays)
            if set(strays).isdisjoint(numerals.strays("," if mark == "." else ".")):
                advice = "unlike the rest. Correct it, or set the decimal mark (--decimal)."
                return self._problem(name, cells, strays[0], advice)
            few = len(np.unique(values[~np.isnan(values)])) <= FEW_CODES
            coded = few and (min(words.values()) > 1 or count <= len(strays))
            if coded or (len(words) > 5 and len(strays) > count / 10):
                return categories(name, cells)
            return self._stray(name, cells, strays[0], "number")
        if len(units) == 2 and not units[0] and re.fullmatch(CURRENCY, units[1]):
            del units[0]
        if len(units) > 1:
            if len(units) > 4 or len(set(cells)) <= FEW_CODES < len(cells):
                return categories(name, cells)
            index = next(index for index, cell in enumerate(cells) if units[-1] in cell)
            advice = f"but not every number there is in {quoted(units[-1])}. Give them one unit."
            return self._problem(name, cells, index, advice)
        if units and units[0]:
            self.notes.append(f"Read {quoted(name)} without its unit, {quoted(units[0])}.")
        for code in self._codes:  # So that -999 also stands for -999.00.
            numeral = Numerals([code])
            values[values == numeral.values((numeral.marks() or ["."])[0])[0]] = np.nan
        return numbers(name, values)

    def _dates(self, name: str, cells: list[str]) -> Field | None:
        given = self._options.date_order
        orders = ["dmy", "mdy", "ymd"] if given == "auto" else [given]
        sample = list(islice((cell for cell in cells if not NO_VALUE.fullmatch(cell)), 20))
        if 2 * sum(map(dates.is_date, sample)) <= len(sample):
            return None
        distinct = [cell for cell in dict.fromkeys(cells) if not NO_VALUE.fullmatch(cell)]
        if all(map(dates.ISO.match, distinct)):
            orders = orders[:1]
        readings = [np.array([dates.days(cell, order) for cell in distinct]) for order in orders]
        # Year first with two digits is rare enough to count only if nothing else fits.
        fitting = [days for days in readings[:2] if not np.isnan(days).any()]
        best = min(readings, key=lambda days: np.isnan(days).sum())
        if np.isnan(best).any():
            return self._stray(name, cells, cells.index(distinct[np.isnan(best).argmax()]), "date")
        if len(fitting) == 2 and (differ := fitting[0] != fitting[1]).any():
            advice = (
                "which may have the day or the month first. "
                "Set the date order (--date-order dmy or --date-order mdy)."
            )
            return self._problem(name, cells, cells.index(distinct[differ.argmax()]), advice)
        days = dict(zip(distinct, best.tolist(), strict=True))
        return Field(name, "date", np.array([days.get(cell, np.nan) for cell in cells]))

    def _stray(self, name: str, cells: list[str], index: int, kind: str) -> Field:
        advice = (
            f"which is not a {kind} like the rest. Correct it, or name it as a missing-value code "
            "(--missing)."
        )
        return self._problem(name, cells, index, advice)

    def _problem(self, name: str, cells: list[str], index: int, advice: str) -> Field:
        where = f"Column {quoted(name)} has {quoted(cells[index])} in row {self._numbers[index]:,}"
        return categories(name, cells)._replace(kind="text", problem=f"{where}, {advice}")


def _listed_codes(text: str) -> set[str]:
    return {code.strip() for code in text.split(";" if ";" in text else ",")} - {""}


def numbers(name: str, values: Floats) -> Field:
    """No model can use an infinite value, so it counts as missing."""
    return Field(name, "number", np.where(np.isfinite(values), values + 0.0, np.nan))


def categories(name: str, cells: Sequence[str]) -> Field:
    """Empty cells are missing. Levels are sorted, so their codes do not depend on row order."""
    counts = Counter(cells)
    counts.pop("", None)
    spellings: dict[str, str] = {}
    level_of = {}
    for cell in sorted(counts, key=lambda cell: (-counts[cell], cell)):
        tidy = " ".join(unicodedata.normalize("NFC", cell).split())
        # "Yes" and "yes" are one answer, but short codes such as "Aa" and "AA" differ by case.
        key = tidy.casefold() if len(tidy) > 3 or tidy.casefold() in ("yes", "no") else tidy
        level_of[cell] = spellings.setdefault(key, tidy)
    levels = sorted(spellings.values())
    position = {level: float(code) for code, level in enumerate(levels)}
    codes = {cell: position[level] for cell, level in level_of.items()} | {"": np.nan}
    values = np.fromiter(map(codes.__getitem__, cells), np.float64, len(cells))
    is_text = len(levels) > min(MOST_LEVELS, max(5, counts.total() / 2))
    return Field(name, "text" if is_text else "category", values, levels)
