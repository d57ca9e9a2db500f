"""The lab's controls, and the rules of the hands-on round."""

from typing import Self

from biasvariance.experiment import common
from biasvariance.experiment.parameters import Ceiling, Choice, Seed, Whole
from biasvariance.experiment.settings import Settings, refuse_above
from biasvariance.populations.curves import FORMULAS

TOP_DEGREE = 12
ROUND = {
    "off": "Off: compare the protocols",
    "sealed": "Play, with the test set sealed",
    "open": "Open the test set",
}


class SelectionSettings(Settings):
    max_degree = Whole(
        10,
        0,
        TOP_DEGREE,
        "Highest degree",
        "Each protocol chooses among the degrees from 0 up to this one.",
        view=True,
    )
    test_size = Whole(30, 5, 200, "Test points", "How many points each test set has.", log=True)
    n = common.n(30, 15, 200)
    round = Choice(
        "off",
        ROUND,
        "Your own round",
        "Pick a degree, then open the test set. Changing your pick after that deals new data.",
        view=True,
    )
    degree = Whole(
        1,
        0,
        TOP_DEGREE,
        "Your degree",
        "The degree that you pick in your own round.",
        ceiling=Ceiling("max_degree", gives_way=True),
        view=True,
    )
    sigma = common.sigma(folded=True)
    target = common.target(FORMULAS, folded=True)
    folds = Whole(5, 3, 10, "Folds k", "How many parts cross-validation makes.", folded=True)
    sets = common.sets(2000, 5000)
    seed = Seed()

    def moved(self, name: str, given: object) -> Self:
        """A test set opens once. To pick again, or to seal it again, is to start a new round."""
        after = super().moved(name, given)
        repicked = after.degree != self.degree
        if self.round == "open" and (repicked or after.round != "open"):
            state = "sealed" if repicked else after.round
            return type(self)(after.values | {"round": state, "seed": (self.seed + 1) % 2**32})
        opened_before = self.round == "open" and after.seed != self.seed
        if opened_before or (name == "degree" and self.round == "off"):
            return type(self)(after.values | {"round": "sealed"})
        return after

    def check(self) -> None:
        work = self.n * self.sets * self.folds * self.folds
        refuse_above(30_000_000, work, "n × sets × folds²")
