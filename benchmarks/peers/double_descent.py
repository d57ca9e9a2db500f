"""The double-descent study as one `lstsq` call, or one ridge solve, per set and p."""

import numpy as np

from biasvariance.populations.gaussian_features import FEATURES, GaussianDraws, decaying_signal
from peer import Peer


def _fit(x, y, penalty):
    n, p = x.shape
    if not penalty:
        return np.linalg.lstsq(x, y)[0]
    if p <= n:
        return np.linalg.solve(x.T @ x + penalty * np.eye(p), x.T @ y)
    return x.T @ np.linalg.solve(x @ x.T + penalty * np.eye(n), y)


def lstsq_loop(settings):
    beta, held, missed = decaying_signal(settings.decay)
    draws = GaussianDraws(beta, settings.sigma, settings.n, settings.seed)
    penalties = settings.penalties
    rss, distance, overlap = np.empty((3, FEATURES, settings.sets))
    for index in range(settings.sets):
        x, y = (np.ascontiguousarray(part[..., 0]) for part in draws.draw(1))
        for row in range(FEATURES):
            used, truth = x[:, : row + 1], beta[: row + 1]
            fit = _fit(used, y, penalties[row])
            residuals, gap = used @ fit - y, fit - truth
            rss[row, index], distance[row, index] = residuals @ residuals, gap @ gap
            overlap[row, index] = fit @ truth
    excess = distance + missed[:, None]
    bias2 = missed + (held - overlap.mean(axis=1)) ** 2 / held
    columns = {
        # From p = n on, an unpenalised fit's training error is only rounding.
        "train_mse": rss.mean(axis=1)[: settings.n - 1] / settings.n,
        "test_mse": excess.mean(axis=1) + settings.sigma**2,
        "test_mse_median": np.median(excess, axis=1) + settings.sigma**2,
        "bias2": bias2,
        "variance": excess.mean(axis=1) - bias2,
    }
    return {
        f"curve.{row}.{name}": value
        for name, values in columns.items()
        for row, value in enumerate(values)
    }


PEERS = [Peer("double-descent", "an `lstsq` loop", lstsq_loop, goal=60)]
