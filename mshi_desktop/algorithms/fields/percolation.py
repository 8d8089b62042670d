"""The open share and the largest cluster at every margin, from one pass over the sorted edges."""

from dataclasses import dataclass

import numpy as np

from mshi_desktop.algorithms.fields.edges import WIDEST, half_open, over_edges, whole_gaps
from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.zones import root_of
from mshi_desktop.arrays import Array, Levels, Mask
from mshi_desktop.hooks import Tick, no_tick


@dataclass(frozen=True, eq=False)
class Percolation:
    """Entry ε of each array is for a margin of ε levels, from 0 until every edge is open."""

    open_shares: Array
    largest_shares: Array
    """The largest cluster's share of the valid pixels."""
    critical: int
    """ε_c: the least margin that opens half the edges."""


def percolate(levels: Levels, valid: Mask, tick: Tick = no_tick) -> Percolation:
    """Raise the margin a level at a time, and join the clusters at each edge that opens."""

    def sort(rows: slice, gaps: Array) -> tuple[int, Array, Array]:
        margins = whole_gaps(gaps).transpose(1, 2, 0).ravel()
        order = np.argsort(margins, kind="stable").astype(np.int32)
        return rows.start * valid.shape[1], order, np.bincount(margins)

    parts = over_edges(sort, levels, valid, lambda done: tick(done / 2))
    counts = np.zeros((len(parts), min(WIDEST, max(len(part[2]) for part in parts)) + 2), np.int64)
    for row, (_, _, counted) in zip(counts, parts, strict=True):
        row[: len(counted)] = counted
    ends, totals = counts.cumsum(axis=1), counts.sum(axis=0)
    opened = totals.cumsum() - totals[0]

    roots, sizes = np.arange(valid.size, dtype=np.int32), np.ones(valid.size, np.int32)
    largest = np.ones(len(totals), np.int64)
    for margin, part in np.argwhere(counts[:, 1:].T):
        tick(0.5 + opened[margin] / opened[-1] / 2)
        first, order, _ = parts[part]
        edges = order[ends[part, margin] : ends[part, margin + 1]]
        size = _join(roots, sizes, edges, first, valid.shape[1])
        largest[margin + 1] = max(largest[margin + 1], size)
    shares = np.maximum.accumulate(largest) / np.count_nonzero(valid)
    last = max(1, int(opened.argmax()))
    return Percolation(
        opened[: last + 1] / max(1, opened[-1]), shares[: last + 1], half_open(totals)
    )


@kernel
def _join(roots: Array, sizes: Array, edges: Array, first: int, columns: int) -> int:
    """Open these edges, two to a pixel from the `first`. Return the largest cluster they touch."""
    largest = 1
    for edge in edges:
        pixel = first + edge // 2
        one, other = root_of(roots, pixel), root_of(roots, pixel + (columns if edge % 2 else 1))
        if one != other:
            if sizes[one] < sizes[other]:
                one, other = other, one
            roots[other] = one
            sizes[one] += sizes[other]
            largest = max(largest, sizes[one])
    return largest
