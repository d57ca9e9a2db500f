"""Every model that has a `ModelPath`, described once for the labs and the diagnosis."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.models.ensembles import forest_path
from biasvariance.models.knn import knn_path
from biasvariance.models.lasso import lasso_path
from biasvariance.models.polynomial_path import polynomial_leave_one_out, polynomial_path
from biasvariance.models.ridge import ridge_leave_one_out, ridge_path
from biasvariance.models.training import ModelPath, Training
from biasvariance.models.tree import tree_path


class Model(NamedTuple):
    """`knob` names the flexibility knob, and `values` are its default settings, in rising order.

    `rising` says that a larger value is more flexible; `log`, that the knob needs a log axis; and
    `whole`, that it takes whole numbers. `leave_one_out(data, knobs)`, where there is a short cut,
    returns each row's prediction from all the others: (knobs, n).
    """

    title: str
    knob: str
    values: tuple[float, ...]
    path: ModelPath
    rising: bool
    log: bool = False
    whole: bool = True
    leave_one_out: Callable[[Training, Floats], Floats] | None = None

    @property
    def knobs(self) -> Floats:
        return np.array(self.values, dtype=np.float64)


def _penalties(lowest: int, highest: int) -> tuple[float, ...]:
    """1, 2 and 5 in each decade. Parsed, because `**` differs between platforms."""
    steps = (f"{digit}e{power}" for power in range(lowest, highest) for digit in (1, 2, 5))
    return (*map(float, steps), float(f"1e{highest}"))


MODELS = {
    "polynomial": Model(
        "Polynomial",
        "degree",
        tuple(range(11)),
        polynomial_path,
        rising=True,
        leave_one_out=polynomial_leave_one_out,
    ),
    "ridge": Model(
        "Ridge",
        "penalty",
        _penalties(-5, 2),
        ridge_path,
        rising=False,
        log=True,
        whole=False,
        leave_one_out=ridge_leave_one_out,
    ),
    "lasso": Model(
        "Lasso", "penalty", _penalties(-4, 0), lasso_path, rising=False, log=True, whole=False
    ),
    "knn": Model(
        "Nearest neighbours",
        "K",
        (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100),
        knn_path,
        rising=False,
        log=True,
    ),
    "tree": Model("Tree", "depth", tuple(range(1, 11)), tree_path, rising=True),
    "forest": Model("Random forest", "depth", tuple(range(1, 11)), forest_path, rising=True),
}
