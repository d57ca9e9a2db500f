from itertools import product

import numpy as np
import pytest

from biasvariance.models.network import Networks, initial_units, momentum

WIDTHS = (1, 5)


def scattered(seed, decay=0.0, dropout=0.0):
    """Networks with arbitrary weights, on unsorted inputs that include a tie."""
    chance = np.random.default_rng(seed)
    x, y = chance.normal(size=(2, 9, 2))
    x[3] = x[7]
    starts = [chance.normal(size=(3, width)) for width in WIDTHS]
    return Networks(x, y, starts, 0.01, decay, dropout), x, y


def plain_outputs(units, offset, inputs, mask=1):
    inner, shift, outer = units
    return np.maximum(np.outer(inputs, inner) + shift, 0) @ (outer * mask) + offset


def standardised(values):
    return (values - values.mean()) / values.std()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("decay", "dropout"), [(0, 0), (0.2, 0), (0.1, 0.3)])
def test_gradients_equal_finite_differences(seed, decay, dropout):
    networks, _, _ = scattered(seed, decay, dropout)
    networks.step()
    for weights, gradient in zip(networks.weights, networks.gradient(), strict=True):
        for place in np.ndindex(weights.shape):
            values = []
            for move in (1e-6, -2e-6, 1e-6):
                weights[place] += move
                values.append(networks.objective().sum())
            assert gradient[place] == pytest.approx((values[0] - values[1]) / 2e-6, abs=1e-7)


def test_the_objective_is_the_average_over_every_dropout_mask():
    networks, x, y = scattered(0, decay=0.2, dropout=0.3)
    units, offset = networks.weights.units[:, 1, 1:], networks.weights.offsets[1, 1]
    expected = 0.2 * (units[::2] ** 2).sum()
    for kept in map(np.array, product([0, 1], repeat=5)):
        outputs = plain_outputs(units, offset, standardised(x[:, 1]), kept / 0.7)
        chance = np.where(kept, 0.7, 0.3).prod()
        expected += chance * np.mean((outputs - standardised(y[:, 1])) ** 2)
    assert networks.objective()[1, 1] == pytest.approx(expected / 2, rel=1e-12)


@pytest.mark.parametrize("seed", range(4))
def test_training_equals_dense_backpropagation(seed):
    networks, x, y = scattered(seed, decay=0.05)
    weights = np.append(networks.weights.units[:, 0, 1:], networks.weights.offsets[0, 1])
    inputs, targets, velocity = standardised(x[:, 0]), standardised(y[:, 0]), 0
    for step in range(150):
        networks.step()
        inner, shift, outer = weights[:-1].reshape(3, 5)
        hidden = np.maximum(np.outer(inputs, inner) + shift, 0)
        residuals = (hidden @ outer + weights[-1] - targets) / 9
        back = np.outer(residuals, outer) * (hidden > 0)
        parts = inputs @ back + 0.05 * inner, back.sum(axis=0), residuals @ hidden + 0.05 * outer
        change = -0.01 * np.append(parts, residuals.sum())
        velocity = momentum(step) * velocity + change
        weights = weights + momentum(step) * velocity + change
    at = np.linspace(-3, 3, 25)
    outputs = plain_outputs(
        weights[:-1].reshape(3, 5), weights[-1], (at - x[:, 0].mean()) / x[:, 0].std()
    )
    expected = outputs * y[:, 0].std() + y[:, 0].mean()
    assert networks.predict(at)[:, 0, 1] == pytest.approx(expected, abs=1e-9)


def test_units_do_not_matter():
    x, y = np.random.default_rng(0).random((2, 12, 3))
    at, predictions = np.linspace(0, 1, 7), []
    for scale, origin in ((1, 0), (1000, -40)):
        inputs, responses = x * scale + origin, y / scale + origin
        networks = Networks(inputs, responses, [initial_units(0, 0, 8)], 0.007, 0.01, 0.1)
        for _ in range(50):
            networks.step()
        predictions.append((networks.predict(at * scale + origin) - origin) * scale)
    assert predictions[1] == pytest.approx(predictions[0], abs=1e-8)
