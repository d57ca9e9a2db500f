"""Which rows and columns a diagnosis would use, and why not the rest. It fits nothing."""

from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Flags
from biasvariance.diagnosis import columns
from biasvariance.diagnosis.options import DiagnosisOptions
from biasvariance.errors import InputError
from biasvariance.tables.sheet import Field, Sheet, listed, quoted

FEWEST_ROWS = 4
MOST_CLASSES = 100
LARGEST = 1e60  # Errors are squared, and squared again for their spread.


class Selection(NamedTuple):
    """`left_out` maps a column's name to the reason, and `dropped` a reason to its count of rows.

    `used` flags the sheet's rows. `classes` is 0 for regression. `split` holds the groups or times.
    """

    target: Field
    features: list[Field]
    left_out: dict[str, str]
    used: Flags
    dropped: dict[str, int]
    classes: int
    split: Field | None

    @property
    def rows_used(self) -> int:
        return int(self.used.sum())


def select(sheet: Sheet, options: DiagnosisOptions, *, as_given: bool = False) -> Selection:
    """`as_given` is for an estimator that reads the columns itself: it is offered them all."""
    target, split = _roles(sheet, options)
    used, dropped = np.ones(sheet.rows, dtype=np.bool_), dict[str, int]()

    def drop(missing: Flags, reason: str) -> None:
        if count := int((used & missing).sum()):
            dropped[reason] = count
            used[missing] = False
        if used.sum() < FEWEST_ROWS:
            lost = "".join(f" {count:,} have {why}." for why, count in dropped.items())
            raise InputError(
                f"At least {FEWEST_ROWS} rows are needed, but {used.sum()} can be used.{lost}"
            )

    for needed in filter(None, (target, split)):
        drop(~np.isfinite(needed.values), f"no value for {quoted(needed.name)}")
    features, left_out = _features(sheet, options, target, split, used, as_given)
    if not as_given:
        unknown = np.logical_and.reduce([~np.isfinite(field.values) for field in features])
        what = quoted(features[0].name) if len(features) == 1 else "any feature"
        drop(unknown, f"no value for {what}")
    for field in (target, *features):
        sizes = np.abs(field.values[used])
        if (sizes[np.isfinite(sizes)] > LARGEST).any():
            raise InputError(
                f"{quoted(field.name)} has numbers beyond ±{LARGEST:g}. Rescale it, or if they "
                "stand for “missing”, name them as missing-value codes."
            )
    classes = _classes(target, used, options.task)
    return Selection(target, features, left_out, used, dropped, classes, split)


def _roles(sheet: Sheet, options: DiagnosisOptions) -> tuple[Field, Field | None]:
    if not options.target:
        names = listed([field.name for field in sheet.fields])
        raise InputError(f"Name the target, the column to predict. The columns are {names}.")
    target = sheet.field(options.target)
    split = sheet.field(name) if (name := options.groups or options.time) else None
    if split and options.time and columns.is_categorical(split):
        raise InputError(f"time must name dates or numbers, but {quoted(split.name)} holds text.")
    if split is target:
        raise InputError(f"The target, {quoted(target.name)}, cannot also split the rows.")
    return target, split


def _features(
    sheet: Sheet,
    options: DiagnosisOptions,
    target: Field,
    split: Field | None,
    used: Flags,
    as_given: bool,
) -> tuple[list[Field], dict[str, str]]:
    named = list({(field := sheet.field(name)).name: field for name in options.features}.values())
    if any(field is target for field in named):
        raise InputError(f"{quoted(target.name)} is the target, so it cannot be a feature too.")
    offered = named or [f for f in sheet.fields if f is not target and f is not split]
    if not offered and split and options.time:
        offered = [split]
    if not offered:
        raise InputError(f"There is no column besides {quoted(target.name)} to predict it from.")
    if as_given:
        return offered, {}
    reasons = {field.name: columns.unfit_reason(field, field.values[used]) for field in offered}
    if named:
        reasons = {name: why for name, why in reasons.items() if why in columns.USELESS}
    features = [field.checked() for field in offered if not reasons.get(field.name)]
    for field in offered:
        if not columns.has_identifying_name(field):
            field.checked()  # Unreadable numbers look like free text, and must not pass for it.
    # With nothing else to learn from, evenly spaced numbers are the input.
    features = features or [
        field
        for field in offered
        if reasons[field.name] == columns.ROW_NUMBER and not columns.has_identifying_name(field)
    ]
    kept = {field.name for field in features}
    left_out = {name: why for name, why in reasons.items() if name not in kept}
    if not features:
        why = "; ".join(f"{quoted(name)} is {why}" for name, why in list(left_out.items())[:10])
        hint = "" if named else " Name a column as a feature to use it all the same."
        raise InputError(f"There is no column to learn from: {why}.{hint}")
    return features, left_out


def _classes(target: Field, used: Flags, task: str) -> int:
    distinct, name = np.unique(target.values[used]), quoted(target.name)
    if len(distinct) == 1:
        raise InputError(f"The target, {name}, is constant, so there is nothing to predict.")
    text = columns.is_categorical(target)
    if text and task == "regression":
        raise InputError(f"Regression needs numbers, but {name} holds {listed(target.levels, 3)}.")
    yes_or_no = distinct.tolist() in ([0, 1], [-1, 1])
    if not (text or task == "classification" or (task == "auto" and yes_or_no)):
        return 0
    if len(distinct) > min(MOST_CLASSES, max(used.sum() / 2, 2)):
        raise InputError(
            f"{name} has {len(distinct):,} different values in {used.sum():,} rows, too many to be "
            f"classes: the limit is {MOST_CLASSES}, and half the number of rows."
        )
    return len(distinct)
