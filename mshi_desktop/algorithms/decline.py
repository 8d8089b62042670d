"""The entropy of the image of region means, after every merge."""

import numpy as np

from mshi_desktop.algorithms.jit import inline, kernel
from mshi_desktop.arrays import Array


@kernel
def merge_entropies(parents: Array, base_sums: Array, size: int) -> Array:
    """Return the entropy in bits after 0, 1, 2, … merges, on `size` levels.

    Each merge changes three bins a channel, so Σ n·log n is kept up rather than counted again.

    Args:
        parents: of a merge tree whose node 0 is unused, and whose leaves come first.
        base_sums: the leaves' `level_sums`.
    """
    leaves, channels = len(base_sums), base_sums.shape[1] - 1
    sums = np.zeros((len(parents), 1 + channels), np.int64)
    children = np.zeros((len(parents), 2), np.int64)
    counts = np.zeros((channels, size), np.int64)
    entropies = np.empty(len(parents) - leaves + 1)
    pixels, terms = 0, 0.0
    for node in range(1, len(parents)):
        if node < leaves:
            pixels += base_sums[node, 0]
            for part in range(1 + channels):
                sums[node, part] = base_sums[node, part]
        else:
            for child in children[node]:
                terms += _count_in(counts, sums, child, -1)
        terms += _count_in(counts, sums, node, 1)
        if node >= leaves - 1:
            bits = np.log2(pixels) - terms / (channels * pixels)
            entropies[node - leaves + 1] = bits if bits > 1e-9 else 0.0  # Rounding adds up.
        if parents[node] != node:
            children[parents[node], int(children[parents[node], 0] > 0)] = node
            for part in range(1 + channels):
                sums[parents[node], part] += sums[node, part]
    return entropies


@inline
def _count_in(counts: Array, sums: Array, node: int, sign: int) -> float:
    """Add or remove a region at its mean level, and return the change in Σ n·log₂ n."""
    area, change = sums[node, 0], 0.0
    for channel in range(len(counts)):
        level = (2 * sums[node, 1 + channel] + area) // (2 * area)
        before = counts[channel, level]
        after = counts[channel, level] = before + sign * area
        change += after * np.log2(max(after, 1)) - before * np.log2(max(before, 1))
    return change
