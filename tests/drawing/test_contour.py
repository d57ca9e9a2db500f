import numpy as np
import pytest

from biasvariance.drawing.contour import contour, finer

X, Y = np.linspace(-2, 2, 41), np.linspace(-1.5, 1.5, 25)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_circle_is_one_closed_curve(sign):
    x, y = contour(X, Y, sign * (np.hypot(X, Y[:, None]) - 1.03))
    assert np.flatnonzero(np.isnan(x)).tolist() == [len(x) - 1]
    assert (x[0], y[0]) == (x[-2], y[-2])
    assert np.hypot(x, y)[:-1] == pytest.approx(1.03, abs=0.003)
    assert np.nansum(np.hypot(np.diff(x), np.diff(y))) == pytest.approx(2.06 * np.pi, rel=0.003)


def test_a_line_runs_unbroken_from_edge_to_edge():
    x, y = contour(X, Y, Y[:, None] - 0.3 * X - 0.01)
    assert sorted([x[0], x[-2]]) == pytest.approx([-2, 2])
    assert y[:-1] == pytest.approx(0.3 * x[:-1] + 0.01)


def test_noise_is_crossed_at_every_change_of_sign_in_short_steps():
    values = np.random.default_rng(0).normal(size=(25, 41))
    x, y = contour(X, Y, values)
    changes = sum(np.diff(values > 0, axis=axis).sum() for axis in (0, 1))
    assert len(np.unique((x + 1j * y)[~np.isnan(x)])) == changes
    assert np.nanmax(np.hypot(np.diff(x), np.diff(y))) <= np.hypot(0.1, 0.125)


def test_one_sign_has_no_contour():
    assert contour(X, Y, np.ones((25, 41)))[0].size == 0


def test_a_finer_plane_is_the_same_plane():
    rows, columns = np.indices((8, 12)) / 2 - 0.25
    plane = finer(np.arange(6.0) + 10 * np.arange(4)[:, None])
    assert plane[1:-1, 1:-1] == pytest.approx((columns + 10 * rows)[1:-1, 1:-1])
