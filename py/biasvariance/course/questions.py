"""Claims and lesson steps are alike: a question, the reader's guess, then the evidence."""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from biasvariance.course.evidence import Evidence

FOLDER = Path(__file__).parent

_studies: dict[object, Any] = {}


class Question(NamedTuple):
    """`ask`, `explanation` and `task` are Markdown, and `answer` is one of the `options`.

    `runs` and `figures` are as for `Evidence`; `links` gives some of the runs a link's text.
    `holds` are the comparisons between cited numbers on which the explanation rests. The tests
    check them, for several seeds.
    """

    title: str
    ask: str
    options: Sequence[str]
    answer: str
    verdict: str
    explanation: str
    runs: Mapping[str, str]
    figures: Sequence[str]
    links: Mapping[str, str]
    holds: Sequence[str]
    task: str = ""
    minutes: int = 0


def text(name: str) -> str:
    return (FOLDER / name).read_text("utf-8")


def questions(name: str) -> list[Question]:
    """The questions of `claims` or `lesson`."""
    return [Question(**fields) for fields in tomllib.loads(text(f"{name}.toml"))["question"]]


def gathered(addresses: Mapping[str, str], figures: Sequence[str]) -> Evidence:
    """Evidence with every run finished. Questions that share a study compute it once."""
    evidence = Evidence(addresses, figures)
    for name, (lab, settings) in evidence.runs.items():
        key = lab.id, *settings.simulated().values.values()
        if key not in _studies:
            _studies[key] = lab.study(settings)
        evidence.record(name, _studies[key])
    return evidence
