"""A gridded quantity, made ready to draw: where it crosses zero, and a finer grid for shading."""

import numpy as np

from biasvariance.arrays import Floats

# A cell's corners, anticlockwise and back to the first, as steps in row and column.
ROWS, COLUMNS = np.array([0, 0, 1, 1, 0]), np.array([0, 1, 1, 0, 0])


def contour(x: Floats, y: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Trace the edge of the region where `values`, (len(y), len(x)), is above 0.

    Returns the x and the y of unbroken curves, with a NaN after each, so that dashes run evenly.
    """
    above = values > 0
    corners = [above[:-1, :-1], above[:-1, 1:], above[1:, 1:], above[1:, :-1]]
    inside = np.stack([*corners, corners[0]], axis=-1)
    crossed = np.flatnonzero(np.any(corners, axis=0) & ~np.all(corners, axis=0))
    inside = inside.reshape(-1, 5)[crossed]
    row, column = np.divmod(crossed, len(x) - 1)
    nodes = (row[:, None] + ROWS) * len(x) + column[:, None] + COLUMNS
    # Going round a cell leaves the region as often as it enters. A segment joins each such pair,
    # and an edge of the grid is named by its inner node and its outer node.
    leaves, enters = inside[:, :-1] & ~inside[:, 1:], ~inside[:, :-1] & inside[:, 1:]
    before, after = nodes[:, :-1].astype(np.int64), nodes[:, 1:].astype(np.int64)
    starts = before[leaves] * values.size + after[leaves]
    ends = after[enters] * values.size + before[enters]
    edges = np.array(_chain(dict(zip(starts.tolist(), ends.tolist(), strict=True))), dtype=np.int64)

    inner, outer = (part.astype(np.intp) for part in np.divmod(edges[edges >= 0], values.size))
    share = values.flat[inner] / (values.flat[inner] - values.flat[outer])
    near, far = (np.array([x[node % len(x)], y[node // len(x)]]) for node in (inner, outer))
    points = np.full((2, len(edges)), np.nan)
    points[:, edges >= 0] = near + share * (far - near)
    return points[0], points[1]


def _chain(following: dict[int, int]) -> list[int]:
    """Link segments end to end, with −1 after each curve. Open curves start at their loose end."""
    path = []
    for edge in [*sorted(following.keys() - following.values()), *following]:
        if edge in following:
            path.append(edge)
            while edge in following:
                edge = following.pop(edge)
                path.append(edge)
            path.append(-1)
    return path


def finer(values: Floats) -> Floats:
    """Split each cell of a grid into four, interpolating between the cells' centres."""
    for _ in range(2):
        padded = np.vstack([values[:1], values, values[-1:]])
        halves = np.stack([3 * values + padded[:-2], 3 * values + padded[2:]], axis=1)
        values = halves.reshape(2 * len(values), -1).T / 4
    return values
