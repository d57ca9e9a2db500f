"""Where the table starts and ends, among titles, units, totals and notes."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from biasvariance.tables.cells import Row, is_value, is_word

TOTAL = re.compile(
    r"(?:grand |sub-?)?(?:totals?|totale|totaal|sum|summe|suma|gesamt|average|mean|итого|合計|合计)"
    r"(?: général| general)?\s?:?",
    re.IGNORECASE,
)
RUN = 5  # This many rows of data together end the search for a header.


class Layout:
    """What a typical row is like, judged from the first rows that are not empty."""

    def __init__(self, sample: Sequence[Row]) -> None:
        self._sample = sample
        # Some programs leave an empty line after every row. A gap is more than that.
        self._step = min((b.number - a.number for a, b in pairwise(sample)), default=1)
        counts = sorted(map(_filled, sample))
        self._typical = counts[len(counts) // 2]
        self._length = Counter(len(row.cells) for row in reversed(sample)).most_common(1)[0][0]
        full = [row.cells for row in sample if 2 * _filled(row) >= self._typical]
        self._numeric = [
            index
            for index, column in enumerate(zip_longest(*full, fillvalue=""))
            if _mostly_values(column)
        ]

    def header(self) -> Row | None:
        """The row with the most distinct words among those above the data."""
        wide = [row for row in self._sample if 2 * _filled(row) >= self._typical]
        if not self._numeric:
            return next(row for row in wide if _filled(row) >= self._typical)
        candidates, run, gaps = [], 0, 0
        for before, row in pairwise([wide[0], *wide]):
            if row.number > before.number + self._step:
                run, gaps = 0, gaps + 1
            if self._words(row):
                names = {cell for cell in row.cells if is_word(cell) and not cell.endswith(":")}
                beyond = sum(map(bool, row.cells[self._length :]))
                remark = row.cells[0].startswith("#")
                candidates.append(((len(names) - 2 * beyond, not remark, gaps, -row.number), row))
            elif (run := run + 1) == RUN:
                break
        best = max(candidates)[1] if candidates else None
        # A stray word in the data of a table without names is no header.
        data = next((row for row in wide if self._values(row) and not self._words(row)), None)
        if best and not (data and data.number < best.number and self._values(best)):
            return best
        return wide[0] if self._counts_up(wide[0]) and not self._counts_up(wide[-1]) else None

    def first_data(self) -> Row:
        """Where a table without a header starts."""
        return next(row for row in self._sample if 2 * _filled(row) > self._typical)

    def is_subheading(self, row: Row) -> bool:
        """Whether a row just below the header holds units, or is a ruled line."""
        if all(re.fullmatch(r"[-=:+]*", cell) for cell in row.cells):
            return True
        if all(re.fullmatch(r"|[(\[].*[)\]]", cell) and not is_value(cell) for cell in row.cells):
            return True
        return not self._values(row) and self._words(row) > 0 and not self._repeats_a_word(row)

    def end(self, rows: Sequence[Row]) -> int:
        """How many of the last rows of the file come before its totals and notes."""
        end = len(rows)
        for index in range(len(rows) - 1, 0, -1):
            row = rows[index]
            sparse = 2 * _filled(row) <= self._typical
            ragged = len(row.cells) != self._length
            is_note = not self._values(row) and (sparse or ragged)
            is_note |= (
                bool(self._words(row)) and not self._values(row) and _filled(row) < self._typical
            )
            if not (is_note or self._is_total(row) or sparse or self._words(row)):
                break
            after_gap = row.number > rows[index - 1].number + self._step
            if after_gap or (index == end - 1 and (is_note or self._is_total(row))):
                end = index
        return end

    def _is_total(self, row: Row) -> bool:
        label = next(filter(None, row.cells))
        return bool(TOTAL.fullmatch(label)) and not any(
            label in other.cells for other in self._sample if other.number < row.number
        )

    def _repeats_a_word(self, row: Row) -> bool:
        """Whether a row has a category that the rows below it have too, as data would."""
        below = [other.cells for other in self._sample if other.number > row.number]
        return any(
            cell == other and is_word(cell)
            for cells in below
            for cell, other in zip(row.cells, cells, strict=False)
        )

    def _in_numeric(self, row: Row) -> list[str]:
        return [row.cells[index] for index in self._numeric if index < len(row.cells)]

    def _values(self, row: Row) -> int:
        return sum(map(is_value, self._in_numeric(row)))

    def _words(self, row: Row) -> int:
        return sum(map(is_word, self._in_numeric(row)))

    def _counts_up(self, row: Row) -> bool:
        """Whether a row's numbers are names: years, wavelengths or a data frame's 0, 1, 2."""
        cells = list(filter(None, self._in_numeric(row)))
        if len(cells) < 2 or not all(cell.isdecimal() and len(cell) < 5 for cell in cells):
            return False
        numbers = list(map(int, cells))
        steps = {after - before for before, after in pairwise(numbers)}
        years = 1800 <= min(numbers) <= max(numbers) <= 2200 and min(steps) > 0
        even = len(steps) == 1 and min(steps) > 0
        return years or (even and (len(numbers) > 3 or numbers[:2] == [0, 1]))


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _mostly_values(column: Sequence[str]) -> bool:
    """The first cell may be a heading, so it does not count against the column."""
    values = sum(count for cell, count in Counter(column).items() if is_value(cell))
    return 2 * values >= len(column) or (values > 0 and values >= sum(map(is_word, column[1:])))
