"""What can be asked of a diagnosis. The page's controls and the command's flags derive from it."""

import csv
import math
from collections.abc import Iterable

from biasvariance.errors import InputError
from biasvariance.experiment import common
from biasvariance.experiment.parameters import Choice, Parameter, Seed, Text, Whole
from biasvariance.experiment.settings import Settings

MOST_FOLDS = 100
MOST_VALUES = 200


def _items(given: object) -> list[str]:
    """A list as it is, or text split at its commas. Quotes protect a comma, as in CSV."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return [str(item) for item in given]
    rows = csv.reader(str(given).splitlines(), skipinitialspace=True)
    return [item for row in rows for item in row if item]


class Names(Parameter[tuple[str, ...]]):
    @property
    def allowed(self) -> str:
        return "column names, separated by commas"

    def parse(self, given: object) -> tuple[str, ...]:
        return tuple(dict.fromkeys(_items(given)))


class Values(Parameter[tuple[float, ...]]):
    @property
    def allowed(self) -> str:
        return f"at most {MOST_VALUES} numbers, separated by commas"

    def parse(self, given: object) -> tuple[float, ...]:
        try:
            values = {float(item) + 0.0 for item in _items(given)}
        except ValueError:
            raise self.refusal(given) from None
        if len(values) > MOST_VALUES or not all(map(math.isfinite, values)):
            raise self.refusal(given)
        return tuple(sorted(values))


class OptionalNumber(Parameter[float | None]):
    @property
    def allowed(self) -> str:
        return "a number"

    def parse(self, given: object) -> float | None:
        if given is None or not str(given).strip():
            return None
        try:
            value = float(str(given))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self.refusal(given)
        return value + 0.0


class Folds(Parameter[int | str]):
    @property
    def allowed(self) -> str:
        return f"a whole number from 2 to {MOST_FOLDS}, or loo"

    def parse(self, given: object) -> int | str:
        text = str(given).strip().lower()
        if text == "loo":
            return text
        if text not in map(str, range(2, MOST_FOLDS + 1)):
            raise self.refusal(given)
        return int(text)


class DiagnosisOptions(Settings):
    target = Text("", "Target", "The column to predict.")
    features = Names(
        (), "Features", "The columns to predict from. If empty, all that are fit to learn from."
    )
    model = Choice(
        "auto",
        {
            "auto": "Whichever does best",
            "polynomial": "Polynomial",
            "ridge": "Ridge",
            "lasso": "Lasso",
            "knn": "Nearest neighbours",
            "tree": "Tree",
            "forest": "Forest",
        },
        "Model",
        "The model to diagnose.",
    )
    current = OptionalNumber(
        None,
        "Your setting",
        "The degree, penalty, K or depth to judge. If empty, the best one is judged.",
    )
    cv = Folds(5, "Folds", "The folds of cross-validation, or loo to leave one row out at a time.")
    task = Choice(
        "auto",
        {"auto": "Work it out", "regression": "A quantity", "classification": "A class"},
        "The target is",
        "Text, and numbers that are all 0 or 1, are taken as classes; other numbers as quantities.",
        folded=True,
    )
    groups = Text(
        "",
        "Groups",
        "A column, such as the patient, whose rows are held out together.",
        folded=True,
    )
    time = Text(
        "",
        "Time order",
        "A column of times. Each fit then learns only from rows before those it is scored on.",
        folded=True,
    )
    copies = Choice(
        "auto",
        {"auto": "Work it out", "together": "Copies of one case", "separate": "Separate cases"},
        "Identical rows are",
        "Copies are held out together. Rows that merely happen to match are separate cases.",
        folded=True,
    )
    grid = Values(
        (),
        "Settings to try",
        "The degrees, penalties, Ks or depths to try. If empty, a range that suits the table.",
        folded=True,
    )
    compare = Choice(
        "all",
        {"all": "Every other model", "baseline": "The baseline only"},
        "Compare with",
        "Comparing a named model with the baseline only is quicker, and tells less.",
        folded=True,
    )
    rounds = Whole(
        50, 10, 1000, "Bootstrap rounds", "How many resamples measure the variance.", folded=True
    )
    seed = Seed()

    def check(self) -> None:
        if self.time and self.groups:
            raise InputError("Give groups or time, not both: rows are held out by one of them.")
        if self.time and self.cv == "loo":
            raise InputError("Leaving one row out would learn from later rows. Give cv a number.")


class PopulationOptions(Settings):
    """What can be asked of a decomposition on a known population."""

    n = common.n(30, 2, 100_000)
    sigma = common.sigma(high=1e6)
    sets = common.sets(200, 100_000)
    current = DiagnosisOptions.current
    grid = DiagnosisOptions.grid
    seed = Seed()
