"""The usual way to do a lab's work. Each module in peers/ lists its own as `PEERS`."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple


class Peer(NamedTuple):
    """`study(settings)` does the same work on the same draws, and returns numbers under the page's
    names (`bias2`, `curve.3.variance`), which must agree with ours to `tolerance`, relatively.

    `goal` is how many times faster than this the browser is meant to be.
    """

    lab: str
    name: str
    study: Callable[[Any], Mapping[str, float]]
    goal: float = 2
    tolerance: float = 1e-6
