"""The lab's controls."""

from typing import Self

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.errors import InputError
from biasvariance.evaluation.gaussian_theory import optimal_penalties
from biasvariance.experiment import common
from biasvariance.experiment.parameters import Choice, Real, Seed, Whole
from biasvariance.experiment.settings import Settings, refuse_above
from biasvariance.models.feature_sweep import delicate
from biasvariance.populations.gaussian_features import FEATURES, decaying_signal

TUNINGS = {"fixed": "The same at every p", "optimal": "The best for each p"}
MOST_WORK = 32_000_000


class DescentSettings(Settings):
    p = Whole(
        10,
        1,
        FEATURES,
        "Features p",
        "How many of the features the model may use, strongest first.",
        log=True,
        view=True,
    )
    n = common.n(40, 5, 100)
    decay = Real(
        1.0,
        0.0,
        2.0,
        "Coefficient decay",
        "The true coefficient of feature j is in proportion to 1 ÷ j to this power. "
        "At 0 every feature matters equally.",
        step=0.05,
    )
    ridge = Real(
        0.0,
        0.0,
        1000.0,
        "Ridge penalty λ",
        "λ × the squared norm of the coefficients is added to the sum of squared errors.",
        step=0.001,
        log=True,
    )
    tuning = Choice(
        "fixed", TUNINGS, "Choice of penalty", "Use λ, or the penalty that theory shows is best."
    )
    sigma = common.sigma(folded=True)
    sets = common.sets(500, 5000)
    seed = Seed()

    @property
    def optimal(self) -> bool:
        return self.tuning == "optimal"

    @property
    def penalised(self) -> bool:
        return self.optimal or self.ridge > 0

    @property
    def penalties(self) -> Floats:
        """By p."""
        if self.optimal:
            return optimal_penalties(decaying_signal(self.decay), self.sigma)
        return np.full(FEATURES, self.ridge)

    @property
    def work_per_set(self) -> int:
        """An estimate, in units of about a microsecond in the browser."""
        n = self.n
        if not self.optimal:
            return (n * n + 10 * n + 100) * (3 if self.ridge else 1)
        careful = np.flatnonzero(delicate(n, self.penalties)) + 1.0
        return n**3 // 8 + 3 * n * n + 500 + int((careful * careful * (n + careful)).sum() / 400)

    def moved(self, name: str, given: object) -> Self:
        """The two ways of setting the penalty exclude each other, so the latest one wins."""
        values = self.values
        if name in ("ridge", "tuning"):
            values = values | {"ridge": 0.0, "tuning": "fixed"}
        return super(DescentSettings, type(self)(values)).moved(name, given)

    def check(self) -> None:
        if self.optimal and self.ridge:
            raise InputError("Give ridge or tuning = optimal, not both: each sets the penalty.")
        work = self.sets * self.work_per_set
        refuse_above(MOST_WORK, work, "sets × the work of one set (more with n and with a penalty)")
