"""The labs. Each is a module here that defines `LAB`, beside a Markdown text of the same name."""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from biasvariance.drawing.report import Report
from biasvariance.errors import InputError
from biasvariance.experiment.lab import Lab

# In reading order. A lab that is not named here is still found, and comes last.
CHAPTERS = {
    "The theory": (
        "polynomial",
        "loss",
        "selection",
        "knn",
        "dimensions",
        "inference",
        "double-descent",
    ),
    "The cures": ("learning-curve", "remedies", "network", "bootstrap"),
}


@cache
def texts() -> dict[str, Path]:
    """Each lab's text by id, in reading order. Listing these imports no lab."""
    found = {p.stem.replace("_", "-"): p for p in sorted(Path(__file__).parent.glob("*.md"))}
    order = [name for chapter in CHAPTERS.values() for name in chapter if name in found]
    return {name: found[name] for name in order} | found


def load(name: str) -> Lab[Any, Any]:
    if name not in texts():
        raise InputError(f"There is no lab “{name[:40]}”. The labs are {', '.join(texts())}.")
    lab: Lab[Any, Any] = import_module(f"{__name__}.{texts()[name].stem}").LAB
    return lab


def load_all() -> list[Lab[Any, Any]]:
    return [load(name) for name in texts()]


def run(lab: str, /, **params: object) -> Report:
    """Run a lab with these settings, and the defaults for the rest."""
    chosen = load(lab)
    settings = chosen.settings.parse(params)
    return Report(lab, settings.values, chosen.result(settings))
