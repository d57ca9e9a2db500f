"""A whole diagnosis, from a sheet to a result."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from biasvariance.diagnosis.candidates import built_in
from biasvariance.diagnosis.curves import can_leave_one_out
from biasvariance.diagnosis.findings import present
from biasvariance.diagnosis.fitting import Candidate
from biasvariance.diagnosis.notes import Context
from biasvariance.diagnosis.options import DiagnosisOptions
from biasvariance.diagnosis.problem import Problem, prepare
from biasvariance.diagnosis.selection import select
from biasvariance.diagnosis.study import measure
from biasvariance.drawing.report import Report
from biasvariance.errors import InputError
from biasvariance.experiment.lab import Progress
from biasvariance.experiment.result import Result
from biasvariance.experiment.settings import Settings
from biasvariance.models.catalogue import MODELS
from biasvariance.tables.sheet import Sheet


def diagnose_sheet(
    sheet: Sheet, options: DiagnosisOptions, own: Candidate | None = None
) -> Iterator[Progress[Result]]:
    """Pause after each batch of fits. Only the last pause has a result.

    `own`, from `candidates.own_model`, takes the place of `options.model`.
    """
    selection = select(sheet, options, as_given=own is not None and own.reads_rows)
    problem = prepare(sheet, selection, options)
    contenders, rivals = _line_up(problem, options, own)
    yield Progress(0)
    work = measure(problem, contenders, rivals, options)
    try:
        while True:
            yield Progress(min(next(work), 0.999))
    except StopIteration as stop:
        result = present(
            stop.value, Context(sheet, options, selection, problem, contenders, rivals)
        )
    yield Progress(1, lambda: result)


def report(sheet: Sheet, options: DiagnosisOptions, own: Candidate | None = None) -> Report:
    """Run `diagnose_sheet` to its end."""
    (last,) = deque(diagnose_sheet(sheet, options, own), maxlen=1)
    assert last.estimate
    return Report("diagnose", params(options, own), last.estimate())


def params(options: Settings, own: Candidate | None) -> dict[str, object]:
    """The options as JSON would give them back."""
    given = {name: list(v) if isinstance(v, tuple) else v for name, v in options.values.items()}
    return given | ({"model": own.name} if own else {})


def _line_up(
    problem: Problem, options: DiagnosisOptions, own: Candidate | None
) -> tuple[list[Candidate], list[Candidate]]:
    """The models to choose among, and those only to compare with."""
    if own:
        contenders, others = [_with_options(own, options)], list(MODELS)
    elif options.model != "auto":
        contenders = [built_in(options.model, problem, options)]
        others = [name for name in MODELS if name != options.model]
    elif options.grid or options.current is not None:
        raise InputError("grid and current are settings of one model, so name the model too.")
    else:
        contenders, others = [built_in(name, problem) for name in MODELS], []
    if options.cv == "loo":
        others += [each.name for each in contenders if not can_leave_one_out(problem, each)]
        contenders = [each for each in contenders if can_leave_one_out(problem, each)]
        if not contenders:
            raise InputError(
                f"Leaving out each of {len(problem.y):,} rows in turn would take too long here. "
                "Give cv a number, such as 10."
            )
    return contenders, [built_in(name, problem) for name in others if options.compare == "all"]


def _with_options(own: Candidate, options: DiagnosisOptions) -> Candidate:
    knobs = list(options.grid or own.knobs.tolist())
    if options.current is None:
        return own._replace(knobs=np.array(knobs))
    knobs += [] if options.current in knobs else [options.current]
    return own._replace(knobs=np.array(knobs), current=knobs.index(options.current))
