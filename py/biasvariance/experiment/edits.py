"""The reader's own changes to the training set that a lab shows, as one setting.

They are kept as changes, such as `3:0.4:-1,7:removed,a:0.5:2`, so that a link stays short and they
outlast other settings: point 3 is moved, point 7 is removed, and a point of kind `a` is added.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.experiment.figure import Axis, Handles
from biasvariance.experiment.parameters import Parameter

NONE = "none"
MOST_EDITS = 100
DECIMALS = 4  # Inputs any closer could make a polynomial through them overflow.
_NUMBER = r"(-?(?:\d{1,3}(?:\.\d{0,20})?|\.\d{1,20}))"
_EDIT = re.compile(rf"([1-9]\d{{0,3}}|[a-z]):(?:{_NUMBER}:{_NUMBER}|removed)", re.ASCII)
LEFT_OUT = (
    "Some edits are left out: they name a point that this set lacks, lie outside the figure, or "
    "would remove every point."
)


class Edit(NamedTuple):
    """`point` is a drawn point's number or a new point's kind. Without a `place`, it is removed."""

    point: str
    place: tuple[float, float] | None

    def __str__(self) -> str:
        parts = [np.format_float_positional(value + 0.0, trim="-") for value in self.place or ()]
        return ":".join([self.point, *(parts or ["removed"])])


class Edited(NamedTuple):
    """The points after the edits, and the note to show if some edits did not apply."""

    points: Handles
    changed: bool
    notes: list[str]


class EditList(list[Edit]):
    """A drawn point's id is its number from 1. An added one's is ~ its index in this list."""

    @classmethod
    def read(cls, text: str) -> Self:
        """Raises `ValueError` for text of another form."""
        edits = cls()
        for item in [] if text in ("", NONE) else text.split(",", MOST_EDITS):
            if not (match := _EDIT.fullmatch(item)):
                raise ValueError(item)
            x, y = (round(float(number or 0), DECIMALS) for number in match.groups()[1:])
            edits.append(Edit(match[1], (x, y) if match[2] else None))
        return edits

    def __str__(self) -> str:
        return ",".join(map(str, self)) or NONE

    def add(self, kind: str, place: tuple[float, float]) -> int:
        self.append(Edit(kind, place))
        return ~(len(self) - 1)

    def put(self, id: int, place: tuple[float, float] | None) -> None:
        """Move a point or, with no place, remove it. A move changes no point's id."""
        points = [edit.point for edit in self]
        if id < 0:
            self[~id : ~id + 1] = [Edit(points[~id], place)] if place else []
        elif str(id) in points:
            self[points.index(str(id))] = Edit(str(id), place)
        else:
            self.append(Edit(str(id), place))

    def apply(self, x: Floats, y: Floats, kinds: list[str], axes: tuple[Axis, Axis]) -> Edited:
        points = dict(enumerate(zip(x.tolist(), y.tolist(), kinds, strict=True), start=1))
        applied = 0
        for index, (point, place) in enumerate(self):
            id = int(point) if point.isdigit() else ~index
            if (id > 0 and id not in points) or not (
                _within(place, axes) if place else len(points) > 1
            ):
                continue
            applied += 1
            if place:
                points[id] = (*place, points[id][2] if id > 0 else point)
            else:
                del points[id]
        across, up, kept_kinds = zip(*points.values(), strict=True)
        handles = Handles(list(points), np.array(across), np.array(up), kept_kinds)
        return Edited(handles, applied > 0, [LEFT_OUT] if applied < len(self) else [])


def _within(place: tuple[float, float], axes: tuple[Axis, Axis]) -> bool:
    return all(axis.low <= value <= axis.high for axis, value in zip(axes, place, strict=True))


class Edits(Parameter[str]):
    """Edits to the points of a lab's first figure. `kinds` maps a letter to what it adds."""

    listed = False

    def __init__(self, kinds: Mapping[str, str]) -> None:
        help = "Changes to the one training set that is drawn. The study's averages ignore them."
        super().__init__(NONE, "Edited points", help, view=True, folded=True)
        self.kinds = kinds

    @property
    def allowed(self) -> str:
        added = ", ".join(f"{kind}:X:Y adds {name}" for kind, name in self.kinds.items())
        return (
            f"{NONE}, or up to {MOST_EDITS} changes joined by commas, at most one for each point "
            f"(3:X:Y moves point 3, 3:removed removes it, {added})"
        )

    def parse(self, given: object) -> str:
        try:
            edits = EditList.read(str(given))
        except ValueError:
            raise self.refusal(given) from None
        drawn = [point for point, _ in edits if point.isdigit()]
        added = [point for point, place in edits if point in self.kinds and place]
        if len(set(drawn)) + len(added) != len(edits) or len(edits) > MOST_EDITS:
            raise self.refusal(given)
        return str(edits)
