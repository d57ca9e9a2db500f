"""A parameter, declared once: its control, URL key, flag and validation all derive from this."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Self, TypeVar, overload

from biasvariance.errors import InputError

if TYPE_CHECKING:
    from biasvariance.experiment.settings import Settings

T = TypeVar("T")
N = TypeVar("N", int, float)


class Ceiling(NamedTuple):
    """An upper limit set by another parameter: at most `name` + `offset`.

    With `gives_way`, asking for more raises that other parameter, unless it was given too.
    """

    name: str
    offset: int = 0
    gives_way: bool = False

    def __str__(self) -> str:
        sign = "+" if self.offset > 0 else "−"
        return f"{self.name} {sign} {abs(self.offset)}" if self.offset else self.name


class Parameter(Generic[T]):
    """A class attribute of `Settings` that reads as its value on an instance.

    `view` marks a parameter that only chooses what to show of a finished simulation, so moving it
    recomputes nothing. `folded` puts its control under "More settings".
    """

    name: str
    listed = True  # Whether it has a range or choices, and so a control and a description.

    def __init__(
        self, default: T, label: str, help: str, *, view: bool = False, folded: bool = False
    ) -> None:
        self.default, self.label, self.help = default, label, help
        self.view, self.folded = view, folded

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, settings: None, owner: type) -> Self: ...
    @overload
    def __get__(self, settings: Settings, owner: type) -> T: ...
    def __get__(self, settings: Settings | None, owner: type) -> Self | T:
        if settings is None:
            return self
        value: T = settings.values[self.name]
        return value

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def allowed(self) -> str:
        """The valid values, in words that follow "must be"."""
        raise NotImplementedError

    def parse(self, given: object) -> T:
        """Return the value that `given` (text or a number) stands for, or raise `InputError`."""
        raise NotImplementedError

    def describe(self) -> dict[str, Any]:
        return {"name": self.name, "default": self.default, "label": self.label, "help": self.help}

    def refusal(self, given: object) -> InputError:
        shown = str(given)
        shown = shown if len(shown) <= 40 else shown[:40] + "…"
        return InputError(f"{self.name} must be {self.allowed}, not “{shown}”.")


class Number(Parameter[N]):
    """A number in a closed range. `step` is the slider's; any value in range may be typed."""

    low: N
    high: N
    step: N

    def __init__(
        self,
        default: N,
        low: N,
        high: N,
        label: str,
        help: str,
        *,
        step: N | None = None,
        log: bool = False,
        ceiling: Ceiling | None = None,
        view: bool = False,
        folded: bool = False,
    ) -> None:
        Parameter.__init__(self, default, label, help, view=view, folded=folded)
        self.low, self.high, self.step = low, high, step or 1
        self.log, self.ceiling = log, ceiling

    def highest(self, values: Mapping[str, Any]) -> N:
        """The top of the range, given the other parameters' values."""
        if self.ceiling is None:
            return self.high
        limit: N = values[self.ceiling.name] + self.ceiling.offset
        return min(self.high, limit)

    def describe(self) -> dict[str, Any]:
        limit = {"at_most": str(self.ceiling)} if self.ceiling else {}
        return super().describe() | {"min": self.low, "max": self.high, "step": self.step} | limit

    def in_range(self, given: object) -> float:
        try:
            value = float(str(given))
        except ValueError:
            value = math.nan
        if not self.low <= value <= self.high:
            raise self.refusal(given)
        return value + 0.0  # Turns -0.0 into 0.0.


class Whole(Number[int]):
    @property
    def allowed(self) -> str:
        return f"a whole number from {self.low} to {self.high}"

    def parse(self, given: object) -> int:
        value = self.in_range(given)
        if not value.is_integer():
            raise self.refusal(given)
        return int(value)


class Real(Number[float]):
    @property
    def allowed(self) -> str:
        return f"a number from {self.low:g} to {self.high:g}"

    def parse(self, given: object) -> float:
        return self.in_range(given)


class Choice(Parameter[str]):
    """One of a few named options. `choices` maps each value to what the reader sees."""

    def __init__(
        self,
        default: str,
        choices: Mapping[str, str],
        label: str,
        help: str,
        *,
        view: bool = False,
        folded: bool = False,
    ) -> None:
        super().__init__(default, label, help, view=view, folded=folded)
        self.choices = choices

    @property
    def allowed(self) -> str:
        return "one of " + ", ".join(self.choices)

    def parse(self, given: object) -> str:
        if str(given) not in self.choices:
            raise self.refusal(given)
        return str(given)

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"choices": list(self.choices)}


class Text(Parameter[str]):
    """Free text, such as a column's name."""

    @property
    def allowed(self) -> str:
        return "text"

    def parse(self, given: object) -> str:
        return str(given)


class Seed(Whole):
    """A seed: its size means nothing, so it gets a box and no slider."""

    def __init__(
        self,
        default: int = 0,
        label: str = "Seed",
        help: str = "The same seed always gives the same draws.",
    ) -> None:
        super().__init__(default, 0, 2**32 - 1, label, help, folded=True)
