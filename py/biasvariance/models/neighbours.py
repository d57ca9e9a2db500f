"""Finding each point's nearest rows, exactly, in bounded memory and alike on every platform.

Distances that agree to about ten digits count as equal, and then the earlier row is the nearer.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from biasvariance.arrays import Floats, Indices

BLOCK_PAIRS = 1 << 16  # Distances held at once: few enough to stay in the processor's cache.
ROW_BITS = 20  # The low bits of a distance, which give way to its row's number.
SLACK = 1 + 1e-6  # Wider than any gap that counts as a tie.
# Searching around small groups of points saves most of the distances, but only in few dimensions.
GROUP, MOST_GROUPED_FEATURES, LEAST_GROUPED_ROWS = 24, 5, 2500


def search(columns: Floats, at: Floats, count: int, scales: Floats | None = None) -> Indices:
    """The `count` nearest rows to each point, (m, count). See `squared_distances` for the rest."""
    features, n = columns.shape
    found = np.empty((len(at), min(count, n)), dtype=np.intp)
    first_try = 6 * count + 100

    def among(rows: Indices, points: Indices) -> None:
        own = columns.take(rows, axis=1, mode="clip")
        for block in blocks(len(points), BLOCK_PAIRS // len(rows)):
            some = points[block]
            distances = squared_distances(own, at[some], None if scales is None else scales[some])
            found[some] = rows[nearest(distances, count)]

    if not 0 < features <= MOST_GROUPED_FEATURES or n < max(LEAST_GROUPED_ROWS, 3 * first_try):
        among(np.arange(n), np.arange(len(at)))
        return found
    for group in _groups(at, np.arange(len(at))):
        own_at = at[group]
        own_scales = np.ones(own_at.shape) if scales is None else scales[group]
        # No point of the group is nearer to a row than the group's bounding box is.
        gaps = columns - np.clip(columns, own_at.min(axis=0)[:, None], own_at.max(axis=0)[:, None])
        gaps *= own_scales.min(axis=0)[:, None]
        least = (gaps * gaps).sum(axis=0)
        covered = np.partition(least, first_try)[first_try]
        among(np.flatnonzero(least <= covered), group)
        reach = SLACK * (((own_at - columns.T[found[group, -1]]) * own_scales) ** 2).sum(axis=1)
        if reach.max() > covered:
            among(np.flatnonzero(least <= reach.max()), group[reach > covered])
    return found


def _groups(at: Floats, points: Indices) -> Iterator[Indices]:
    """Halve the points across their widest feature, again and again."""
    if len(points) > GROUP:
        own = at[points]
        points = points[np.argpartition(own[:, np.ptp(own, axis=0).argmax()], len(points) // 2)]
        yield from _groups(at, points[: len(points) // 2])
        yield from _groups(at, points[len(points) // 2 :])
    elif len(points):
        yield points


def squared_distances(columns: Floats, at: Floats, scales: Floats | None = None) -> Floats:
    """From each row of `at`, (m, features), to each point in `columns`, (features, n).

    `scales` has the shape of `at`. There is no `@` here, so every platform gets the same bits.
    """
    total = np.zeros((len(at), columns.shape[1]))
    gaps = np.empty_like(total)
    for feature, column in enumerate(columns):
        np.subtract(at[:, feature, None], column, out=gaps)
        if scales is not None:
            gaps *= scales[:, feature, None]
        gaps *= gaps
        total += gaps
    return total


def nearest_in_prefixes(distances: Floats, count: int, sizes: Sequence[int]) -> Indices:
    """The places of each row's `count` least `distances`, least first, among its first `size`.

    Returns (sizes, m, count), for rising sizes of at least `count`. Overwrites `distances`.
    Positive floats sort as their bits do, so each can carry its place in its lowest bits. That
    settles ties, and a plain sort is several times quicker than a stable `argsort`.
    """
    m, n = distances.shape
    low = (1 << max(ROW_BITS, n.bit_length())) - 1
    keys = distances.view(np.int64)
    keys += low // 2  # Round, for cutting would part 1 from 0.999….
    keys &= ~low
    keys |= np.arange(n, dtype=np.int64)
    least, start = np.empty((len(sizes), m, count), dtype=np.int64), 0
    for found, size in zip(least, sizes, strict=True):
        if size - start > count:
            keys[:, start:size].partition(count - 1)
        found[:] = keys[:, start : start + count]
        # Only these can be among the least of a longer prefix, so they move up to join the rest.
        start = size - count
        keys[:, start:size] = found
    least.sort(kind="stable")
    return (least & low).astype(np.intp)


def nearest(distances: Floats, count: int) -> Indices:
    """The places of the `count` least along the last axis, least first. Overwrites `distances`."""
    *others, n = distances.shape
    return nearest_in_prefixes(distances.reshape(-1, n), min(count, n), [n]).reshape(*others, -1)


def blocks(count: int, size: int) -> Iterator[slice]:
    size = max(size, 1)
    return (slice(start, start + size) for start in range(0, count, size))
