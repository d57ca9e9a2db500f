import numpy as np
import pytest
from scipy.stats import norm
from sklearn.neighbors import KNeighborsClassifier

import reference
from biasvariance import labs, run
from biasvariance.labs.knn.study import COARSE_MAP, Map
from biasvariance.models.knn_two_classes import TwoClassNeighbours, decider, queries
from biasvariance.populations.mixture import Mixture

LAB = labs.load("knn")
# K: training and test error, on a mixture whose centres are unknown.
PUBLISHED = {1: (0, 0.336), 5: (0.210, 0.298), 15: (0.239, 0.280), 30: (0.256, 0.280)}


@pytest.mark.parametrize("seed", range(3))
def test_the_published_table_holds(seed):
    report = run("knn", seed=seed)
    curve, floor = report.tables["curve"], report.numbers["bayes_error"]
    assert floor == pytest.approx(0.255, abs=0.005)
    assert [row["k"] for row in curve] == list(range(1, 201))
    for k, (train, test) in PUBLISHED.items():
        assert curve[k - 1]["train_error"] == pytest.approx(train, abs=0.025)
        assert curve[k - 1]["test_error"] == pytest.approx(test, abs=0.015)
    for row in curve:
        assert row["test_error"] > floor
        assert 0 < abs(row["test_error"] - row["total"]) < 0.006


def test_the_textbook_mixture_gives_its_published_figures():
    means, points, grid = (
        reference.columns(f"esl/mixture_{part}.csv") for part in ("means", "train", "grid")
    )
    centres, x, at = (np.column_stack([t["x1"], t["x2"]]) for t in (means, points, grid))
    mixture, second = Mixture(centres.reshape(2, 10, 2), 0.2), points["y"] == 1
    published = reference.answers()
    p = 1 / (1 + np.exp(-mixture.log_odds(at)))
    assert p == pytest.approx(grid["prob"], abs=1e-12)
    on_lattice = grid["marginal"] @ np.minimum(p, 1 - p)
    assert on_lattice == pytest.approx(published["esl_bayes_error"]["value"], abs=5e-4)
    # The book's lattice leaves out 1.3% of the population, where the classes hardly mix.
    covered = np.exp(-((at[:, None] - centres) ** 2).sum(axis=-1) / 0.4).sum() * 0.005 / (8 * np.pi)
    assert mixture.bayes_error() == pytest.approx(covered * on_lattice, abs=5e-4)
    says = TwoClassNeighbours(x, second, 10).says_second(queries(x))[:, decider(15)]
    assert np.mean(says != second) == published["esl_train_error"]["knn15"]


@pytest.mark.parametrize("variance", [0.01, 0.2, 1])
def test_the_bayes_error_of_two_blobs_is_a_normal_tail(variance):
    centres = np.repeat([[[0.0, 0.0]], [[0.3, 0.4]]], 10, axis=1)
    exact = norm.cdf(-0.25 / np.sqrt(variance))
    assert Mixture(centres, variance).bayes_error() == pytest.approx(exact, abs=2e-5)


def test_even_test_points_are_unbiased_and_surer_than_independent_ones():
    mixture = Mixture.drawn(3, 0.2)
    samples = (mixture.even_sample(seed, 5000) for seed in range(60))
    rates = [np.mean((mixture.log_odds(x) > 0) != second) for x, second in samples]
    exact = mixture.bayes_error()
    assert abs(np.mean(rates) - exact) < 4 * np.std(rates) / np.sqrt(60)
    assert np.std(rates) < np.sqrt(exact * (1 - exact) / 5000) / 2


@pytest.mark.parametrize("k", [1, 9, 41])
def test_it_equals_scikit_learn_and_the_definitions(k):
    settings = LAB.settings.parse({"n": 41, "sets": 7, "k": k, "mixture_seed": 5})
    study, mixture = LAB.study(settings), Mixture.drawn(5, 0.2)
    numbers = {name: q.plain for name, q in LAB.present(settings, study).quantities.items()}
    sets = [mixture.sample(0, 41, index) for index in range(7)]
    models = [KNeighborsClassifier(k).fit(*training) for training in sets]
    says = np.array([model.predict(study.test.x) for model in models])
    p = 1 / (1 + np.exp(-mixture.log_odds(study.test.x)))
    main = says.mean(axis=0) > 0.5
    noise, bias, variance = np.minimum(p, 1 - p), main != (p > 0.5), (says != main).mean(axis=0)
    expected = {
        "train_error": [1 - model.score(*own) for model, own in zip(models, sets, strict=True)],
        "test_error": says != study.test.second,
        "total": np.where(says, 1 - p, p),
        "noise": noise,
        "bias": bias,
        "variance": variance,
        "bias_cost": (1 - 2 * noise) * bias,
        "variance_gain": (1 - 2 * noise) * bias * variance,
    }
    for name, values in expected.items():
        assert numbers[name] == pytest.approx(np.mean(values), abs=1e-12), name
    assert ((study.leads[decider(k)] > 0) == models[0].predict(study.map.points)).all()
    coarse = Map.over(study.map.bounds, COARSE_MAP).points
    assert (study.votes[:, decider(k)] == sum(model.predict(coarse) for model in models)).all()


def test_more_data_takes_one_neighbour_to_its_known_limit():
    mixture = Mixture.drawn(807, 0.2)
    p = 1 / (1 + np.exp(-mixture.log_odds(mixture.even_sample(1, 5000).x)))
    error = run("knn", n=500, k=1, sets=8).numbers["test_error"]
    assert error == pytest.approx(np.mean(2 * p * (1 - p)), abs=0.012)


def test_the_caption_reads_the_result():
    study = LAB.study(LAB.settings.parse({}))
    results = [LAB.present(LAB.settings.parse({"k": k}), study) for k in (1, 15, 150)]
    assert [result.verdict for result in results] == ["Overfitting", "About right", "Underfitting"]
    for name, sign in (("variance", -1), ("bias", 1)):
        assert (sign * np.diff([r.quantities[f"{name}_cost"].plain for r in results])).sum() > 0.04
