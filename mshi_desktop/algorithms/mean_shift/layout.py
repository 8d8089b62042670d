"""Arrange an image so that any window can be read as a short list of full vectors.

A window's row seldom fills a vector. So `weave` rows at a time are interleaved, column by column,
which makes that many rows of a window one unbroken run in memory. Padding and invalid pixels hold
a value that is out of every pixel's range, so the window code tests for neither.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.mean_shift.window import vector_bytes
from mshi_desktop.algorithms.parallel import bands, spread
from mshi_desktop.arrays import Array, Levels, Mask

MOST_WOVEN_ROWS = 8


class Layout(NamedTuple):
    """An image and its window, ready for `window.shift`."""

    planes: Array
    """The padded, woven channels, one after another."""
    channels: tuple[int, ...]
    """Where each channel starts in `planes`."""
    weave: int
    """How many rows are interleaved, and so how far apart the columns lie."""
    row_corners: Array
    """For each row of the image, where the window of its first pixel starts in a channel."""
    row_phases: Array
    """For each row of the image, which of the `stencils` describes its windows."""
    offsets: Array
    """Where each of a window's vectors starts, from its corner."""
    stencils: Array
    """(weave, vectors, 3, lanes): each lane's limit on squared distance, its row and its column."""
    beyond: int
    """The least difference in one channel that is out of range."""


def lay_out(levels: Levels, valid: Mask, spatial_radius: int, range_radius: float) -> Layout:
    """Return the layout of `levels` for windows of the given radii."""
    rows, columns, channels = levels.shape
    top = int(levels.max())
    # Larger radii than these take in nothing more.
    down, across = min(spatial_radius, rows - 1), min(spatial_radius, columns - 1)
    squared = math.floor(min(range_radius, math.sqrt(channels) * top + 1) ** 2)
    beyond = math.isqrt(squared) + 1

    lane = _narrowest_lane(top, beyond, channels, down, across)
    weave, stencils = _stencils(down, across, squared, lane)
    _, vectors, _, lanes = stencils.shape
    runs = _run_count(down, weave)
    run_length = (columns + 2 * across) * weave
    plane_length = ((rows - 1) // weave + runs) * run_length + lanes
    planes = np.empty((channels, plane_length), lane)
    planes[0], planes[1:] = -beyond, 0

    row = np.arange(rows)
    row_starts = (row + down) // weave * run_length + (row + down) % weave + across * weave
    spread(
        lambda band: _weave(levels[band], valid[band], row_starts[band], weave, planes),
        bands(levels.shape),
    )
    offsets = np.add.outer(np.arange(runs) * run_length, np.arange(vectors // runs) * lanes)
    return Layout(
        planes=planes.ravel(),
        channels=tuple(range(0, planes.size, plane_length)),
        weave=weave,
        row_corners=row // weave * run_length,
        row_phases=row % weave,
        offsets=offsets.ravel(),
        stencils=stencils,
        beyond=beyond,
    )


def _narrowest_lane(top: int, beyond: int, channels: int, down: int, across: int) -> type:
    """Return the smallest integer type in which nothing that a window sums can overflow."""
    area = (2 * down + 1) * (2 * across + 1)
    # Offsets in space are positive on one side only, and average half the radius there.
    largest_sum = area * max(beyond, max(down, across) // 4 + 1)
    for lane in (np.int16, np.int32):
        room = 1 << np.iinfo(lane).bits
        if top + 2 * beyond <= room and channels * beyond**2 < room and 2 * largest_sum < room:
            return lane
    return np.int64


def _run_count(down: int, weave: int) -> int:
    """Return how many groups of woven rows a window can touch."""
    return (2 * down + weave - 1) // weave + 1


@lru_cache(maxsize=4)
def _stencils(down: int, across: int, squared: int, lane: type) -> tuple[int, Array]:
    """Choose the weave that needs the fewest vectors, and say what each of their lanes holds."""
    lanes = vector_bytes() // np.dtype(lane).itemsize

    def per_run(weave: int) -> int:
        return math.ceil((2 * across + 1) * weave / lanes)

    weave = min(range(1, MOST_WOVEN_ROWS + 1), key=lambda w: _run_count(down, w) * per_run(w))
    phase, run, place = np.ogrid[:weave, : _run_count(down, weave), : per_run(weave) * lanes]
    row, column = np.broadcast_arrays(
        run * weave + place % weave - phase - down, place // weave - across
    )
    # Lanes outside the window get a limit of 0, which no distance is below.
    limit = np.where((abs(row) <= down) & (column <= across), squared + 1, 0)
    parts = [part.reshape(weave, -1, lanes) for part in (limit, row, column)]
    return weave, _aligned(np.stack(parts, axis=2).astype(lane))


def _aligned(array: Array) -> Array:
    """Return a copy whose vectors never straddle two cache lines."""
    memory = np.empty(array.nbytes + 64, np.uint8)
    start = -memory.ctypes.data % 64
    copy = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


@kernel
def _weave(levels: Levels, valid: Mask, row_starts: Array, weave: int, planes: Array) -> None:
    rows, columns, channels = levels.shape
    for row in range(rows):
        for channel in range(channels):
            target = planes[channel, row_starts[row] :]
            for column in range(columns):
                if valid[row, column]:
                    target[np.uintp(column * weave)] = levels[row, column, channel]
