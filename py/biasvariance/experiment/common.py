"""Parameters and axes that many labs share, so that they are named and explained alike."""

from collections.abc import Mapping

from biasvariance.experiment.figure import Axis
from biasvariance.experiment.parameters import Choice, Real, Whole
from biasvariance.populations.curves import DESIGNS, Curve


def sigma(default: float = 0.3, high: float = 1.0, *, folded: bool = False) -> Real:
    help = "The standard deviation of the noise added to each response."
    return Real(default, 0.0, high, "Noise σ", help, step=0.01, folded=folded)


def n(default: int, low: int, high: int, *, folded: bool = False) -> Whole:
    help = "How many points each training set has."
    return Whole(default, low, high, "Training points n", help, log=True, folded=folded)


def sets(default: int, high: int) -> Whole:
    help = "How many training sets are drawn and fitted. More sets give surer averages."
    return Whole(default, 2, high, "Training sets", help, log=True, folded=True)


def target(formulas: Mapping[str, str], *, folded: bool = False) -> Choice:
    help = "The true function f behind the data."
    return Choice(next(iter(formulas)), formulas, "Target function", help, folded=folded)


def design(default: str, remark: str = "") -> Choice:
    help = f"Where the training inputs fall. {remark}".strip()
    return Choice(default, DESIGNS, "Input design", help, folded=True)


def plane(curve: Curve, label: str = "input x") -> tuple[Axis, Axis]:
    """The axes on which a curve, its samples and its fits are drawn."""
    return Axis(label, curve.low, curve.high), Axis("response y", *curve.view)
