"""The form in which every model takes its data, so that labs and diagnoses can use any of them."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from biasvariance.arrays import Floats


class Training(NamedTuple):
    """A batch of training sets: `x` is (n, features, sets); `y` and `counts` are (n, sets).

    The last axis of `x` or `y` has length 1 where all sets share it. Resamples of one table are
    shared rows with `counts`, the number of times that each row is in each set, which lets a
    model sort or measure the rows once. With `classes` above 0, `y` holds codes from 0 up.
    """

    x: Floats
    y: Floats
    counts: Floats | None = None
    classes: int = 0

    @property
    def sets(self) -> int:
        return int(max(part.shape[-1] for part in (self.x, self.y, self.weights)))

    @property
    def weights(self) -> Floats:
        """`counts`, or ones."""
        return np.ones((len(self.y), 1)) if self.counts is None else self.counts


# path(training, at, knobs) predicts at the inputs `at`, (m, features, sets or 1), for each value
# of the model's flexibility knob. It returns (knobs, m, sets): responses, or class codes. A model
# that scales its inputs does so from each set's own training rows.
ModelPath: TypeAlias = Callable[[Training, Floats, Floats], Floats]
