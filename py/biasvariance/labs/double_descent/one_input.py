"""The same experiment where it can be seen: one input, and p random ReLU features of it."""

from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats
from biasvariance.experiment.figure import Axis, Figure, Line, Points
from biasvariance.experiment.result import Quantity
from biasvariance.labs.double_descent.settings import DescentSettings
from biasvariance.models.minimum_norm import coefficients
from biasvariance.models.relu_features import ReluFeatures
from biasvariance.populations.curves import CURVES, CurvePopulation, Sample

CURVE = CURVES["sine"]
TEST_X = CURVE.midpoints(1000)
TEST_F = CURVE.f(TEST_X)


class ReluFit(NamedTuple):
    """`corners` and `heights` are the fitted curve."""

    x: Floats
    y: Floats
    corners: Floats
    heights: Floats
    weights: Floats

    def at(self, x: Floats) -> Floats:
        # Not `np.interp`, whose multiply-adds are fused on some platforms.
        left = np.searchsorted(self.corners[1:-1], x)
        slopes = np.diff(self.heights) / np.diff(self.corners)
        heights: Floats = self.heights[left] + slopes[left] * (x - self.corners[left])
        return heights

    def quantities(self, sigma: float) -> dict[str, Quantity]:
        train, test = self.at(self.x) - self.y, self.at(TEST_X) - TEST_F
        norm = np.sqrt((self.weights * self.weights).sum())
        return {
            "relu_train_mse": Quantity("ReLU fit: train MSE", (train * train).mean()),
            "relu_test_mse": Quantity("ReLU fit: test MSE", (test * test).mean() + sigma * sigma),
            "relu_norm": Quantity("ReLU fit: coefficient norm", norm),
        }

    def figure(self) -> Figure:
        p = len(self.weights)
        # With the points among them, the line still meets those when wild corners are clipped.
        drawn = np.sort(np.append(self.corners, self.x), kind="stable")
        return Figure(
            f"With one input: a fit of {p} random ReLU feature{'s' * (p > 1)}",
            Axis("input x", CURVE.low, CURVE.high),
            Axis("response y", -2.5, 2.5),
            [
                Line(TEST_X[4::10], TEST_F[4::10], "truth", "truth", style="thin"),
                Points(self.x, self.y, "train", f"{len(self.x)} training points"),
                Line(drawn, self.at(drawn), "fit", "fit"),
            ],
        )


def draw(settings: DescentSettings) -> Sample:
    population = CurvePopulation(CURVE, settings.sigma, "grid")
    return next(population.samples(settings.seed, settings.n, 1))


def fit(settings: DescentSettings, sample: Sample) -> ReluFit:
    x, y = sample.x[:, 0], sample.y[:, 0]
    features = ReluFeatures.between(x, settings.p, settings.seed)
    penalty = float(settings.penalties[settings.p - 1])
    weights = coefficients(features.at(x)[..., None], y[:, None], penalty)[:, 0]
    return ReluFit(x, y, *features.corners(weights, CURVE.low, CURVE.high), weights)
