"""Sums over a merge tree, and the entropy of the image of region means after every merge.

A tree is an array of parents: node 0 is unused, the leaves come first, and a root is its own.
"""

import numpy as np

from mshi_desktop.algorithms.jit import inline, kernel
from mshi_desktop.arrays import Array


@kernel
def subtree_sums(parents: Array, of_leaves: Array) -> Array:
    """Return for each node the sums of its leaves' rows."""
    sums = np.zeros((len(parents), of_leaves.shape[1]), of_leaves.dtype)
    for node in range(1, len(parents)):
        for part in range(sums.shape[1]):
            if node < len(of_leaves):
                sums[node, part] = of_leaves[node, part]
            if parents[node] != node:
                sums[parents[node], part] += sums[node, part]
    return sums


@kernel
def with_descendants(parents: Array, marked: Array) -> Array:
    """Return which nodes are marked, or lie under one that is."""
    under = marked.copy()
    for node in range(len(parents) - 1, 0, -1):
        under[node] |= under[parents[node]]
    return under


@kernel
def merge_entropies(parents: Array, sums: Array, leaves: int, size: int) -> Array:
    """Return the entropy in bits after 0, 1, 2, … merges, on `size` levels.

    Each merge changes three bins a channel, so Σ n·log n is kept up rather than counted again.

    Args:
        sums: each node's area, and then its sum in each channel.
    """
    channels = sums.shape[1] - 1
    children = np.zeros((len(parents), 2), np.int64)
    counts = np.zeros((channels, size), np.int64)
    entropies = np.empty(len(parents) - leaves)
    pixels, terms = 0, 0.0
    for node in range(1, len(parents)):
        if node <= leaves:
            pixels += sums[node, 0]
        else:
            for child in children[node]:
                terms += _count_in(counts, sums, child, -1)
        terms += _count_in(counts, sums, node, 1)
        if node >= leaves:
            bits = np.log2(pixels) - terms / (channels * pixels)
            entropies[node - leaves] = bits if bits > 1e-9 else 0.0  # Rounding adds up.
        if parents[node] != node:
            children[parents[node], int(children[parents[node], 0] > 0)] = node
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
