"""Seeded random streams, one per purpose, so that changing one setting leaves other draws alone."""

import zlib

import numpy as np


def stream(seed: int, purpose: str, *place: int) -> np.random.Generator:
    """Return the generator for `purpose` at `place` (a block number, say).

    SFC64 needs only 64-bit additions and shifts, which WebAssembly has; PCG64 needs a 128-bit
    product, which it must emulate.
    """
    key = (zlib.crc32(purpose.encode()), *place)
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=key)))
