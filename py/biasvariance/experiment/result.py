"""What a lab reports: named numbers, tables, figures and a caption that cites them."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from biasvariance.experiment.figure import Figure

Value: TypeAlias = int | float | str


class Quantity(NamedTuple):
    """One number. `percent` shows a share as a percentage; `headline` puts it by the figures."""

    label: str
    value: float | np.number[Any]
    percent: bool = False
    headline: bool = False

    @property
    def plain(self) -> float:
        value: float = np.asarray(self.value).item()
        return value


class Column(NamedTuple):
    """Numbers, or text that names the rows."""

    label: str
    values: ArrayLike
    percent: bool = False

    @property
    def plain(self) -> list[Value]:
        values: list[Value] = np.asarray(self.values).tolist()
        return values


class Table(NamedTuple):
    """`current` is the index of the row that the controls point at."""

    title: str
    columns: Mapping[str, Column]
    current: int | None = None

    def rows(self) -> list[dict[str, Value]]:
        columns = [column.plain for column in self.columns.values()]
        return [dict(zip(self.columns, row, strict=True)) for row in zip(*columns, strict=True)]

    def quantities(self, row: int, headline: Sequence[str] = ()) -> dict[str, Quantity]:
        """One row's numbers, under the names of their columns."""
        return {
            name: Quantity(column.label, value, column.percent, name in headline)
            for name, column in self.columns.items()
            if not isinstance(value := np.asarray(column.values)[row], str)
        }


class Result(NamedTuple):
    """`verdict` is a few words. In it, `caption` and `notes`, `{name}` cites a quantity.

    The first two figures stand beside the controls.
    """

    verdict: str
    caption: str
    quantities: Mapping[str, Quantity]
    tables: Mapping[str, Table]
    figures: Sequence[Figure]
    notes: Sequence[str] = ()


def json_value(value: Value) -> Value | None:
    """JSON has no infinity and no NaN."""
    return None if isinstance(value, float) and not math.isfinite(value) else value
