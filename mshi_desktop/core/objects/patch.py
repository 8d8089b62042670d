"""A set of pixels, kept as a box and the mask inside it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Mask

Box = tuple[slice, slice]
"""Rows and columns, each with a start and a stop."""


@dataclass(frozen=True, eq=False)
class Patch:
    """Never changed once made. `Patch.of` keeps the box tight, so equal sets are equal patches."""

    top: int
    left: int
    mask: Mask

    @staticmethod
    def of(mask: Mask, top: int = 0, left: int = 0) -> Patch:
        """Return the pixels of `mask`, whose first pixel lies at `top` and `left`."""
        rows = np.flatnonzero(mask.any(axis=1)).tolist()
        if not rows:
            return NOTHING
        mask = mask[rows[0] : rows[-1] + 1]
        first, last = np.flatnonzero(mask.any(axis=0))[[0, -1]].tolist()
        return Patch(int(top) + rows[0], int(left) + first, mask[:, first : last + 1].copy())

    @staticmethod
    def union(patches: Iterable[Patch]) -> Patch:
        parts = [patch for patch in patches if patch]
        if len(parts) < 2:
            return parts[0] if parts else NOTHING
        top, left = min(part.top for part in parts), min(part.left for part in parts)
        bottom, right = (max(part.box[axis].stop for part in parts) for axis in (0, 1))
        mask = np.zeros((bottom - top, right - left), bool)
        for part in parts:
            mask[_moved(part.box, -top, -left)] |= part.mask
        return Patch(top, left, mask)

    @property
    def box(self) -> Box:
        rows, columns = self.mask.shape
        return slice(self.top, self.top + rows), slice(self.left, self.left + columns)

    @cached_property
    def area(self) -> int:
        return int(np.count_nonzero(self.mask))

    @cached_property
    def heart(self) -> tuple[int, int]:
        """The row and the column of a pixel that lies deep inside."""
        row, column = algorithms.deepest_pixel(self.mask)
        return self.top + row, self.left + column

    def within(self, box: Box) -> Mask:
        """Return a new mask of the pixels in any box."""
        out = np.zeros([span.stop - span.start for span in box], bool)
        if shared := _shared(self.box, box):
            own = self.mask[_moved(shared, -self.top, -self.left)]
            out[_moved(shared, -box[0].start, -box[1].start)] = own
        return out

    def whole(self, shape: tuple[int, ...]) -> Mask:
        """Return a mask of the image's size."""
        return self.within((slice(0, shape[0]), slice(0, shape[1])))

    def holds(self, row: int, column: int) -> bool:
        rows, columns = self.mask.shape
        down, across = row - self.top, column - self.left
        return 0 <= down < rows and 0 <= across < columns and bool(self.mask[down, across])

    def overlaps(self, other: Patch) -> bool:
        shared = _shared(self.box, other.box)
        return shared is not None and bool((self.within(shared) & other.within(shared)).any())

    def __bool__(self) -> bool:
        return self.mask.size > 0

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Patch)
            and self.box == other.box
            and np.array_equal(self.mask, other.mask)
        )

    def __hash__(self) -> int:
        return hash((self.top, self.left, self.mask.shape))

    def __or__(self, other: Patch) -> Patch:
        return Patch.union([self, other])

    def __and__(self, other: Patch) -> Patch:
        shared = _shared(self.box, other.box)
        if shared is None:
            return NOTHING
        return Patch.of(
            self.within(shared) & other.within(shared), shared[0].start, shared[1].start
        )

    def __sub__(self, other: Patch) -> Patch:
        if not self.overlaps(other):
            return self
        return Patch.of(self.mask & ~other.within(self.box), self.top, self.left)


NOTHING = Patch(0, 0, np.zeros((0, 0), bool))


def _moved(box: Box, down: int, across: int) -> Box:
    rows, columns = box
    return slice(rows.start + down, rows.stop + down), slice(
        columns.start + across, columns.stop + across
    )


def _shared(first: Box, second: Box) -> Box | None:
    rows, columns = (
        slice(max(a.start, b.start), min(a.stop, b.stop))
        for a, b in zip(first, second, strict=True)
    )
    return (rows, columns) if rows.start < rows.stop and columns.start < columns.stop else None
