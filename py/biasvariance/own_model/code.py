"""Runs a reader's code as a `ModelPath`, and says which of their lines went wrong."""

import io
import math
import random
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from numbers import Real
from typing import Any

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.diagnosis.candidates import own_model
from biasvariance.diagnosis.fitting import Candidate
from biasvariance.errors import InputError
from biasvariance.models.training import Training

FILE = "<your model>"
MOST_KNOBS = 50
MOST_PRINTED = 4000  # Characters.
MOST_ROWS = 5000  # That one fit learns from.
ROWS_AT_ONCE = 256  # Given to `predict`, which often makes an array of all pairs of rows.


class CodeError(InputError):
    """`line` counts from 1, and is 0 if no line is to blame."""

    def __init__(self, message: str, line: int = 0, printed: str = "") -> None:
        super().__init__(f"Line {line}: {message}" if line else message)
        self.line, self.printed = line, printed


class Output(io.StringIO):
    """Keeps the start of what is printed. A `print` in `fit` runs thousands of times."""

    def write(self, text: str) -> int:
        super().write(text[: max(MOST_PRINTED - self.tell(), 0)])
        return len(text)


class OwnModel:
    """The code defines `knobs`, `fit(X, y, knob)`, `predict(model, X)` and perhaps `knob_name`."""

    def __init__(self, code: str, seed: int = 0) -> None:
        self._output = Output()
        # A model that draws random numbers in the usual ways repeats with the seed too.
        np.random.seed(seed)  # noqa: NPY002
        random.seed(seed)
        names: dict[str, Any] = {"__name__": "own_model"}
        self._guarded(lambda: exec(compile(code, FILE, "exec"), names))
        for name, form in (("fit", "fit(X, y, knob)"), ("predict", "predict(model, X)")):
            if not callable(names.get(name)):
                raise self._error(f"The code must define a function {form}.")
        self._fit, self._predict = names["fit"], names["predict"]
        self._given = self._checked_knobs(names.get("knobs"))
        self.knobs = np.array(sorted(self._given), dtype=np.float64)
        self.knob_name = str(names.get("knob_name", "knob"))[:30]

    @property
    def printed(self) -> str:
        return self._output.getvalue()

    def candidate(self) -> Candidate:
        model = own_model(self.path, self.knobs, knob=self.knob_name)
        return model._replace(most_rows=MOST_ROWS)

    def path(self, training: Training, at: Floats, knobs: Floats) -> Floats:
        sets = training.sets
        x, y, counts, at = (
            np.broadcast_to(part, (*part.shape[:-1], sets))
            for part in (training.x, training.y, training.weights, at)
        )
        y = y.astype(np.intp) if training.classes else y
        predictions = np.empty((len(knobs), len(at), sets))
        for index in range(sets):
            rows = np.repeat(np.arange(len(y)), counts[:, index].astype(np.intp))
            for place, value in enumerate(knobs.tolist()):
                # Every call gets its own copies, so code that works in place spoils nothing.
                knob = self._given.get(value, value)
                model = self._call(self._fit, knob, x[rows, :, index], y[rows, index], knob)
                for start in range(0, len(at), ROWS_AT_ONCE):
                    some = slice(start, start + ROWS_AT_ONCE)
                    X = at[some, :, index].copy()
                    given = self._call(self._predict, knob, model, X)
                    predictions[place, some, index] = self._checked(given, len(X), knob, training)
        return predictions

    def _call(self, function: Callable[..., Any], knob: float, *arguments: object) -> Any:
        return self._guarded(lambda: function(*arguments), function, self._at(knob))

    def _guarded(self, work: Callable[[], Any], function: object = None, when: str = "") -> Any:
        try:
            with redirect_stdout(self._output), redirect_stderr(self._output):
                return work()
        except BaseException as error:  # Even `exit()` must leave the worker running.
            frames = traceback.walk_tb(error.__traceback__)
            lines = [line for frame, line in frames if frame.f_code.co_filename == FILE]
            message = f"{type(error).__name__}: {str(error)[:500]}"
            if isinstance(error, SyntaxError) and error.filename == FILE:
                lines, message = [error.lineno or 0], f"{type(error).__name__}: {error.msg}"
            elif isinstance(error, ModuleNotFoundError):
                message = f"There is no “{error.name}” here, only numpy and the standard library."
            raise self._error(message + when, lines[-1] if lines else _line(function)) from None

    def _checked(self, given: Any, rows: int, knob: float, training: Training) -> Floats:
        def wrong(what: str) -> CodeError:
            return self._error(f"predict {what}{self._at(knob)}.", _line(self._predict))

        try:
            values = np.asarray(given)
        except (TypeError, ValueError):
            values = np.array(None)
        if values.dtype.kind not in "biuf":
            what = "nothing" if given is None else "something else"
            raise wrong(f"must return real numbers, but it returned {what}")
        if values.shape not in ((rows,), (rows, 1), ()):
            raise wrong(f"must return {rows} numbers, one for each row, not shape {values.shape}")
        numbers = values.astype(np.float64).ravel()
        if not np.isfinite(numbers).all():
            raise wrong("returned NaN or infinity")
        codes = (numbers >= 0) & (numbers < training.classes) & (numbers == np.rint(numbers))
        if training.classes and not codes.all():
            raise wrong(
                f"must return class codes from 0 to {training.classes - 1}, since the target is a "
                f"class, but it returned {numbers[codes.argmin()]:g}"
            )
        return numbers

    def _checked_knobs(self, knobs: Any) -> dict[float, Any]:
        """Each value as it was written, since a whole number may be needed as an index."""
        listed = isinstance(knobs, list | tuple | range) or np.ndim(knobs) == 1
        values = list(knobs[: MOST_KNOBS + 1]) if listed else []
        numbers = all(isinstance(value, Real) and math.isfinite(value) for value in values)
        if not (numbers and 0 < len(values) <= MOST_KNOBS):
            raise self._error(
                f"The code must set knobs to a list of 1 to {MOST_KNOBS} numbers, "
                "such as knobs = [1, 2, 4]."
            )
        return {float(value): value for value in values}

    def _at(self, knob: float) -> str:
        return f" (with {self.knob_name} = {float(knob):g})"

    def _error(self, message: str, line: int = 0) -> CodeError:
        return CodeError(message, line, self.printed)


def _line(function: object) -> int:
    code = getattr(function, "__code__", None)
    return code.co_firstlineno if code and code.co_filename == FILE else 0
