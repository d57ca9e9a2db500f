"""Numbers as people write them: 1,234.5, 1.234,5, (12), €3, 7 kg.

A cell's shape is its text with every digit as 9. A column has few shapes however long it is, so
the patterns run on the shapes, and the cells are only cut and converted.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.tables.cells import JOINT, NO_VALUE

PLAIN = str.maketrans("０１２３４５６７８９．，−–－’\xa0\u202f\u2009", "0123456789.,---'   ")
SHAPE = str.maketrans("012345678", "9" * 9)
CURRENCY = r"[A-Z]{0,2}\$|[€£¥₹]|(?:USD|EUR|GBP|CHF) "
UNIT = rf"{CURRENCY}|%|°[CF]?|[kcm]?[mg]|m?[sl]|(?<= )[^\W\d][^\s9]{{0,9}}"


def _pattern(mark: str, other: str) -> re.Pattern[str]:
    whole = rf"9{{1,3}}(?:[{other}' ]999)+|99?(?:,99)+,999|9+"
    digits = rf"(?:(?:{whole})(?:[{mark}]9*)?|[{mark}]9+)(?:[eE][-+]?9+)?"
    return re.compile(
        rf"(?P<open>\()?(?P<sign>[-+])?(?:(?P<before>{CURRENCY}) ?(?P<late>[-(])?)?"
        rf"(?P<digits>{digits})(?P<trailing>-)?(?: ?(?P<after>{UNIT}))?(?P<close>\))?"
    )


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
# A thousands separator never follows a lone zero.
LEADING_ZERO = {mark: re.compile(rf"(?<![\d.,' ])0[{mark}]\d") for mark in ".,"}


class Form(NamedTuple):
    """Where a shape's digits are, and what stands round them."""

    digits: slice
    sign: int
    unit: str


class Numerals:
    """A column of stripped cells, seen as numbers under either decimal mark."""

    def __init__(self, cells: Sequence[str]) -> None:
        self._text = JOINT.join(cells).translate(PLAIN)
        self._shapes = self._text.translate(SHAPE).split(JOINT)
        counts = Counter(self._shapes)
        self._counts = {s: count for s, count in counts.items() if not NO_VALUE.fullmatch(s)}
        self._forms = {
            mark: {shape: form for shape in self._counts if (form := _form(shape, mark))}
            for mark in PATTERNS
        }

    def marks(self) -> list[str]:
        """The decimal marks under which the most cells are numbers. None, if no cell is."""
        read = {
            mark: sum(self._counts[shape] for shape in forms) for mark, forms in self._forms.items()
        }
        marks = [mark for mark in read if 0 < read[mark] == max(read.values())]
        if len(marks) == 2 and self.doubtful_mark():
            return [mark for mark in marks if LEADING_ZERO[mark].search(self._text)] or marks
        return marks

    def doubtful_mark(self) -> str:
        """The mark in cells such as 1.234, which are numbers under both readings."""
        both = "".join(self._forms["."].keys() & self._forms[","].keys())
        return next((mark for mark in ".," if f"9{mark}9" in both), "")

    def always_has(self, mark: str) -> bool:
        return all(mark in shape for shape in self._forms[mark])

    def strays(self, mark: str) -> list[int]:
        """The indices of the cells that are neither numbers nor missing."""
        odd = self._counts.keys() - self._forms[mark].keys()
        return [index for index, shape in enumerate(self._shapes) if shape in odd] if odd else []

    def units(self, mark: str) -> list[str]:
        """Sorted, with "" first if some numbers are bare."""
        return sorted({form.unit for form in self._forms[mark].values()})

    def are_long_codes(self) -> bool:
        """Whether these are identifiers with more digits than a float could tell apart."""
        return all(
            shape.isdecimal() for shape in self._counts
        ) and "9" * 17 in self._text.translate(SHAPE)

    def values(self, mark: str) -> Floats:
        """NaN for the missing and the strays."""
        forms, other = self._forms[mark], "," if mark == "." else "."
        plain = str.maketrans(mark, ".", f"{other}' ")
        if all(
            form.digits.stop == len(s) and s[: form.digits.start] in ("", "-")
            for s, form in forms.items()
        ):
            cells = self._text.translate(plain).split(JOINT)
            present = [c if s in forms else "nan" for c, s in zip(cells, self._shapes, strict=True)]
            return np.fromiter(map(float, present), np.float64, len(present))
        return np.array(
            [
                form.sign * float(cell[form.digits].translate(plain)) if form else np.nan
                for cell, form in zip(
                    self._text.split(JOINT), map(forms.get, self._shapes), strict=True
                )
            ]
        )


def _form(shape: str, mark: str) -> Form | None:
    match = PATTERNS[mark].fullmatch(shape) if len(shape) < 400 else None
    if not match or bool(match["open"] or match["late"] == "(") != bool(match["close"]):
        return None
    if mark == "," and ",99," in shape:  # Indian grouping goes with a decimal point.
        return None
    negative = match["close"] or match["trailing"] or match["late"] or match["sign"] == "-"
    unit = f"{match['before'] or ''}{match['after'] or ''}".strip()
    return Form(slice(*match.span("digits")), -1 if negative else 1, unit)
