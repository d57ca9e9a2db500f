"""A lab: simulate a whole sweep once, then present any point along it."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from biasvariance.experiment.result import Result
from biasvariance.experiment.settings import Settings

S = TypeVar("S", bound=Settings)
Study = TypeVar("Study")


class Progress(NamedTuple, Generic[Study]):
    """A pause in a simulation, at which the page may draw or drop the run.

    `estimate` summarises the work so far. It is called only when someone will look, and before
    the simulation resumes. The last pause must have one; earlier ones may have nothing to show.
    """

    done: float
    estimate: Callable[[], Study] | None = None


class Preset(NamedTuple):
    name: str
    params: Mapping[str, object]


class Lab(NamedTuple, Generic[S, Study]):
    """`simulate` should pause every 20 ms or so; `present` should take less than 5 ms."""

    id: str
    title: str
    question: str
    settings: type[S]
    simulate: Callable[[S], Iterator[Progress[Study]]]
    present: Callable[[S, Study], Result]
    presets: Sequence[Preset]

    def study(self, settings: S) -> Study:
        """Run the simulation to its end."""
        (last,) = deque(self.simulate(settings.simulated()), maxlen=1)
        assert last.estimate, "a simulation's last pause must carry an estimate"
        return last.estimate()

    def result(self, settings: S) -> Result:
        return self.present(settings, self.study(settings))

    def describe(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "title": self.title,
            "params": [p.describe() for p in self.settings.parameters.values() if p.listed],
            "presets": [{"name": name, "params": dict(params)} for name, params in self.presets],
        }
