"""A few values that stand for all those of an image, whatever its channels."""

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.arrays import Array

REFINEMENTS = 3


def choose_palette(sample: Array, size: int) -> Array:
    """Return (axes, size) centres for (axes, n) values; `size` is a power of two.

    Each centre is split in two and then refined, as Linde, Buzo and Gray do. With no random
    start, like images get like palettes.
    """
    centres = sample.mean(axis=1, keepdims=True)
    while centres.shape[1] < size:
        entries = nearest_entries(sample, centres)
        spreads = _means((sample - centres[:, entries]) ** 2, entries, np.zeros_like(centres))
        step = np.sqrt(spreads) * (spreads == spreads.max(axis=0)) / 2
        centres = np.hstack([centres - step, centres + step])
        for _ in range(REFINEMENTS):
            centres = _means(sample, nearest_entries(sample, centres), centres)
    return centres


def _means(values: Array, entries: Array, fallback: Array) -> Array:
    counts = np.bincount(entries, minlength=fallback.shape[1])
    sums = [np.bincount(entries, axis, len(counts)) for axis in values]
    return np.divide(sums, counts, out=fallback.copy(), where=counts > 0)


@kernel
def nearest_entries(values: Array, centres: Array) -> Array:
    """Return the index of the nearest of (axes, size) centres to each of (axes, n) values."""
    block = 512  # Short enough to stay in the cache, and long enough for vector instructions.
    entries = np.zeros(values.shape[1], np.uint8)
    gaps, least = np.empty(block, np.float32), np.empty(block, np.float32)
    for first in range(0, len(entries), block):
        chosen = entries[first : first + block]
        least[:] = np.inf
        for entry in range(centres.shape[1]):
            gaps[:] = 0
            for axis in range(len(values)):
                some, centre = values[axis, first:], centres[axis, entry]
                for index in range(len(chosen)):
                    gaps[index] += (some[index] - centre) * (some[index] - centre)
            for index in range(len(chosen)):
                gap, best = gaps[index], least[index]
                # An `if` would become a masked store of bytes, which AVX2 lacks.
                chosen[index] = max(chosen[index], np.uint8(entry * (gap < best)))
                least[index] = min(gap, best)
    return entries
