"""The exact minimum spanning tree of points in any number of dimensions, by Prim's algorithm."""

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.arrays import Array
from mshi_desktop.hooks import Tick, no_tick

WORK_A_PIECE = 1 << 25  # Differences between two ticks.


def spanning_tree(
    points: Array, period: float = np.inf, tick: Tick = no_tick
) -> tuple[Array, Array]:
    """Return the (n − 1, 2) edges and their lengths. With a `period`, the space is a torus."""
    count = len(points)
    axes = np.array(points.T, float, order="C")
    names, links, squares = np.arange(count), np.zeros(count, np.intp), np.full(count, np.inf)
    stride = max(1, WORK_A_PIECE // axes.size)
    for outside in range(count - 1, 0, -stride):
        tick(1 - (outside / count) ** 2)
        _grow(axes, names, links, squares, period, outside, max(0, outside - stride))
    return np.stack([links, names], axis=1)[:-1], np.sqrt(squares[:-1])


@kernel
def _grow(
    axes: Array, names: Array, links: Array, squares: Array, period: float, start: int, stop: int
) -> None:
    """The points before `outside` are not in the tree yet, and the one at it has just joined."""
    room = np.empty(start)
    ranks = squares.view(np.int64)  # Positive floats sort as their bits do, and those vectorise.
    for outside in range(start, stop, -1):
        for other in range(outside):
            room[other] = 0
        for axis in range(len(axes)):
            values, own = axes[axis], axes[axis, outside]
            for other in range(outside):
                gap = abs(values[other] - own)
                gap = period - gap if period - gap < gap else gap
                room[other] += gap * gap
        newest = names[outside]
        for other in range(outside):
            if room[other] < squares[other]:
                squares[other], links[other] = room[other], newest
        least = ranks[0]
        for other in range(outside):
            least = min(least, ranks[other])
        nearest, last = 0, outside - 1
        for other in range(outside):
            nearest = max(nearest, other if ranks[other] == least else 0)
        for axis in range(len(axes)):
            axes[axis, nearest], axes[axis, last] = axes[axis, last], axes[axis, nearest]
        names[nearest], names[last] = names[last], names[nearest]
        links[nearest], links[last] = links[last], links[nearest]
        squares[nearest], squares[last] = squares[last], squares[nearest]
