"""The edges between 4-neighbours, open or closed, and the clusters that the open ones make.

Arrays of edges are (2, rows, columns): first the edge to the pixel on the right, then that to the
one below. Margins are in levels.
"""

from collections.abc import Callable

import numpy as np

from mshi_desktop.algorithms.fields.strips import strips
from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.parallel import spread
from mshi_desktop.algorithms.zones import join_sets, number_sets
from mshi_desktop.arrays import Array, Labels, Levels, Mask
from mshi_desktop.hooks import Tick, no_tick

NO_EDGE = -1.0
WIDEST = 65534  # Gaps are counted up to this.


def over_edges[Answer](
    work: Callable[[slice, Array], Answer],
    levels: Levels,
    valid: Mask,
    tick: Tick = no_tick,
    weights: Array | None = None,
) -> list[Answer]:
    """Return `work(rows, gaps)` for each strip.

    A gap is the distance between an edge's values, each channel's times its weight, or `NO_EDGE`
    where an end is not valid.
    """
    factors = np.ones(levels.shape[2]) if weights is None else weights
    return spread(
        lambda rows: work(rows, _gaps(levels, valid, factors, rows.start, rows.stop)),
        strips(levels),
        tick,
    )


def closed_edges(
    levels: Levels, valid: Mask, margin: float, tick: Tick = no_tick, weights: Array | None = None
) -> Array:
    """Return bool (2, rows, columns): the edges whose values differ by the margin or more."""
    parts = over_edges(lambda _rows, gaps: gaps >= margin, levels, valid, tick, weights)
    return np.concatenate(parts, axis=1)


def whole_gaps(gaps: Array) -> Array:
    """Return the least whole margin that opens each edge, and 0 where there is no edge."""
    return (np.minimum(gaps, WIDEST) + 1).astype(np.uint16)


def critical_margin(levels: Levels, valid: Mask, tick: Tick = no_tick) -> int:
    """Return ε_c: the least whole margin that opens half the edges."""

    widest = min(WIDEST, int(int(levels.max()) * levels.shape[2] ** 0.5) + 1)

    def count(_rows: slice, gaps: Array) -> Array:
        return np.bincount(whole_gaps(gaps).ravel(), minlength=widest + 2)

    return half_open(np.sum(over_edges(count, levels, valid, tick), axis=0))


def evening_weights(levels: Levels, valid: Mask) -> Array:
    """Return the factors that give every channel the same ε_c, and keep their root mean square."""
    margins = [
        critical_margin(np.ascontiguousarray(levels[..., [channel]]), valid)
        for channel in range(levels.shape[2])
    ]
    return np.sqrt(np.mean(np.square(margins))) / margins


def half_open(counts: Array) -> int:
    """Return ε_c from the histogram of `whole_gaps`."""
    opened = np.cumsum(counts[1:])
    return int(np.searchsorted(2 * opened, opened[-1])) + 1


@kernel
def clusters(closed: Array, valid: Mask) -> Labels:
    """Number the sets of pixels that open edges connect, from 1; 0 is not valid."""
    rows, columns = valid.shape
    labels = np.zeros((rows, columns), np.int32)
    parents = np.zeros(rows * columns + 1, np.int32)
    count = 0
    for row in range(rows):
        for column in range(columns):
            if valid[row, column]:
                count += 1
                labels[row, column] = parents[count] = count
                if column and valid[row, column - 1] and not closed[0, row, column - 1]:
                    join_sets(parents, count, count - 1)
                if row and valid[row - 1, column] and not closed[1, row - 1, column]:
                    join_sets(parents, count, labels[row - 1, column])
    number_sets(parents[: count + 1])
    for row in range(rows):
        for column in range(columns):
            labels[row, column] = parents[labels[row, column]]
    return labels


@kernel
def _gaps(levels: Levels, valid: Mask, weights: Array, top: int, bottom: int) -> Array:
    rows, columns, channels = levels.shape
    gaps = np.empty((2, bottom - top, columns))
    for down in range(2):
        across = 1 - down
        for row in range(top, bottom):
            for column in range(columns):
                gap, to_row, to_column = NO_EDGE, row + down, column + across
                inside = to_row < rows and to_column < columns
                if inside and valid[row, column] and valid[to_row, to_column]:
                    squared = 0.0
                    for channel in range(channels):
                        own = float(levels[row, column, channel])
                        squared += (
                            (own - levels[to_row, to_column, channel]) * weights[channel]
                        ) ** 2
                    gap = np.sqrt(squared)
                gaps[down, row - top, column] = gap
    return gaps
