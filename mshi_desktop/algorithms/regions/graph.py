"""Which regions touch, and along how long a boundary."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.parallel import bands, spread
from mshi_desktop.arrays import Array, Labels
from mshi_desktop.errors import MshiError
from mshi_desktop.hooks import Tick, no_tick

# From a pixel to the neighbours that come after it, as (rows, columns).
RIGHT, DOWN = (0, 1), (1, 0)
STEPS = {4: (RIGHT, DOWN), 8: (RIGHT, DOWN, (1, 1), (1, -1))}


@dataclass(frozen=True, eq=False)
class RegionGraph:
    """The region adjacency graph: a node for each label, and an edge for each pair that touch."""

    edges: Array
    """(E, 2) labels, the smaller first. Each pair comes once."""
    lengths: Array
    """(E,) how many pixel sides each pair shares; 0 if they meet only at corners."""


class Contacts(NamedTuple):
    """The pairs of neighbouring pixels, one step apart, that lie in different regions."""

    places: Array
    """The flat index of each pair's first pixel."""
    edges: Array
    """The index of the graph's edge that each pair belongs to."""


def region_graph(labels: ArrayLike, connectivity: int = 4) -> RegionGraph:
    """Return the adjacency graph of a label image.

    Args:
        labels: (rows, columns) integers. 0 marks pixels that are not valid, and is in no edge.
        connectivity: 4 joins regions that share a pixel's side, and 8 also those at a corner.

    Raises:
        MshiError: for any other labels or connectivity.

    >>> region_graph([[1, 2], [3, 4]]).edges.tolist()
    [[1, 2], [1, 3], [2, 4], [3, 4]]
    >>> region_graph([[1, 2], [3, 4]], connectivity=8).lengths.tolist()
    [1, 1, 0, 1, 0, 1]
    """
    array = _checked(labels)
    if not isinstance(connectivity, int | np.integer) or connectivity not in STEPS:
        raise MshiError(f"connectivity must be 4 or 8, not {connectivity!r}.")
    top = int(array.max())
    if array.min() >= 0 and top <= 4 * array.size:
        graph, _ = trace_graph(np.ascontiguousarray(array, np.int32), top, connectivity)
        return RegionGraph(graph.edges.astype(array.dtype, copy=False), graph.lengths)

    # Tables are indexed by label, so sparse or negative labels go by their ranks.
    values = np.unique(array)
    ranks = np.where(array == 0, 0, np.searchsorted(values, array) + 1)
    graph, _ = trace_graph(np.ascontiguousarray(ranks, np.int32), len(values), connectivity)
    return RegionGraph(values[graph.edges - 1], graph.lengths)


def trace_graph(
    labels: Labels, count: int, connectivity: int = 4, tick: Tick = no_tick
) -> tuple[RegionGraph, list[Contacts]]:
    """Return the graph of labels from 0 to `count`, and the contacts for each of its `STEPS`."""
    steps, strips = STEPS[connectivity], bands(labels.shape)

    def scan(band: slice) -> list[Array]:
        return [_contacts(labels, band.start, band.stop, *step) for step in steps]

    found = list(zip(*spread(scan, strips, tick), strict=True))
    places, lows, highs = np.concatenate([part for parts in found for part in parts], axis=1)
    edges, indices = _distinct_pairs(lows, highs, count)
    ends = np.cumsum([sum(part.shape[1] for part in parts) for parts in found])
    lengths = np.bincount(indices[: ends[1]], minlength=len(edges))
    contacts = map(Contacts, np.split(places, ends[:-1]), np.split(indices, ends[:-1]), strict=True)
    return RegionGraph(edges, lengths), list(contacts)


def _checked(labels: ArrayLike) -> Array:
    try:
        array = np.asarray(labels)
    except ValueError:
        raise MshiError("labels must have rows of equal length.") from None
    if array.ndim != 2 or array.size == 0:
        raise MshiError(f"labels must be (rows, columns) and not empty, not {array.shape}.")
    if array.dtype.kind not in "iu":
        raise MshiError(f"labels must hold integers, not {array.dtype}.")
    return array


@kernel
def _contacts(labels: Labels, top: int, bottom: int, down: int, right: int) -> Array:
    """Return (3, n): the place, smaller label and larger label of each contact in some rows."""
    rows, columns = labels.shape
    first, last = max(0, -right), columns - max(0, right)
    found = np.empty((3, (bottom - top) * columns + 1), np.int32)
    count = 0
    for row in range(top, min(bottom, rows - down)):
        here, there = labels[row, first:last], labels[row + down, first + right :]
        for index in range(len(here)):
            low, high = min(here[index], there[index]), max(here[index], there[index])
            # Always writing, and only then deciding to keep it, avoids an unpredictable branch.
            slot = np.uint32(count)
            found[0, slot], found[1, slot], found[2, slot] = (
                row * columns + first + index,
                low,
                high,
            )
            count += (low != high) & (low != 0)
    return found[:, :count].copy()


@kernel
def _distinct_pairs(lows: Array, highs: Array, count: int) -> tuple[Array, Array]:
    """Return the distinct pairs in the order of `lows`, and each given pair's index among them."""
    starts = np.zeros(count + 2, np.int32)
    for low in lows:
        starts[low + 1] += 1
    for low in range(count):
        starts[low + 1] += starts[low]
    order = np.empty(len(lows), np.uint32)
    for pair, low in enumerate(lows):
        order[starts[low]] = pair
        starts[low] += 1

    edges = np.empty((len(lows), 2), np.int32)
    indices = np.empty(len(lows), np.int32)
    latest = np.zeros(count + 1, np.int32)  # One more than the last edge that ends at each label.
    total = earlier = current = 0
    for member in order:
        low, high = lows[member], np.uint32(highs[member])
        earlier = total if low != current else earlier  # The edges of the labels before `low`.
        current = low
        edges[total, 0], edges[total, 1] = low, high
        new = latest[high] <= earlier
        total += new
        latest[high] = total if new else latest[high]
        indices[member] = latest[high] - 1
    return edges[:total].copy(), indices
