"""Models to start from. The first is what the editor opens with."""

EXAMPLES = {
    "Kernel smoother": '''\
import numpy as np

knob_name = "bandwidth"
knobs = [3, 1.5, 0.8, 0.4, 0.2, 0.1, 0.05, 0.025]


def fit(X, y, knob):
    """X is (rows, features). Return anything."""
    scale = knob * (X.std(axis=0) + 1e-12)
    return X / scale, y, scale


def predict(model, X):
    """Return one number for each row of X."""
    seen, y, scale = model
    gaps = (X / scale)[:, None] - seen
    d2 = (gaps**2).mean(axis=2)
    d2 -= d2.min(axis=1, keepdims=True)
    weights = np.exp(-d2 / 2)
    return weights @ y / weights.sum(axis=1)
''',
    "Steps along the first feature": """\
import numpy as np

knob_name = "steps"
knobs = [1, 2, 3, 4, 6, 8, 12, 16, 24]


def fit(X, y, knob):
    x = X[:, 0]
    edges = np.linspace(x.min(), x.max(), knob + 1)[1:-1]
    step = np.searchsorted(edges, x)
    count = np.bincount(step, minlength=knob)
    total = np.bincount(step, y, minlength=knob)
    heights = total / np.maximum(count, 1)
    return edges, np.where(count, heights, y.mean())


def predict(model, X):
    edges, heights = model
    return heights[np.searchsorted(edges, X[:, 0])]
""",
    "Nearest centre, for classes": '''\
import numpy as np

knob_name = "share kept"
knobs = [0.1, 0.25, 0.5, 0.75, 1]


def fit(X, y, knob):
    """For classes, y holds the codes 0, 1, 2..."""
    scale = X.std(axis=0) + 1e-12
    codes = np.unique(y)
    centres = np.array([X[y == c].mean(axis=0) for c in codes])
    spread = (centres / scale).std(axis=0)
    kept = spread >= np.quantile(spread, 1 - knob)
    return codes, centres, kept / scale


def predict(model, X):
    codes, centres, weight = model
    gaps = (X[:, None] - centres) * weight
    return codes[(gaps**2).sum(axis=2).argmin(axis=1)]
''',
}
