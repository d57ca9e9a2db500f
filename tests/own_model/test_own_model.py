from collections import deque

import numpy as np
import pytest

import reference
from biasvariance.models.training import Training
from biasvariance.own_model.code import MOST_PRINTED, CodeError, OwnModel
from biasvariance.own_model.examples import EXAMPLES
from biasvariance.populations.curves import CURVES
from biasvariance.worker.jobs import Jobs

SHRUNK_MEAN = """knobs = [1, 0.5, 0]
def fit(X, y, knob):
    return knob * y.mean()
def predict(model, X):
    return [model] * len(X)
"""
TRAINING = Training(np.arange(4.0).reshape(4, 1, 1), np.array([[0.0], [0.0], [1.0], [1.0]]))


def answer(job):
    (last,) = deque(job, maxlen=1)
    return last.estimate()


def predict(code, training=TRAINING):
    model = OwnModel(code)
    return model.path(training, training.x, model.knobs)


def test_a_shrunk_mean_has_its_closed_form_bias_and_variance():
    result, _ = answer(Jobs().decompose_own(SHRUNK_MEAN, {"sets": 2000, "n": 10, "sigma": 0.5}))
    f = CURVES["wave"].f(CURVES["wave"].midpoints(200))
    for row in result.tables["curve"].rows():
        share = row["value"]
        variance = share**2 * (f.var() + 0.25) / 10
        bias2 = ((share * f.mean() - f) ** 2).mean() + variance / 2000
        assert row["variance"] == pytest.approx(variance, abs=4 * row["variance_error"] + 1e-12)
        assert row["bias2"] == pytest.approx(bias2, abs=4 * row["bias2_error"] + 1e-4)
        assert row["test_mse"] == pytest.approx(
            bias2 + variance + 0.25, abs=4 * row["test_mse_error"]
        )


def test_a_straight_line_diagnoses_like_the_built_in_one():
    code = """import numpy as np
knobs = [0, 1]
def fit(X, y, knob): return np.polyfit(X[:, 0], y, knob)
def predict(model, X): return np.polyval(model, X[:, 0])
"""
    jobs, (x, noise) = Jobs(), np.random.default_rng(0).normal(size=(2, 60))
    jobs.data = ("x,y\n" + "\n".join(map("{},{}".format, x, 2 * x + noise))).encode()
    options = {"target": "y", "compare": "baseline"}
    own, _ = answer(jobs.diagnose_own(code, "t.csv", {}, options))
    built_in = answer(jobs.diagnose("t.csv", {}, options | {"model": "polynomial", "grid": "0,1"}))
    for mine, theirs in zip(
        own.tables["curve"].rows(), built_in.tables["curve"].rows(), strict=True
    ):
        assert mine == pytest.approx(theirs, rel=1e-9)


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_learns_something(name):
    jobs, (x, z) = Jobs(), np.random.default_rng(0).normal(size=(2, 80))
    y = np.where(x > 0, "a", "b") if "classes" in name else x + z / 9
    jobs.data = ("x,z,y\n" + "\n".join(map("{},{},{}".format, x, z, y))).encode()
    options = {"target": "y", "compare": "baseline", "rounds": 10}
    result, _ = answer(jobs.diagnose_own(EXAMPLES[name], "t.csv", {}, options))
    best = min(row["cv_error"] for row in result.tables["curve"].rows())
    assert best < 0.2


def test_resampled_rows_are_repeated_and_never_shared():
    code = SHRUNK_MEAN.replace("return knob * y.mean()", "y += 1; X *= 0; return y.mean()")
    counts = np.array([[3.0, 0], [0, 0], [1, 1], [0, 1]])
    predictions = predict(code, TRAINING._replace(counts=counts))
    assert predictions[:, 0].tolist() == [[1.25, 2]] * 3
    assert TRAINING.x.max() == 3


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("y.mean()", "y.mean(", 3, "SyntaxError"),
        ("y.mean()", "1 / knob", 3, r"ZeroDivisionError.*knob = 0"),
        ("y.mean()", "y.reshape(7)", 3, "ValueError: cannot reshape"),
        ("knob * y.mean()", "fit(X, y, knob)", 3, "RecursionError"),
        ("knob * y.mean()", "__import__('sys').exit()", 3, "SystemExit"),
        ("X, y, knob", "X, y", 2, "TypeError"),
        ("knobs =", "import absent\nknobs =", 1, "no “absent” here"),
        ("return [model] * len(X)", "pass", 4, "returned nothing"),
        ("len(X)", "2", 4, r"4 numbers.*\(2,\)"),
        ("[model]", "[float('nan')]", 4, "NaN"),
        ("[1, 0.5, 0]", "'abc'", 0, "must set knobs"),
        ("[1, 0.5, 0]", "range(10**9)", 0, "must set knobs"),
        ("def predict", "def guess", 0, r"predict\(model, X\)"),
    ],
)
def test_errors_point_to_the_line(old, new, line, message):
    with pytest.raises(CodeError, match=message) as caught:
        predict(SHRUNK_MEAN.replace(old, new))
    assert caught.value.line == line


def test_a_classifier_must_return_class_codes():
    with pytest.raises(CodeError, match=r"codes from 0 to 1.*returned 0\.25"):
        predict(SHRUNK_MEAN, TRAINING._replace(classes=2))


def test_printing_is_kept_within_bounds_and_randomness_follows_the_seed():
    code = "import numpy as np\nfor _ in range(9999): print(np.random.rand())\n" + SHRUNK_MEAN
    assert len(OwnModel(code).printed) == MOST_PRINTED
    assert OwnModel(code, 1).printed == OwnModel(code, 1).printed != OwnModel(code, 2).printed


def test_the_example_in_the_manual_runs():
    manual = (reference.ROOT / "docs/own-model.md").read_text("utf-8")
    code = manual.split("```python\n")[1].split("```")[0]
    result, _ = answer(Jobs().decompose_own(code, {"sets": 50, "n": 100}))
    assert result.verdict in ("Best at degree 3", "Best at degree 5")
