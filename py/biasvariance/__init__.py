"""See and measure why models fail to generalise.

>>> import biasvariance
>>> biasvariance.run("polynomial", degree=5).numbers["variance"]  # doctest: +SKIP
>>> biasvariance.diagnose("auto", frame, "price")  # doctest: +SKIP
"""

from typing import TYPE_CHECKING

from biasvariance.errors import InputError
from biasvariance.labs import run

if TYPE_CHECKING:
    from biasvariance.diagnosis.api import decompose, diagnose

__all__ = ["InputError", "decompose", "diagnose", "run"]


def __getattr__(name: str) -> object:
    """The page imports this package at start-up, so the diagnosis waits until it is asked for."""
    if name not in ("decompose", "diagnose"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from biasvariance.diagnosis import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
