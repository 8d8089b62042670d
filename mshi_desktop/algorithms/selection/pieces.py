"""The pieces that selections are made of, measured once so that a click needs no pixels."""

import math
from dataclasses import dataclass

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.painting import look_up
from mshi_desktop.algorithms.regions.palette import choose_palette, nearest_entries
from mshi_desktop.algorithms.regions.sketch import make_sketch
from mshi_desktop.algorithms.regions.tree import cut_tree
from mshi_desktop.algorithms.selection.network import Network
from mshi_desktop.arrays import Array, Labels, Levels
from mshi_desktop.hooks import no_tick

MOST_PIECES = 4000
SAMPLED_PIXELS = 300_000  # A larger image is described from every few pixels.
OUTLINE_POINTS = 12_000
COLOURS = 64


@dataclass(frozen=True, eq=False)
class Pieces:
    """The base regions, or a fine cut of the tree where those are too many.

    Tables are indexed by label. Entry 0 stands for invalid pixels and all beyond the image.
    Lengths are in `unit`s, so they mean the same at every resolution.
    """

    labels: Labels
    unit: float
    """The side, in pixels, of a square with as many pixels as are valid."""
    boxes: Array
    """(pieces, 4): top, left, bottom and right, in pixels."""
    spots: Array
    """(pieces, 2): the row and column of a pixel of each, near its centre."""
    centres: Array
    areas: Array
    rims: Array
    """How long each piece runs along the image's border or invalid pixels."""
    values: Array
    """(pieces, axes): the mean, in units of the image's contrast."""
    squares: Array
    """The mean of the pixels' squared values, summed over the axes."""
    colours: Array
    """(pieces, COLOURS): the share of each entry of the image's palette."""
    outline: Array
    """(2, n): rows and columns of points on the pieces' outlines, in the order of the pieces."""
    outline_starts: Array

    network: Network
    lengths: Array
    """Of each edge of the network, as are the following."""
    lateness: Array
    """1 where two pieces are the first to merge, 2 for the second merge, and so on."""
    heights: Array

    @property
    def size(self) -> int:
        """The length of a table."""
        return len(self.areas)

    def at(self, points: Array) -> Array:
        """Return which pieces hold any of (n, 2) pixels."""
        return np.bincount(self.labels[points[:, 0], points[:, 1]], minlength=self.size) > 0

    def distances_from(self, point: Array) -> Array:
        """Return about how far a point, in `unit`s, is from each piece's outline."""
        squares = ((self.outline - point[:, np.newaxis]) ** 2).sum(axis=0)
        return np.sqrt(np.minimum.reduceat(squares, self.outline_starts))


def measure_pieces(
    base: Labels, levels: Levels, edges: Array, lengths: Array, parents: Array, heights: Array
) -> Pieces:
    """Describe the regions of an image, given their graph and their tree of merges."""
    leaves = len(parents) - 1 - len(heights)
    skipped = min(max(leaves - MOST_PIECES, 0), len(heights))
    count, lookup = leaves - skipped, cut_tree(parents, leaves, skipped)
    rows, columns = (np.arange(length) for length in base.shape)
    labels = look_up(base, rows, columns, lookup) if skipped else base

    pairs = np.sort(lookup[edges], axis=1).astype(np.int64)
    kept = np.flatnonzero(pairs[:, 0] != pairs[:, 1])
    keys = pairs[kept, 0] << 32 | pairs[kept, 1]
    _, examples, groups = np.unique(keys, return_index=True, return_inverse=True)
    ends = edges[kept[examples]].astype(np.int64)
    merges = _joining_nodes(parents, leaves + skipped, ends) - leaves - 1

    boxes, sums = _extents(labels, count + 1)
    boxes[0] = sums[0] = 0
    pixels = sums[:, 0]
    unit, centres = math.sqrt(pixels.sum()), sums[:, 1:] / pixels.clip(1)[:, np.newaxis]
    spots = _spots(labels, centres, boxes)

    stride = math.ceil(math.sqrt(labels.size / SAMPLED_PIXELS))
    values, squares, colours = _looks(labels, levels, spots, stride)
    rims, points, owners = _outlines(labels[::stride, ::stride], count + 1)
    # Its spot stands in for the outline of a piece that the sample has missed.
    points, owners = np.vstack([points * stride, spots]), np.r_[owners, : count + 1]
    order = np.argsort(owners, kind="stable")
    return Pieces(
        labels=labels,
        unit=unit,
        boxes=boxes,
        spots=spots,
        centres=centres / unit,
        areas=pixels / unit**2,
        rims=rims * stride / unit,
        values=values,
        squares=squares,
        colours=colours,
        outline=np.ascontiguousarray(points[order].T + 0.5) / unit,
        outline_starts=np.searchsorted(owners[order], np.arange(count + 1)),
        network=Network(pairs[kept[examples]], count + 1),
        lengths=np.bincount(groups, lengths[kept]) / unit,
        lateness=merges - skipped + 1,
        heights=heights[merges],
    )


def _spots(labels: Labels, centres: Array, boxes: Array) -> Array:
    spots = centres.astype(np.intp)
    astray = labels[spots[:, 0], spots[:, 1]] != np.arange(len(spots))
    for piece in np.flatnonzero(astray[1:]) + 1:  # Being connected, it crosses its centre's row.
        (row, column), (_, left, _, right) = spots[piece], boxes[piece]
        own = left + np.flatnonzero(labels[row, left:right] == piece)
        spots[piece, 1] = own[abs(own - column).argmin()]
    return spots


def _looks(labels: Labels, levels: Levels, spots: Array, stride: int) -> tuple[Array, ...]:
    """Return `values`, `squares` and `colours`, from a sample that includes the spots."""
    sample, sample_levels = labels[::stride, ::stride].copy(), levels[::stride, ::stride].copy()
    places = spots // stride
    sample[*places[1:].T] = labels[*spots[1:].T]
    sample_levels[*places[1:].T] = levels[*spots[1:].T]
    sketch = make_sketch(sample, sample_levels, no_tick)
    planes = sketch.planes.reshape(len(sketch.planes), -1)
    entries = nearest_entries(planes, choose_palette(planes.take(sketch.sampled, axis=1), COLOURS))

    rows, columns = np.hstack([np.nonzero(sample), places.T])
    cells = rows // sketch.cell * sketch.planes.shape[2] + columns // sketch.cell
    owners = np.r_[sample[sample > 0], : len(spots)]
    counts = np.bincount(owners)[:, np.newaxis]
    sums = np.column_stack([np.bincount(owners, plane[cells]) for plane in planes])
    squares = np.bincount(owners, (planes**2).sum(axis=0)[cells]) / counts[:, 0]
    tallies = np.bincount(owners * COLOURS + entries[cells], minlength=len(spots) * COLOURS)
    return sums / counts, squares, (tallies.reshape(-1, COLOURS) / counts).astype(np.float32)


def _outlines(labels: Labels, size: int) -> tuple[Array, Array, Array]:
    """Return each label's sides that face label 0, some points on outlines, and their labels."""
    padded = np.pad(labels, 1)
    rims, on_outline = np.zeros(size), np.zeros(padded.shape, bool)
    for axis in (0, 1):
        for shift in (-1, 1):
            beside = np.roll(padded, shift, axis)
            rims += np.bincount(padded[beside == 0], minlength=size)
            on_outline |= beside != padded
    rims[0] = 0
    places = np.flatnonzero(on_outline)
    places = places[:: math.ceil(len(places) / OUTLINE_POINTS) or 1]
    return rims, np.column_stack(np.divmod(places, padded.shape[1])) - 1, padded.ravel()[places]


@kernel
def _extents(labels: Labels, size: int) -> tuple[Array, Array]:
    """Return each label's bounds, and its count of pixels with the sums of their positions."""
    rows, columns = labels.shape
    boxes, sums = np.zeros((size, 4), np.int64), np.zeros((size, 3))
    for row in range(rows):
        start = 0
        for stop in range(1, columns + 1):
            label = labels[row, start]
            if stop < columns and labels[row, stop] == label:
                continue
            if not sums[label, 0]:
                boxes[label, 0], boxes[label, 1] = row, start
            boxes[label, 1], boxes[label, 2] = min(boxes[label, 1], start), row + 1
            boxes[label, 3] = max(boxes[label, 3], stop)
            sums[label, 0] += stop - start
            sums[label, 1] += (stop - start) * (row + 0.5)
            sums[label, 2] += (stop - start) * (start + stop) / 2
            start = stop
    return boxes, sums


@kernel
def _joining_nodes(parents: Array, last_made: int, pairs: Array) -> Array:
    """Return the lowest common ancestor of pairs of leaves that join after node `last_made`."""
    tops = np.empty(last_made + 1, np.int64)  # Start the climbs from here, to keep them short.
    for node in range(last_made, -1, -1):
        tops[node] = tops[parents[node]] if node < parents[node] <= last_made else node
    nodes = np.empty(len(pairs), np.int64)
    for pair in range(len(pairs)):
        one, other = tops[pairs[pair, 0]], tops[pairs[pair, 1]]
        while one != other:  # A parent comes after its children, so the smaller must climb.
            one, other = parents[min(one, other)], max(one, other)
        nodes[pair] = one
    return nodes
