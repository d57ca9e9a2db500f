"""A lab's settings: one valid value for each of its parameters."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from biasvariance.errors import InputError
from biasvariance.experiment.parameters import Number, Parameter, Whole


class Settings:
    """Subclass this and declare parameters as class attributes, in the order of their controls."""

    parameters: ClassVar[dict[str, Parameter[Any]]]

    def __init_subclass__(cls) -> None:
        cls.parameters = {name: p for name, p in vars(cls).items() if isinstance(p, Parameter)}

    def __init__(self, values: dict[str, Any]) -> None:
        self.values = values

    def check(self) -> None:
        """Raise `InputError` for a combination that cannot run. Called before any work starts."""

    @classmethod
    def parse(cls, given: Mapping[str, object]) -> Self:
        """Validate what the user gave. What they left out takes its default, or adapts to fit."""
        for name in given:
            if name not in cls.parameters:
                known = ", ".join(cls.parameters)
                raise InputError(f"There is no setting “{name[:40]}”. The settings are {known}.")
        values = {
            name: parameter.parse(given[name]) if name in given else parameter.default
            for name, parameter in cls.parameters.items()
        }
        return cls._fitted(values, fixed=set(given))

    def moved(self, name: str, given: object) -> Self:
        """Return the settings after one control moves. Those that it limits follow it down."""
        value = self.parameters[name].parse(given)
        return self._fitted(self.values | {name: value}, fixed={name})

    @property
    def changed(self) -> dict[str, Any]:
        """The values that differ from the defaults."""
        return {n: v for n, v in self.values.items() if v != self.parameters[n].default}

    def simulated(self) -> Self:
        """These settings without the view parameters, so that a simulation cannot read one."""
        return type(self)({n: v for n, v in self.values.items() if not self.parameters[n].view})

    @classmethod
    def _fitted(cls, values: dict[str, Any], fixed: set[str]) -> Self:
        limited = [p for p in cls.parameters.values() if isinstance(p, Number) and p.ceiling]
        for parameter in limited:
            ceiling = parameter.ceiling
            if (
                ceiling
                and ceiling.gives_way
                and parameter.name in fixed
                and ceiling.name not in fixed
            ):
                needed = values[parameter.name] - ceiling.offset
                values[ceiling.name] = max(values[ceiling.name], needed)
        # Ceilings chain (degree, highest degree, n), so lower values until none moves.
        while over := [p for p in limited if values[p.name] > p.highest(values)]:
            for parameter in over:
                highest = parameter.highest(values)
                if parameter.name in fixed:
                    kind = "a whole number" if isinstance(parameter, Whole) else "a number"
                    raise InputError(
                        f"{parameter.name} must be {kind} from {parameter.low} to {highest} here "
                        f"(at most {parameter.ceiling}), not {values[parameter.name]}."
                    )
                values[parameter.name] = highest
        settings = cls(values)
        settings.check()
        return settings


def refuse_above(limit: float, work: float, formula: str) -> None:
    """Refuse a run whose `work`, described by `formula`, is past `limit`."""
    if work > limit:
        raise InputError(
            f"This is too large to run: {formula} is {work:,.0f}, and the limit is {limit:,.0f}. "
            "Lower one of them."
        )
