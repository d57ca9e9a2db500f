import json

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from sklearn.neighbors import KNeighborsClassifier

from biasvariance import labs, run
from biasvariance.cli import main
from biasvariance.errors import InputError
from biasvariance.experiment.edits import LEFT_OUT, MOST_EDITS
from biasvariance.populations.curves import CURVES, CurvePopulation
from biasvariance.populations.mixture import Mixture

EDITS = labs.load("knn").settings.edits


@pytest.mark.parametrize(
    "text",
    [
        *("0:1:1", "-1:1:1", "1:1", "1:1:1:1", "1:nan:1", "1:1e9:1", "1:1_0:1", "1:٣:1", "1:1:1,"),
        *("c:1:1", "a:removed", "1:removed,1:0:0", "<b>", "1:1:1\n", None),
        pytest.param(",".join(["a:0:0"] * (MOST_EDITS + 1)), id="too many"),
    ],
)
def test_anything_but_edits_is_refused_by_name(text):
    with pytest.raises(InputError, match="edits must be none, or up to 100 changes"):
        EDITS.parse(text)


def test_edits_have_one_spelling():
    assert EDITS.parse("3:.50:-0.0,b:1.:2.000049,7:removed") == "3:0.5:0,b:1:2,7:removed"
    assert EDITS.parse("") == "none"
    assert EDITS.parse(most := ",".join(["a:0:0"] * MOST_EDITS)) == most


def test_an_edited_polynomial_is_the_least_squares_fit_and_the_averages_stand(capsys):
    flags = ["--sets", "5", "--degree", "4", "--edits", "2:0.25:-1.5,5:removed,a:1:2,a:1:0"]
    assert main(["run", "polynomial", *flags, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    curve = CURVES["wave"]
    drawn = np.array(next(CurvePopulation(curve, 0.3).samples(0, 30, 1)))[..., 0].T
    edited = np.vstack([np.delete(drawn, [1, 4], axis=0), [[0.25, -1.5], [1, 2], [1, 0]]])
    at = curve.midpoints(400)
    for name, points in (("unedited", drawn), ("edited", edited)):
        fit = Polynomial.fit(*points.T, 4)
        expected = np.mean((fit(at) - curve.f(at)) ** 2) + 0.09
        assert printed["numbers"][f"{name}_test_mse"] == pytest.approx(expected, rel=1e-10)
    train_mse = np.mean((fit(edited[:, 0]) - edited[:, 1]) ** 2)
    assert printed["numbers"]["edited_train_mse"] == pytest.approx(train_mse, rel=1e-10)
    assert printed["tables"] == run("polynomial", sets=5, degree=4).to_dict()["tables"]


@pytest.mark.parametrize("k", [1, 7])
def test_an_edited_vote_is_scikit_learns(k):
    numbers = run("knn", n=40, k=k, sets=2, edits="1:-3:-1,2:removed,b:3:-1,a:0:0.5").numbers
    mixture = Mixture.drawn(807, 0.2)
    (x, second), test = mixture.sample(0, 40, 0), mixture.even_sample(0, 5000)
    edited = np.vstack([x[2:], [[-3, -1], [3, -1], [0, 0.5]]]), [*second[2:], False, True, False]
    for name, points in (("unedited", (x, second)), ("edited", edited)):
        model = KNeighborsClassifier(k).fit(*points)
        assert numbers[f"{name}_test_error"] == pytest.approx(1 - model.score(*test), abs=0.005)
    assert numbers["edited_train_error"] == pytest.approx(1 - model.score(*edited))


@pytest.mark.parametrize("lab", ["polynomial", "knn"])
@pytest.mark.parametrize(
    ("edits", "left"), [("3:0:0", 2), ("a:0:99", 2), ("1:removed,2:removed", 1)]
)
def test_edits_that_cannot_apply_are_left_out_with_a_note(lab, edits, left):
    result = run(lab, n=2, sets=2, edits=edits).result
    assert LEFT_OUT in result.notes
    assert len(result.figures[0].handles.ids) == left


def test_the_tightest_cluster_at_the_highest_degree_stays_finite():
    edits = ",".join(f"{point}:{point / 10_000}:{(-1) ** point}" for point in range(1, 32))
    numbers = run("polynomial", n=31, degree=30, target="sine", sets=2, edits=edits).numbers
    assert np.isfinite(numbers["edited_test_mse"])
    assert numbers["edited_train_mse"] < 1e-20
