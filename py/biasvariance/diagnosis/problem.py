"""The chosen rows and columns as arrays, in a shuffled order that owes nothing to the table's."""

from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats, Indices
from biasvariance.diagnosis import columns
from biasvariance.diagnosis.copies import codes, find_copies, patterns
from biasvariance.diagnosis.options import DiagnosisOptions
from biasvariance.diagnosis.selection import Selection
from biasvariance.errors import InputError
from biasvariance.streams import stream
from biasvariance.tables.sheet import Field, Sheet, quoted

FEWEST_UNITS = 3  # One to fit, one to choose by and one to score.


class Feature(NamedTuple):
    """With `levels` above 0, `values` are codes and "missing" is a level. Otherwise it is NaN."""

    name: str
    values: Floats
    levels: int


class Problem(NamedTuple):
    """`rows` are places in the sheet. Rows that share a number in `units` are held out together.

    `times` ranks the rows' times, if they have any. `copies` counts the rows that repeat another.
    """

    rows: Indices
    features: list[Feature]
    y: Floats
    classes: int
    units: Indices
    times: Indices | None
    copies: int
    seed: int

    @property
    def unit_count(self) -> int:
        return int(self.units.max()) + 1

    def thinned(self, rows: Indices, most: int) -> Indices:
        """At most `most` of these rows, at random and with the classes in proportion."""
        if len(rows) <= most:
            return rows
        if not self.classes:
            return rows[:most]
        labels = self.y[rows].astype(np.intp)
        sizes, order = np.bincount(labels), np.argsort(labels, kind="stable")
        ranks = np.empty(len(rows))
        ranks[order] = np.arange(len(rows)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        return np.sort(rows[np.argsort(ranks / sizes[labels], kind="stable")[:most]])


def prepare(sheet: Sheet, selection: Selection, options: DiagnosisOptions) -> Problem:
    used = np.flatnonzero(selection.used)
    features = [_values(field, used) for field in selection.features]
    target = _values(selection.target, used)
    split = [_values(selection.split, used)] if selection.split else []
    if options.groups:
        units = codes(split[0])
    elif options.time:
        units = None
    else:
        units = _copies(sheet, selection, options.copies, features, target)

    # Sorting first makes the shuffle, and so every fold, the same however the table was ordered.
    keys = [*features, _commonest_first(target) if selection.classes else target, *split]
    order = np.argsort(patterns(keys if units is None else [*keys, units]), kind="stable")
    order = order[np.argsort(stream(options.seed, "rows").random(len(used)), kind="stable")]
    units = np.arange(len(used)) if units is None else _in_order_met(units[order])
    problem = Problem(
        rows=used[order],
        features=[
            _feature(field, values[order])
            for field, values in zip(selection.features, features, strict=True)
        ],
        y=_in_order_met(target[order]).astype(np.float64) if selection.classes else target[order],
        classes=selection.classes,
        units=units,
        times=codes(split[0][order]) if options.time else None,
        copies=0 if options.groups else len(used) - int(units.max()) - 1,
        seed=options.seed,
    )
    _check_units(problem, selection)
    return problem


def _values(field: Field, rows: Indices) -> Floats:
    """Levels are numbered by name, in case they were numbered as they were met."""
    values = np.where(np.isfinite(field.values[rows]), field.values[rows], np.nan)
    if not columns.is_categorical(field):
        return values
    ranks = np.empty(len(field.levels) + 1)
    ranks[sorted(range(len(field.levels)), key=field.levels.__getitem__)] = range(len(ranks) - 1)
    ranks[-1] = np.nan
    return ranks[np.where(np.isnan(values), -1, values).astype(np.intp)]


def _feature(field: Field, values: Floats) -> Feature:
    if not columns.is_categorical(field):
        return Feature(field.name, values, 0)
    levels = codes(values)
    return Feature(field.name, levels.astype(np.float64), int(levels.max()) + 1)


def _copies(
    sheet: Sheet, selection: Selection, rule: str, features: list[Floats], target: Floats
) -> Indices | None:
    # A copy may have been given a new identifier.
    named = [columns.has_identifying_name(field) for field in selection.features]
    features = [
        values for values, skip in zip(features, named, strict=True) if not skip
    ] or features
    if rule != "auto":
        return patterns([*features, target]) if rule == "together" else None
    if (found := find_copies(features, target)) is not None:
        return found
    # Rows that match in a few features by chance may still be copies, as the others would show.
    used = np.flatnonzero(selection.used)
    taken = {field.name for field in (selection.target, *selection.features)}
    others = [
        _values(field, used)
        for field in sheet.fields
        if field.name not in taken
        and columns.unfit_reason(field, field.values[used]) not in columns.LABELS
    ]
    return find_copies([*features, *others], target) if others else None


def _commonest_first(labels: Floats) -> Indices:
    numbered = codes(labels)
    return np.argsort(np.argsort(-np.bincount(numbered), kind="stable"))[numbered]


def _in_order_met(labels: Floats | Indices) -> Indices:
    """Renumber from 0 as the values first appear, so that their names play no part."""
    _, first, numbered = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[numbered]


def _check_units(problem: Problem, selection: Selection) -> None:
    count = problem.unit_count if problem.times is None else int(problem.times.max()) + 1
    if count < FEWEST_UNITS:
        what = f"values of {quoted(selection.split.name)}" if selection.split else "rows"
        raise InputError(
            f"At least {FEWEST_UNITS} different {what} are needed, to fit, to choose and to score, "
            f"but there are only {count}."
        )
