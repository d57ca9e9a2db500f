"""Dates as people write them, as days since 1970."""

import math
import re
from datetime import UTC, datetime

MONTHS = "january february march april may june july august september october november december"
MONTH_NUMBERS = {
    name[:length]: str(number)
    for number, name in enumerate(MONTHS.split(), 1)
    for length in (3, 4, 9)
}
ISO = re.compile(r"\d{4}-\d\d-\d\d")
WRITTEN = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?(?:[-/. ]|\. )(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?"
    r"(?:(?:[-/. ]|[.,] )(\d{1,4}))?"
    r"(?:(?:,? |t)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?(?:z|utc|gmt)?)?"
)
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def is_date(cell: str) -> bool:
    """In any order of day, month and year."""
    shaped = ISO.match(cell) or WRITTEN.fullmatch(cell.lower())
    return bool(shaped) and any(not math.isnan(days(cell, o)) for o in ("dmy", "mdy", "ymd"))


def days(cell: str, order: str) -> float:
    """NaN if it is no date. `order` applies only where the cell does not show its own."""
    try:
        moment = datetime.fromisoformat(cell) if ISO.match(cell) else _written(cell.lower(), order)
    except (ValueError, OverflowError):
        return math.nan
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - EPOCH).total_seconds() / 86400


def _written(cell: str, order: str) -> datetime:
    match = WRITTEN.fullmatch(cell)
    if not match:
        raise ValueError(cell)
    first, second, third, hour, minute, seconds, half = match.groups()
    if third is None:  # A month: 2024-03, 03/2024 or Mar 2024.
        month, year = (second, first) if first.isdecimal() and len(first) == 4 else (first, second)
        if len(year) != 4 or "." in cell or not "1500" < year < "2500":
            raise ValueError(cell)
        day = "1"
    else:
        if first.isdecimal() and len(first) == 4:
            order = "ymd"
        elif first.isalpha():
            order = "mdy"
        elif (second.isalpha() or f"{first}.{second}." in cell) and order == "mdy":
            order = "dmy"
        day, month, year = ((first, second, third)[order.index(part)] for part in "dmy")
    if len(year) not in (2, 4):
        raise ValueError(cell)
    century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour or 0)
    whole, micro = divmod(round(float(seconds or 0) * 1e6), 10**6)
    date = int(year) + century, int(MONTH_NUMBERS.get(month, month)), int(day)
    return datetime(*date, hours, int(minute or 0), whole, micro)
