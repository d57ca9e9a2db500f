import numpy as np
import pytest

from biasvariance import run
from biasvariance.evaluation.two_way import two_way


def test_the_two_way_analysis_is_unbiased():
    chance, repeats = np.random.default_rng(0), 100_000
    rows, columns = chance.normal(0, 2, (3, 1, repeats)), chance.normal(0, 1, (1, 2, repeats))
    parts = two_way(7 + rows + columns + chance.normal(0, 3, (3, 2, repeats)))
    averages = [part.mean() for part in parts]
    assert averages == pytest.approx([7, 4, 1, 9, parts.mean.var()], abs=0.1)


@pytest.mark.parametrize("seed", range(2))
def test_what_the_text_says_of_steps_and_width(seed):
    report = run("network", seed=seed)
    assert report.result.verdict == "Trained too long"
    assert any(note.startswith("Not converged") for note in report.result.notes)
    assert 80 < report.numbers["best_steps"] < 300
    widths = {row["width"]: row for row in report.tables["widths"]}
    assert widths[128]["init_variance"] < widths[8]["init_variance"] / 10
    assert widths[128]["variance"] < 1.3 * widths[8]["variance"]
    for row in report.tables["curve"]:
        total = row["bias2"] + row["variance"] + row["noise"]
        assert 1e-9 < abs(row["test_mse"] - total) < 0.01
    for cure in ({"steps": 150}, {"decay": 0.01}, {"dropout": 0.3}):
        cured = run("network", seed=seed, **cure).numbers
        assert cured["variance"] < 0.8 * report.numbers["variance"], cure
        assert cured["test_mse"] < report.numbers["test_mse"], cure


def test_a_much_wider_network_can_vary_less():
    numbers = run("network", max_steps=150).numbers
    assert numbers["wide_variance"] < numbers["narrow_variance"]


def test_averaging_removes_only_the_seeds_part():
    one, five = (run("network", width=4, max_steps=50, averaged=m).numbers for m in (1, 5))
    assert five["init_variance"] == pytest.approx(one["init_variance"] / 5)
    assert (five["data_variance"], five["bias2"]) == (one["data_variance"], one["bias2"])
    assert five["test_mse"] < one["test_mse"]


def test_divergence_is_reported_and_gives_no_error():
    report = run("network", rate=0.1, max_steps=100)
    assert report.result.verdict == "Diverged"
    assert report.to_dict()["numbers"]["test_mse"] is None


def test_converged_networks_are_not_flagged():
    report = run("network", decay=0.3, steps=1500, sets=2, starts=2)
    assert report.numbers["unconverged"] == 0
    assert not report.result.notes
