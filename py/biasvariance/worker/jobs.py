"""The jobs that the page can order. Each yields `Progress`, and its last pause has the answer."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from biasvariance.diagnosis.options import DiagnosisOptions
from biasvariance.diagnosis.run import diagnose_sheet
from biasvariance.diagnosis.selection import select
from biasvariance.experiment.lab import Progress
from biasvariance.experiment.result import Result
from biasvariance.own_model import study
from biasvariance.own_model.code import OwnModel
from biasvariance.tables.options import ReadOptions
from biasvariance.tables.read import read_table
from biasvariance.tables.sheet import Sheet
from biasvariance.worker import preview

Given: TypeAlias = Mapping[str, object]
Job: TypeAlias = Iterator[Progress[Any]]


class Jobs:
    """`data` is the bytes of the reader's file. It is read once for each set of options."""

    def __init__(self) -> None:
        self.data = b""
        self._read: tuple[bytes, Given, Sheet] | None = None

    def describe(self, name: str, reading: Given) -> Job:
        yield Progress(1, lambda: preview.describe(self._sheet(name, reading)))

    def choose(self, name: str, reading: Given, options: Given) -> Job:
        selection = select(self._sheet(name, reading), DiagnosisOptions.parse(options))
        yield Progress(1, lambda: preview.choices(selection))

    def diagnose(self, name: str, reading: Given, options: Given) -> Job:
        return diagnose_sheet(self._sheet(name, reading), DiagnosisOptions.parse(options))

    def diagnose_own(self, code: str, name: str, reading: Given, options: Given) -> Job:
        sheet, chosen = self._sheet(name, reading), DiagnosisOptions.parse(options)
        model = OwnModel(code, chosen.seed)
        return _with_output(model, diagnose_sheet(sheet, chosen, model.candidate()))

    def decompose_own(self, code: str, options: Given) -> Job:
        settings = study.StudySettings.parse(options)
        model = OwnModel(code, settings.seed)
        return _with_output(model, study.run(model, settings))

    def _sheet(self, name: str, reading: Given) -> Sheet:
        if not (self._read and self._read[0] is self.data and self._read[1] == reading):
            self._read = None  # Frees the old table first.
            self._read = self.data, reading, read_table(self.data, name, ReadOptions.parse(reading))
        return self._read[2]


def _with_output(model: OwnModel, work: Iterator[Progress[Result]]) -> Job:
    """The answer is the result, and whatever the model printed."""
    for progress in work:
        yield Progress(progress.done)
    assert progress.estimate
    result = progress.estimate()
    yield Progress(1, lambda: (result, model.printed))
