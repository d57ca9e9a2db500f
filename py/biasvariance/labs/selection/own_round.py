"""The hands-on round: the reader picks a degree for one training set, then opens its test set.

While the test set is sealed, nothing here reveals it or the truth.
"""

import numpy as np

from biasvariance.evaluation.polynomial_grid import polynomial_grid
from biasvariance.evaluation.spread import ROUNDING
from biasvariance.experiment import common
from biasvariance.experiment.figure import Axis, Figure, Line, Mark, Points, Rule
from biasvariance.experiment.result import Column, Quantity, Result, Table
from biasvariance.labs.selection import figures
from biasvariance.labs.selection.settings import SelectionSettings
from biasvariance.labs.selection.study import FirstSet, Study
from biasvariance.populations.curves import CURVES

DRAWN_INPUTS = 161
NEAR_BEST = 1.1
SEALED = (
    "Degree {degree} has training error {your_train_mse} and cross-validation error "
    "{your_cv_mse}. Settle on a degree, then open the test set. You may do that only once."
)
OPENED = (
    "You report {your_test_mse} for degree {degree}, whose true error is {your_fresh_mse}. The "
    "best pick was degree {best_degree} ({best_fresh_mse}). "
)
PEEKED = (
    "Peeking at every score, you would have taken degree {peeked_degree} and reported "
    "{peeked_test_mse}, against a true {peeked_fresh_mse}. "
)
AGAIN = "Move your degree for a new round."


def present(settings: SelectionSettings, study: Study) -> Result:
    opened, count = settings.round == "open", settings.max_degree + 1
    first = study.first
    test, fresh = first.test_mse[:count], study.fresh[:count, 0]
    columns = {
        "degree": Column("Degree", np.arange(count)),
        "your_train_mse": Column("Train MSE", first.train_mse[:count]),
        "your_cv_mse": Column("Cross-validation MSE", first.cv_mse[:count]),
    }
    if opened:
        columns["your_test_mse"] = Column("Test MSE", test)
        columns["your_fresh_mse"] = Column("True MSE", fresh)
    table = Table("Your round", columns, current=settings.degree)
    quantities = table.quantities(settings.degree, headline=list(columns))
    verdict, caption = "The test set is sealed", SEALED
    if opened:
        best, peeked = int(fresh.argmin()), int(test.argmin())
        quantities |= {
            "best_degree": Quantity("Best degree for your training set", best),
            "best_fresh_mse": Quantity("Its true MSE", fresh[best]),
            "peeked_degree": Quantity("Degree that your test set favours", peeked),
            "peeked_test_mse": Quantity("Its test MSE", test[peeked]),
            "peeked_fresh_mse": Quantity("Its true MSE", fresh[peeked]),
        }
        good = fresh[settings.degree] <= NEAR_BEST * fresh[best] + ROUNDING
        poor = "Too stiff" if settings.degree < best else "Too flexible"
        verdict = "A good pick" if good else poor
        caption = OPENED + PEEKED * (peeked != settings.degree) + AGAIN
    drawn = [_fit_figure(settings, first), _error_figure(settings, table)]
    return Result(verdict, caption, quantities, {"round": table}, drawn)


def _fit_figure(settings: SelectionSettings, first: FirstSet) -> Figure:
    grid = polynomial_grid(CURVES[settings.target])
    curve = grid.curve
    x = curve.at(np.linspace(0, 1, DRAWN_INPUTS))
    fit = grid.fit(first.train, settings.degree).predict(grid.centred(x)[:, None])[-1, :, 0]
    training = Points(first.train.x[:, 0], first.train.y[:, 0], "train", "training set")
    revealed: list[Mark] = [
        Line(x, curve.f(x), "truth", "truth", style="thin"),
        Points(first.test.x[:, 0], first.test.y[:, 0], "test", "test set"),
    ]
    return Figure(
        f"Your fit of degree {settings.degree}",
        *common.plane(curve),
        [
            Line(x, fit, "fit", "your fit"),
            *(
                [training._replace(style="faint"), *revealed]
                if settings.round == "open"
                else [training]
            ),
        ],
    )


def _error_figure(settings: SelectionSettings, table: Table) -> Figure:
    by = {name: np.asarray(column.values) for name, column in table.columns.items()}
    degrees, degree, unit = by["degree"], settings.degree, figures.unit(settings)
    marks: list[Mark] = [
        Rule("x", degree, "current", "your pick"),
        Line(degrees, by["your_train_mse"], "train", "train"),
        Line(degrees, by["your_cv_mse"], "validation", f"{settings.folds}-fold"),
    ]
    if settings.round == "open":
        marks += [
            Line(degrees, by["your_fresh_mse"], "truth", "truth"),
            Line(degrees, by["your_test_mse"], "test", "test", style="thin"),
            Points([degree], [by["your_test_mse"][degree]], "test", style="large"),
        ]
    return Figure(
        "What was hidden" if settings.round == "open" else "What you may know before the test",
        Axis("degree", 0, max(settings.max_degree, 1), whole=True),
        Axis("mean squared error", unit / 5, max(20 * unit, 1), log=True),
        marks,
    )
