"""How large a table may be."""

from biasvariance.errors import InputError

MOST_BYTES = 50 * 2**20
MOST_ROWS = 500_000
MOST_COLUMNS = 1_000
MOST_UNPACKED_BYTES = 250 * 2**20
MOST_CELLS = 25_000_000  # A sheet is held as a full rectangle, however empty.


def check_bytes(size: int) -> None:
    """Call this with a file's size before loading it."""
    if size > MOST_BYTES:
        raise InputError(
            f"The file is larger than the limit of {MOST_BYTES >> 20} MB. "
            "Keep a sample of its rows, or only the columns that you need."
        )


def check_shape(rows: int = 0, columns: int = 0) -> None:
    if rows > MOST_ROWS:
        raise InputError(
            f"The table has more than {MOST_ROWS:,} rows, the limit. Keep a sample of them."
        )
    if columns > MOST_COLUMNS:
        raise InputError(
            f"The table has {columns:,} columns, and the limit is {MOST_COLUMNS:,}. "
            "Keep only those that you need."
        )
