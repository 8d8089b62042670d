"""A set of pixels, kept as a box and the mask inside it."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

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

    @cached_property
    def packed(self) -> tuple[tuple[int, ...], bytes]:
        """The mask's shape and its pixels, in about a hundredth of the room."""
        return self.mask.shape, zlib.compress(np.packbits(self.mask).data, 1)

    def stow(self) -> None:
        """Keep the mask only as `packed`, until it is next asked for."""
        _ = self.packed
        vars(self).pop("mask", None)

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Mask:
            if name != "mask" or "packed" not in vars(self):
                raise AttributeError(f"'Patch' object has no attribute {name!r}")
            shape, data = self.packed
            bits = np.frombuffer(zlib.decompress(data), np.uint8)
            mask = np.unpackbits(bits, count=shape[0] * shape[1]).view(bool).reshape(shape)
            return vars(self).setdefault(name, mask)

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
        if self is other or not isinstance(other, Patch):
            return self is other
        if (self.top, self.left) != (other.top, other.left):
            return False
        if "mask" in vars(self) and "mask" in vars(other):
            return np.array_equal(self.mask, other.mask)
        return self.packed == other.packed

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
