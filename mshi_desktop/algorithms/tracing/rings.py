"""Outlines along the pixels' edges, with (0, 0) at the first pixel's top left corner."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.zones import flat_zones
from mshi_desktop.arrays import Array, Labels, Mask

CORNERS_COMPARED = 200  # Of each ring, in the search for a short bridge.


class Rings(NamedTuple):
    """Closed rings: each ends with its first corner. On screen, outer ones run clockwise."""

    corners: Array
    """(n, 2): x and y."""
    spans: Array
    """(rings, 2): where each starts and stops in `corners`. They are sorted by label."""
    labels: Array
    outer: Mask
    """Whether a ring is a part's outline. That part's holes follow it."""

    def polygons(self, count: int) -> Iterator[list[list[Array]]]:
        """Yield for labels 1 to `count` their parts, each as its outline and then its holes."""
        spans, outer = self.spans.tolist(), self.outer.tolist()
        for first, after in pairwise(np.searchsorted(self.labels, range(1, count + 2)).tolist()):
            parts: list[list[Array]] = []
            for ring in range(first, after):
                if outer[ring]:
                    parts.append([])
                parts[-1].append(self.corners[slice(*spans[ring])])
            yield parts


def trace_rings(labels: Labels) -> Rings:
    """Return rings that never touch themselves, as GEOS and JTS demand of a valid polygon.

    >>> trace_rings(np.array([[0, 1]])).corners.tolist()
    [[1, 0], [2, 0], [2, 1], [1, 1], [1, 0]]
    """
    parts = _parts(labels)
    return _rings(labels, parts, np.zeros(parts.shape, bool), crossing=True)


def trace_slit_rings(labels: Labels) -> Rings:
    """Return one ring for each part, which reaches its holes through slits of no width."""
    parts = _parts(labels)
    slits = np.zeros(parts.shape, bool)
    rings = _rings(labels, parts, slits, crossing=False)
    if rings.outer.all():
        return rings
    for start, stop in rings.spans[~rings.outer].tolist():
        x, y = rings.corners[start:stop].T + 1
        top = y.min()
        left = x[y == top].min()
        part = parts[top - 1, left]
        while parts[top - 1, left - 1] == part == parts[top - 1, left]:
            top -= 1
            slits[top, left] = True
    return _rings(labels, parts, slits, crossing=False)


def joined(rings: Sequence[Array]) -> Array:
    """Return closed rings as one, by going out to each and back along the same short bridge."""
    whole = rings[0]
    for ring in rings[1:]:
        own, other = (-(-len(each) // CORNERS_COMPARED) for each in (whole, ring))
        gaps = np.abs(whole[::own, np.newaxis] - ring[::other]).sum(axis=2)
        here, there = np.multiply(np.unravel_index(gaps.argmin(), gaps.shape), (own, other))
        whole = np.concatenate([whole[: here + 1], ring[there:-1], ring[: there + 1], whole[here:]])
    return whole


def _parts(labels: Labels) -> Labels:
    """Number the parts of each label whose pixels are joined by their sides, in a frame of 0."""
    framed = np.ascontiguousarray(np.pad(labels, 1), np.int32)
    return flat_zones(framed[..., np.newaxis].view(np.uint16), framed > 0)


def _rings(labels: Labels, parts: Labels, slits: Mask, crossing: bool) -> Rings:
    # Each level side belongs to at most two rings, and gives each at most two corners.
    sides = np.count_nonzero(parts[1:] != parts[:-1])
    corners, stops = np.empty((5 * sides, 2), np.int32), np.zeros(sides + 1, np.int64)
    stops = stops[: _trace(parts, slits, crossing, corners, stops) + 1]
    x, y = corners[stops[:-1]].T
    owners, found_in = labels[y, x], parts[y + 1, x + 1]
    order = np.lexsort((found_in, owners))  # It is stable, and a part's outline is met first.
    spans = np.column_stack([stops[:-1], stops[1:]])[order]
    outer = np.diff(found_in[order], prepend=0) != 0
    return Rings(corners[: stops[-1]], spans, owners[order], outer)


@kernel
def _trace(parts: Labels, slits: Mask, crossing: bool, corners: Array, stops: Array) -> int:
    """Walk round each part with the part on the right hand, and return the count of rings.

    Args:
        slits: the pixels whose left side counts as an edge.
        crossing: whether to cross over where a part meets itself at a corner.
    """
    walked = np.zeros(parts.shape, np.bool_)  # The pixels' top sides.
    rings = used = 0
    for row in range(1, parts.shape[0] - 1):
        for column in range(1, parts.shape[1] - 1):
            part = parts[row, column]
            if part == 0 or parts[row - 1, column] == part or walked[row, column]:
                continue
            x, y, dx, dy = column, row, 1, 0
            corners[used, 0], corners[used, 1] = x - 1, y - 1
            used += 1
            while True:
                if dx == 1:
                    walked[y, x] = True
                x, y = x + dx, y + dy
                right = parts[y + (dy + dx - 1) // 2, x + (dx - dy - 1) // 2] == part
                left = parts[y + (dy - dx - 1) // 2, x + (dx + dy - 1) // 2] == part
                slit = slits[y + (dx + dy - 1) // 2, x]  # On the right hand, or else ahead.
                if (dx and slit) or not (right or (left and crossing)):
                    dx, dy = -dy, dx
                elif left and not slit:
                    dx, dy = dy, -dx
                elif not (x == column and y == row and dx == 1):
                    continue
                corners[used, 0], corners[used, 1] = x - 1, y - 1
                used += 1
                if x == column and y == row and dx == 1:
                    break
            rings += 1
            stops[rings] = used
    return rings
