"""What a reader should know about the rows and columns behind a diagnosis."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from biasvariance.diagnosis import columns
from biasvariance.diagnosis.bootstrap import most_scored
from biasvariance.diagnosis.encoding import Encoding
from biasvariance.diagnosis.fitting import Candidate
from biasvariance.diagnosis.folds import MOST_SCORED, NESTED_FOLDS
from biasvariance.diagnosis.options import DiagnosisOptions
from biasvariance.diagnosis.problem import Problem
from biasvariance.diagnosis.selection import Selection
from biasvariance.models.catalogue import MODELS
from biasvariance.tables.sheet import Sheet, listed, quoted

LOPSIDED = 0.85
FEW_VALUES = 10


class Context(NamedTuple):
    sheet: Sheet
    options: DiagnosisOptions
    selection: Selection
    problem: Problem
    contenders: Sequence[Candidate]
    rivals: Sequence[Candidate] = ()


def data_notes(context: Context) -> list[str]:
    """Plain text, in which braces are only braces."""
    parts = (_rows, _columns, _encoding, _target, _sizes)
    return [*context.sheet.notes, *(note for part in parts for note in part(context))]


def near_copies(problem: Problem) -> list[str]:
    return [
        feature.name
        for feature in problem.features
        if columns.gives_away(feature.values, feature.levels > 0, problem.y, problem.classes)
    ]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _rows(context: Context) -> Iterator[str]:
    problem, split = context.problem, context.selection.split
    for reason, count in context.selection.dropped.items():
        yield f"Dropped {_count(count, 'row')} with {reason}."
    if problem.copies:
        yield (
            f"Found {_count(problem.copies, 'duplicate row')}. A row and its copies are held out "
            "together, so that none is predicted from its own twin."
        )
    if split and problem.times is None:
        yield f"Rows with the same {quoted(split.name)} are held out together."
    elif split:
        yield f"Each fit is scored only on rows that come later in {quoted(split.name)}."


def _columns(context: Context) -> Iterator[str]:
    selection, reasons = context.selection, dict[str, list[str]]()
    for name, reason in selection.left_out.items():
        reasons.setdefault(reason, []).append(name)
    for reason, names in reasons.items():
        hint = "" if reason in columns.USELESS else " To use such a column, name it as a feature."
        yield f"Left out as {reason}: {listed(names)}.{hint}"
    if context.contenders[0].reads_rows and not context.options.features:
        suspects = [f.name for f in selection.features if columns.has_identifying_name(f)]
        if suspects:
            yield f"The estimator was given {listed(suspects)}, which may only identify the rows."
    if selection.split:
        return
    for name in reasons.get(columns.IDENTIFIER, []):
        values = context.sheet.field(name).values[selection.used]
        if len(np.unique(values)) < 0.9 * context.problem.unit_count:
            yield (
                f"Rows share values of {quoted(name)}. If new cases will have new values, name it "
                "as the groups, or the errors here may be too low."
            )
    dates = [field.name for field in selection.features if field.kind == "date"]
    if dates:
        yield f"If the aim is to predict the future, name {quoted(dates[0])} as the time order."


def _encoding(context: Context) -> Iterator[str]:
    if all(model.reads_rows for model in (*context.contenders, *context.rivals)):
        return
    encoding = Encoding(context.problem.features)
    whose = "For the built-in models, each" if context.contenders[0].reads_rows else "Each"
    if encoding.incomplete:
        names = listed(encoding.incomplete)
        yield f"{whose} fit fills the gaps in {names} with the mean of its own training rows."
    if encoding.crowded:
        names, most = listed(encoding.crowded), encoding.most_levels
        yield f"{whose} fit tells apart only the {most} commonest values of {names}."


def _target(context: Context) -> Iterator[str]:
    problem, name = context.problem, quoted(context.selection.target.name)
    values, counts = np.unique(problem.y, return_counts=True)
    if not problem.classes:
        few = len(values) <= min(FEW_VALUES, len(problem.y) / 5) and not (values % 1).any()
        if few and context.options.task == "auto":
            yield (
                f"{name} has only {len(values)} values, and was taken as a quantity. If they are "
                "codes for classes, set the task to classification."
            )
        return
    if counts.max() >= LOPSIDED * counts.sum():
        yield (
            f"One class has {counts.max() / counts.sum():.0%} of the rows, so the error rate says "
            "little about the others."
        )
    if counts.min() < NESTED_FOLDS:
        yield f"The rarest class has only {_count(counts.min(), 'row')}, too few for every fold."


def _sizes(context: Context) -> Iterator[str]:
    rows, models = len(context.problem.y), (*context.contenders, *context.rivals)
    if cut := [f"{model.name} {model.most_rows:,}" for model in models if model.most_rows < rows]:
        yield (
            "To keep the time in bounds, some models learn from a random subsample of the training "
            f"rows, which may understate them. The most rows in a fit: {', '.join(cut)}."
        )
    if rows > (resampled := most_scored(context.problem)):
        folds = f", and that of the folds on {MOST_SCORED:,}" if rows > MOST_SCORED else ""
        yield f"The bootstrap's error is measured on a subsample of {resampled:,} rows{folds}."
    for model in models:
        by_default = model.name == "polynomial" and not (
            model is models[0] and context.options.grid
        )
        if by_default and model.knobs.max() < max(MODELS[model.name].values):
            yield f"With so many features, polynomials stop at degree {model.knobs.max():g}."
    if context.options.model == "auto" and context.rivals and context.contenders[0].name in MODELS:
        names = ", ".join(rival.name for rival in context.rivals)
        yield f"Compared but not chosen among, as leaving one row out would be too slow: {names}."
