"""A file's rows as named columns of text, without what surrounds the table."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest

from biasvariance.errors import InputError
from biasvariance.tables import limits
from biasvariance.tables.cells import JOINT, Grid, Row, is_value
from biasvariance.tables.layout import Layout
from biasvariance.tables.sheet import listed, quoted

SAMPLE_ROWS = 200
CELLS_AT_ONCE = 200_000


class Body:
    """`numbers` has each row's number in the file, for messages."""

    def __init__(self, grid: Grid, header_row: int | None) -> None:
        self.numbers: list[int] = []
        self._delimiter = grid.delimiter
        self._pieces: list[list[str]] = []
        self._remarks: dict[str, list[int]] = defaultdict(list)
        rows = self._start((row for row in grid.rows if "".join(row.cells).strip()), header_row)
        at_once = CELLS_AT_ONCE // len(self._header) + SAMPLE_ROWS
        held: list[Row] = []
        while batch := list(islice(rows, at_once)):
            held += batch
            self._add(held[:-SAMPLE_ROWS])
            del held[:-SAMPLE_ROWS]
        end = self._layout.end(list(map(_stripped, held)))
        self._add(held[:end])
        self._remark("Skipped {}: totals or notes below the table.", held[end:])
        if not self.numbers:
            raise InputError("The table has column names, but no rows of data below them.")

    def columns(self) -> Iterator[tuple[str, str]]:
        """Each column's name and its joined cells. One with neither is left out."""
        taken = set(self._header)
        seen: set[str] = set()
        for index, (heading, pieces) in enumerate(zip(self._header, self._pieces, strict=True), 1):
            text = JOINT.join(pieces)
            if not heading and not text.replace(JOINT, "").strip():
                continue
            # pandas and R save their row labels first, with no heading.
            labels = index == 1 and any(self._header)
            name = base = heading or ("unnamed" if labels else f"column {index}")
            copies = 1
            while name in seen or (name != heading and name in taken):
                copies += 1
                name = f"{base} ({copies})"
            seen.add(name)
            yield name, text

    def notes(self) -> list[str]:
        notes = [remark.format(_spans(numbers)) for remark, numbers in self._remarks.items()]
        if repeated := [
            name for name, count in Counter(self._header).items() if name and count > 1
        ]:
            notes.append(
                f"Several columns are headed {listed(repeated)}. The later ones are numbered."
            )
        return notes

    def drop_total(self) -> None:
        """Leave out the last row."""
        self._remarks["Skipped {}: the sums of the rows above."].append(self.numbers.pop())
        self._pieces = [[JOINT.join(pieces).rpartition(JOINT)[0]] for pieces in self._pieces]

    def _start(self, rows: Iterator[Row], header_row: int | None) -> Iterator[Row]:
        """Find the header, and return the rows of data after it."""
        above, sample = _head(rows, header_row)
        layout = self._layout = Layout(sample)
        header = layout.header() if header_row is None else sample[0] if header_row else None
        first = header or layout.first_data()
        above += [row.number for row in sample if row.number < first.number]
        if above:
            self._remarks["Skipped {}: a title or notes above the table."] = above
        sample = [row for row in sample if row.number >= first.number + bool(header)]
        if header is None:
            self._remarks["Read {} as data, since it has no names (--header-row)."] = [first.number]
        for _ in range(2):
            if header and len(sample) > 1 and layout.is_subheading(sample[0]):
                self._remark("Skipped {}: units or a second heading.", [sample.pop(0)])
        self._name_columns(header, first, sample)
        return chain(sample, rows)

    def _name_columns(self, header: Row | None, first: Row, sample: Sequence[Row]) -> None:
        self._repeated = list(header.cells) if header else None
        self._header = list(map(_name, header.cells)) if header else [""] * len(first.cells)
        if self._header[0].startswith("# ") and not self._header[0].startswith("# of"):
            self._header[0] = self._header[0][2:]  # As numpy writes it.
        if self._header[0] == "#" and self._delimiter == " ":
            del self._header[0]
        # R gives its row names no heading. After commas, the likelier cause is a decimal comma.
        if self._delimiter != "," and sample:
            unique = len({row.cells[0] for row in sample}) == len(sample)
            longer = all(len(row.cells) == len(self._header) + 1 for row in sample)
            if unique and longer and any(row.cells[-1] for row in sample):
                self._header.insert(0, "")
        self._pieces = [[] for _ in self._header]

    def _add(self, rows: Sequence[Row]) -> None:
        width, repeated = len(self._header), self._repeated
        rows = [
            row
            for row in rows
            if (len(row.cells) == width and row.cells != repeated) or self._keeps_odd(row)
        ]
        if not rows:
            return
        numbers, cells = zip(*rows, strict=True)
        self.numbers += numbers
        limits.check_shape(rows=len(self.numbers))
        columns = zip_longest(*cells, fillvalue="")
        for pieces in self._pieces:
            pieces.append(JOINT.join(next(columns, [""] * len(rows))))

    def _keeps_odd(self, row: Row) -> bool:
        width, first = len(self._header), row.cells[0].strip()
        if row.cells == self._repeated:
            self._remark("Skipped {}: the header again.", [row])
        elif not is_value(first) and (len(row.cells) == 1 or first.startswith("# ")):
            self._remark("Skipped {}: notes among the data.", [row])
        elif extra := "".join(row.cells[width:]).strip():
            raise InputError(
                f"Row {row.number:,} has {len(row.cells):,} cells, ending in {quoted(extra)}, but "
                f"the header has {width:,}. Put quotation marks round any cell that holds the "
                "delimiter, or set the delimiter (--delimiter) or the header row (--header-row)."
            )
        else:
            if any(self._header[len(row.cells) :]):
                self._remark("Too few cells in {}: the last columns count as missing there.", [row])
            return True
        return False

    def _remark(self, remark: str, rows: Iterable[Row]) -> None:
        for row in rows:
            self._remarks[remark].append(row.number)


def _head(rows: Iterator[Row], header_row: int | None) -> tuple[list[int], list[Row]]:
    """The numbers of the rows above a named header row, and the first rows from there on."""
    above, sample = [], list[Row]()
    for row in rows:
        if header_row and row.number < header_row:
            above.append(row.number)
            continue
        if len(row.cells) > limits.MOST_COLUMNS:
            limits.check_shape(columns=sum(map(bool, row.cells)))
        sample.append(_stripped(row))
        if len(sample) == SAMPLE_ROWS:
            break
    if header_row and (not sample or sample[0].number != header_row):
        raise InputError(f"Row {header_row} is empty, so it cannot be the header row.")
    if not sample:
        raise InputError("The file is empty.")
    return above, sample


def _stripped(row: Row) -> Row:
    return Row(row.number, list(map(str.strip, row.cells)))


def _name(cell: str) -> str:
    return " ".join(re.sub("[\u200b\ufeff]", "", unicodedata.normalize("NFC", cell)).split())


def _spans(numbers: Sequence[int]) -> str:
    if len(numbers) == 1:
        return f"row {numbers[0]:,}"
    if numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"rows {numbers[0]:,}–{numbers[-1]:,}"
    more = f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else ""
    return f"rows {', '.join(map(str, numbers[:5]))}{more}"
