from functools import cache

import numpy as np
import pytest
from numpy.polynomial import legendre
from sklearn.base import BaseEstimator
from sklearn.model_selection import GridSearchCV, PredefinedSplit

from biasvariance import labs, run
from biasvariance.drawing.report import Report
from biasvariance.evaluation.protocols import leaders, pick
from biasvariance.populations.curves import CURVES, CurvePopulation

LAB = labs.load("selection")
TOTAL_VARIANCE = 1 / 2 + 1 / 48 - 1 / (2 * np.pi) + 0.09


@cache
def study(seed=0):
    return LAB.study(LAB.settings.parse({"seed": seed}))


def shown(seed=0, **view):
    return Report("", {}, LAB.present(LAB.settings.parse({"seed": seed, **view}), study(seed)))


class Polynomial(BaseEstimator):
    def __init__(self, degree=0):
        self.degree = degree

    def fit(self, x, y):
        self.curve_ = legendre.Legendre.fit(x, y, self.degree)
        return self

    def score(self, x, y):
        return -np.mean((self.curve_(x) - y) ** 2)


@pytest.mark.parametrize("seed", range(3))
def test_the_published_figures_hold(seed):
    report = shown(seed)
    assert 0.100 < report.numbers["reported_mse"] < 0.107
    assert 0.106 < report.numbers["fresh_mse_median"] < 0.110
    assert report.numbers["fresh_mse"] > 0.113
    assert (study(seed).chosen[0] == np.arange(13)[:, None]).all()


def test_each_protocol_equals_scikit_learn_on_the_same_draws():
    settings = LAB.settings.parse({"n": 24, "test_size": 13, "folds": 4, "sets": 5, "seed": 2})
    ours, curve, degrees = LAB.study(settings), CURVES["wave"], range(7)
    population, at = CurvePopulation(curve, 0.3), curve.midpoints(400)
    train, test = next(population.samples(2, 24, 5)), next(population.samples(2, 13, 5, 5, "test"))
    fold = np.arange(24) % 4

    def search(x, y, folds):
        return GridSearchCV(Polynomial(), {"degree": degrees}, cv=PredefinedSplit(folds)).fit(x, y)

    for index, (x, y, *tested) in enumerate(
        zip(*(part.T for part in (*train, *test)), strict=True)
    ):
        fits = [Polynomial(degree).fit(x, y) for degree in degrees]
        on_train, on_test = ([-fit.score(*data) for fit in fits] for data in ((x, y), tested))
        validated = search(x, y, np.where(np.arange(24) % 3, -1, 0)).best_index_
        kfold = search(x, y, fold)
        nested = np.mean(
            [
                -search(x[~out], y[~out], fold[~out]).score(x[out], y[out])
                for out in (fold == one for one in range(4))
            ]
        )
        chosen = [np.argmin(on_train), np.argmin(on_test), validated, *2 * [kfold.best_index_]]
        reported = [min(on_train), min(on_test), on_test[validated], -kfold.best_score_, nested]
        assert ours.chosen[:, 6, index].tolist() == chosen
        assert ours.reported[:, 6, index] == pytest.approx(reported, rel=1e-8)
        truth = [0.09 - fit.score(at, curve.f(at)) for fit in fits]
        assert ours.fresh[:7, index] == pytest.approx(truth, rel=1e-8)


def test_with_one_candidate_every_report_has_a_closed_form():
    report = shown(max_degree=0)
    factors = [29 / 30, 31 / 30, 31 / 30, 25 / 24, 25 / 24]
    for row, factor in zip(report.tables["protocols"], factors, strict=True):
        assert abs(row["reported_mse"] - TOTAL_VARIANCE * factor) < 4 * row["reported_mse_error"]
        assert abs(row["fresh_mse"] - TOTAL_VARIANCE * 31 / 30) < 4 * row["fresh_mse_error"]
    assert report.result.verdict == "Nothing to choose"


def test_a_test_set_opened_once_is_unbiased_and_one_that_chooses_is_not():
    truth = pick(study().fresh, study().chosen[:, 10])
    z_scores = []
    for fresh, reported in zip(truth[1:3], study().reported[1:3, 10], strict=True):
        # Leaving out wild fits by their true error cannot bias an honest report.
        gaps = (fresh - reported)[fresh < 0.2]
        z_scores.append(gaps.mean() / gaps.std() * np.sqrt(len(gaps)))
    assert z_scores[0] > 8
    assert abs(z_scores[1]) < 4


def test_optimism_grows_with_close_candidates_and_shrinks_with_the_test_set():
    tables = shown().tables
    by_count, by_size = ([row["test"] for row in tables[n]] for n in ("candidates", "test_sizes"))
    assert by_count[2] > by_count[3] < by_count[5] < by_count[10]
    assert by_size == sorted(by_size, reverse=True)
    assert by_size[3] == by_count[10] == shown().numbers["optimism_median"]
    assert tables["protocols"][4]["optimism_median"] < 0 < tables["protocols"][3]["optimism_median"]
    assert shown().result.verdict == "Choosing on the test set flatters"
    assert shown(max_degree=3).result.verdict == "Little optimism here"


def test_a_tie_goes_to_the_lower_degree():
    assert leaders(np.array([[3.0], [1], [1], [2], [0]])).ravel().tolist() == [0, 1, 1, 1, 4]


def test_the_smallest_folds_with_too_few_points_for_the_degree_stay_finite():
    rows = run("selection", n=15, folds=3, max_degree=12, sets=40).tables["protocols"]
    assert np.isfinite([row["reported_mse"] for row in rows]).all()


def test_a_sealed_round_shows_nothing_of_the_test_set_or_the_truth():
    report = shown(round="sealed", degree=4)
    assert set(report.tables["round"][0]) == {"degree", "your_train_mse", "your_cv_mse"}
    assert not {"your_test_mse", "your_fresh_mse", "best_degree"} & set(report.numbers)
    roles = {mark.role for figure in report.result.figures[:2] for mark in figure.marks}
    assert not roles & {"test", "truth"}


def test_an_opened_round_scores_the_points_that_it_draws():
    report = shown(round="open", degree=4)
    marks = {mark.label: mark for mark in report.result.figures[0].marks}
    fit = Polynomial(4).fit(*marks["training set"][:2])
    assert len(marks["test set"].x) == 30
    assert report.numbers["your_test_mse"] == pytest.approx(-fit.score(*marks["test set"][:2]))
    assert report.result.verdict == "A good pick"
    assert shown(round="open", degree=1).result.verdict == "Too stiff"
    assert shown(round="open", degree=10).result.verdict == "Too flexible"


def test_the_test_set_opens_only_once():
    playing = LAB.settings.parse({}).moved("degree", 5)
    assert playing.changed == {"degree": 5, "round": "sealed"}
    opened = playing.moved("round", "open")
    assert opened.changed == {"degree": 5, "round": "open"}
    for name, value in [("degree", 3), ("max_degree", 2), ("round", "sealed"), ("seed", 1)]:
        again = opened.moved(name, value)
        assert (again.round, again.seed) == ("sealed", 1), name
    assert opened.moved("round", "off").seed == 1
    assert opened.moved("max_degree", 8).round == "open"
