"""The preview of a table's columns, and which of them the reader has ticked as features."""

from collections.abc import Mapping
from typing import Any

from biasvariance.errors import InputError

ROLES = {"target": "Target", "groups": "Groups", "time": "Time order"}


class Columns:
    """Until the reader ticks or unticks one, the diagnosis chooses the features."""

    def __init__(self, body: Any) -> None:
        self._body = body
        self._rows: dict[str, tuple[Any, Any]] = {}
        self._unfit: Mapping[str, str] = {}
        self._wanted: set[str] = set()
        self.by_hand = False

    def show(self, preview: Mapping[str, Any]) -> None:
        self.by_hand &= preview["names"] == list(self._rows)
        self._body.innerHTML = preview["html"]
        boxes, cells = (self._body.querySelectorAll(what) for what in ("input", "[data-use]"))
        self._rows = dict(zip(preview["names"], zip(boxes, cells, strict=True), strict=True))
        self._unfit = preview["unfit"]
        if not self.by_hand:
            self.reset()

    def reset(self) -> None:
        self.by_hand, self._wanted = False, self._rows.keys() - self._unfit.keys()

    def toggle(self, box: Any) -> None:
        self.by_hand = True
        (self._wanted.add if box.checked else self._wanted.discard)(box.value)

    def features(self, options: Mapping[str, object]) -> list[str]:
        """Empty if the choice is left to the diagnosis."""
        if not self.by_hand:
            return []
        taken = _roles(options)
        if features := [name for name in self._rows if name in self._wanted and name not in taken]:
            return features
        raise InputError("Tick at least one column to predict from.")

    def mark(self, options: Mapping[str, object], choices: Mapping[str, Any] | None = None) -> None:
        """Say what each column is used for. `choices` are the diagnosis's, once they are known."""
        taken, left_out = _roles(options), choices["left_out"] if choices else {}
        if choices and not self.by_hand:
            self._wanted = {*choices["features"], *(taken.keys() - self._unfit.keys())}
        for name, (box, cell) in self._rows.items():
            wanted = name in self._wanted and name not in taken
            reason = left_out.get(name) or ("" if wanted else self._unfit.get(name))
            box.checked, box.disabled = wanted, name in taken
            use = f"Left out: {reason}" if reason else "Feature" if wanted else "Left out"
            cell.textContent = cell.dataset.use = taken.get(name, use)


def _roles(options: Mapping[str, object]) -> dict[str, str]:
    return {str(options[role]): text for role, text in ROLES.items() if role in options}
