"""A user's table as typed columns, whatever it was read from."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from biasvariance.arrays import Floats
from biasvariance.errors import InputError

Kind: TypeAlias = Literal["number", "category", "date", "text"]


class Field(NamedTuple):
    """One column. NaN is missing, a date is days since 1970, and the rest index `levels`.

    "text" is a category with too many levels to learn from, such as names.

    `problem` says why a column cannot be read without a guess, and what would settle it. Such a
    column is text. It is harmless while unused, and whoever would use it must call `checked`.
    """

    name: str
    kind: Kind
    values: Floats
    levels: Sequence[str] = ()
    problem: str = ""

    def checked(self) -> "Field":
        if self.problem:
            raise InputError(self.problem)
        return self


class Sheet(NamedTuple):
    """`notes` say what was skipped and why. `sheets` are a workbook's, and `name` the one read."""

    fields: Sequence[Field]
    rows: int
    notes: Sequence[str] = ()
    sheets: Sequence[str] = ()
    name: str = ""

    def field(self, name: str) -> Field:
        """The column that a user means by `name`. Case and spacing count only to break a tie."""
        found = [field for field in self.fields if field.name == name] or [
            field for field in self.fields if _loose(field.name) == _loose(name)
        ]
        if len(found) != 1:
            known = listed([field.name for field in self.fields])
            # The cause is often in how the file was read: its encoding, sheet or header.
            missing = f"There is no column {quoted(name)}. The columns are {known}."
            raise InputError(" ".join([missing, *self.notes]))
        return found[0].checked()


def quoted(text: str) -> str:
    """A user's text, short enough for a message."""
    return f"“{text if len(text) <= 60 else text[:60] + '…'}”"


def listed(texts: Sequence[str], most: int = 20) -> str:
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(map(quoted, texts[:most])) + more


def _loose(name: str) -> str:
    return " ".join(name.split()).casefold()
