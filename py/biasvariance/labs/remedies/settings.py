"""The lab's controls."""

from biasvariance.experiment import common
from biasvariance.experiment.parameters import Choice, Seed, Whole
from biasvariance.experiment.settings import Settings
from biasvariance.populations.curves import FORMULAS
from biasvariance.populations.gauges import GAUGES

DOSES = 10
REMEDIES = {
    "data": "More data",
    "degree": "A simpler or richer model",
    "ridge": "Ridge penalty",
    "lasso": "Lasso penalty",
    "knn": "Number of neighbours",
    "depth": "Tree depth",
    "leaf": "Minimum leaf size",
    "pruning": "Cost-complexity pruning",
    "bagging": "Bagging",
    "forest": "Random forest",
}


class RemedySettings(Settings):
    remedy = Choice(
        "bagging",
        REMEDIES,
        "Remedy",
        f"What to try. Each has its own model. The random forest has {GAUGES} inputs.",
    )
    dose = Whole(
        8,
        0,
        DOSES,
        "Dose",
        "How far the remedy's knob is turned from the starting model, which is dose 0.",
        view=True,
    )
    start = Choice(
        "overfit",
        {"overfit": "An overfitting model", "underfit": "An underfitting model"},
        "Start from",
        "Whether the starting model is too flexible or too stiff.",
    )
    sigma = common.sigma()
    n = common.n(30, 20, 200)
    target = common.target(FORMULAS, folded=True)
    design = common.design("grid", "At random, a few wild polynomials swamp the averages.")
    features = Whole(
        1,
        1,
        GAUGES,
        "Inputs per split",
        f"How many inputs each split of the random forest chooses among. All {GAUGES} is bagging.",
        folded=True,
    )
    sets = common.sets(200, 1000)
    seed = Seed()
