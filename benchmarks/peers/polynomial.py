"""The polynomial study as a `legfit` loop, and as batched LAPACK."""

import numpy as np
from numpy.polynomial import legendre

from biasvariance.evaluation.polynomial_grid import FreshResponses, polynomial_grid
from biasvariance.populations.curves import CURVES, CurvePopulation
from peer import Peer

COMPARED_DEGREES = 8  # Above this, the peers' own rounding shows in the heavy tails.


def _draws(settings):
    population = CurvePopulation(CURVES[settings.target], settings.sigma, settings.design)
    grid = polynomial_grid(population.curve)
    samples = population.samples(settings.seed, settings.n, settings.sets)
    x, y = (np.hstack(part).T for part in zip(*samples, strict=True))
    return grid, grid.centred(x), y


def _named(rows):
    return {
        f"curve.{degree}.{name}": value
        for degree, row in enumerate(rows[:COMPARED_DEGREES])
        for name, value in zip(("train_mse", "bias2", "variance"), row[:3], strict=True)
    }


def legfit_loop(settings):
    grid, x, y = _draws(settings)
    noise = np.random.default_rng(0).standard_normal((settings.sets, len(grid.f)))
    fresh, rows = grid.f + settings.sigma * noise, []
    for degree in range(settings.max_degree + 1):
        fits = np.array([legendre.legfit(*points, degree) for points in zip(x, y, strict=True)])
        fitted = np.einsum("snd,sd->sn", legendre.legvander(x, degree), fits)
        predictions = fits @ legendre.legvander(grid.centred(grid.x), degree).T
        test = ((predictions - fresh) ** 2).mean(axis=1)
        bias2 = np.mean((predictions.mean(axis=0) - grid.f) ** 2)
        variance = predictions.var(axis=0).mean()
        rows.append((np.mean((fitted - y) ** 2), bias2, variance, test.mean(), np.median(test)))
    return _named(rows)


def batched_lapack(settings):
    """One R-only QR per set serves every degree, and the scoring takes our own short cuts."""
    grid, x, y = _draws(settings)
    size = settings.max_degree + 1
    design = np.concatenate([legendre.legvander(x, size - 1), y[..., None]], axis=2)
    r = np.linalg.qr(design, mode="r")
    projections = r[:, :size, size]
    rss = (y * y).sum(axis=1)[:, None] - np.cumsum(projections**2, axis=1)
    to_grid = grid.basis[:size] @ legendre.legvander(grid.centred(grid.x), size - 1) / len(grid.x)
    fits = np.cumsum(to_grid @ np.linalg.inv(r[:, :size, :size]) * projections[:, None], axis=2)
    responses = FreshResponses(grid, settings.sigma, settings.seed).draw(settings.sets)
    rows = []
    for degree, coordinates in enumerate(np.ascontiguousarray(fits.T)):
        coordinates = coordinates[: degree + 1]
        test = responses.mse(coordinates)
        bias2 = grid.distance(coordinates.mean(axis=1, keepdims=True))[0]
        train, variance = rss[:, degree].mean() / settings.n, coordinates.var(axis=1).sum()
        rows.append((train, bias2, variance, test.mean(), np.median(test)))
    return _named(rows)


PEERS = [
    Peer("polynomial", "a `legfit` loop", legfit_loop, goal=50),
    Peer("polynomial", "batched LAPACK", batched_lapack),
]
