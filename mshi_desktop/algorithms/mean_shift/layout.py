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
from mshi_desktop.algorithms.mean_shift.vectors import vector_bytes
from mshi_desktop.algorithms.mean_shift.window import SATURATING_BITS
from mshi_desktop.algorithms.parallel import bands, spread, stretches
from mshi_desktop.arrays import Array, Levels, Mask
from mshi_desktop.hooks import Tick, no_tick

MOST_WOVEN_ROWS = 8


class Window(NamedTuple):
    """How a window is read: in strips one vector wide, each from the top run down."""

    planes: Array
    """The padded, woven channels, one after another."""
    channels: tuple[int, ...]
    """Where each channel starts in the planes. A tuple's length is part of its type, which is how
    the channel count reaches the generated code."""
    strips: int
    runs: int
    run_length: int
    weave: int
    """How many rows are interleaved, and so how far apart the columns lie."""
    beyond: int
    """The least difference in one channel that is out of range."""


class Layout(NamedTuple):
    """An image and its window."""

    window: Window
    row_corners: Array
    """For each row of the image, where the window of its first pixel starts in a channel."""
    row_phases: Array
    """For each row of the image, which of the `stencils` describes its windows."""
    stencils: Array
    """(weave, strips, runs + 2, lanes): each lane's limit on squared distance in each run, then
    its row one run below the last, and its column."""
    capped_rows: Mask
    capped_columns: Mask
    """Where a window may hold a difference too large to square, as padding's is."""


def lay_out(
    levels: Levels, valid: Mask, spatial_radius: int, range_radius: float, tick: Tick = no_tick
) -> Layout:
    """Return the layout of `levels` for windows of the given radii."""
    rows, columns, channels = levels.shape
    parts = bands(levels.shape)
    extremes = np.array(spread(lambda band: _extremes(levels[band]), parts, tick))
    lows, highs = extremes[:, 0].min(axis=0), extremes[:, 1].max(axis=0)
    top, span = int(highs.max()), int((highs - lows).max())
    # Larger radii than these take in nothing more.
    down, across = min(spatial_radius, rows - 1), min(spatial_radius, columns - 1)
    squared = math.floor(min(range_radius, math.sqrt(channels) * top + 1) ** 2)
    beyond = math.isqrt(squared) + 1

    lane = _narrowest_lane(top, beyond, channels, down, across)
    stencils = _stencils(down, across, squared, lane)
    weave, strips, _, lanes = stencils.shape
    runs, run_length = _run_count(down, weave), (columns + 2 * across) * weave
    plane_length = ((rows - 1) // weave + runs) * run_length + lanes
    planes = np.zeros((channels, plane_length), lane)
    spread(lambda part: planes[0, part].fill(-beyond), stretches(plane_length), tick)

    row = np.arange(rows)
    starts = (row + down) // weave * run_length + (row + down) % weave + across * weave
    spread(lambda band: _weave(levels[band], valid[band], starts[band], weave, planes), parts, tick)
    capped_rows, capped_columns = np.ones(rows, bool), np.ones(columns, bool)
    if _squares_fit(span, channels, lane) and valid.all():
        capped_rows[down : rows - down] = capped_columns[across : columns - across] = False
    firsts = tuple(range(0, planes.size, plane_length))
    return Layout(
        window=Window(planes.ravel(), firsts, strips, runs, run_length, weave, beyond),
        row_corners=row // weave * run_length,
        row_phases=row % weave,
        stencils=stencils,
        capped_rows=capped_rows,
        capped_columns=capped_columns,
    )


def _extremes(levels: Levels) -> Array:
    """Return each channel's least and greatest level. Going down first is what numpy does fast."""
    return np.array(
        [levels.min(axis=0).T.copy().min(axis=1), levels.max(axis=0).T.copy().max(axis=1)]
    )


def _squares_fit(difference: int, channels: int, lane: type) -> bool:
    """Tell whether such a difference in each channel can be squared and summed in a lane."""
    bits = np.iinfo(lane).bits
    return (1 if bits == SATURATING_BITS else channels) * difference**2 < 1 << bits


def _narrowest_lane(top: int, beyond: int, channels: int, down: int, across: int) -> type:
    """Return the smallest integer type in which nothing that a window sums can overflow."""
    area = (2 * down + 1) * (2 * across + 1)
    # Offsets in space are positive on one side only, and average half the radius there.
    largest_sum = area * max(beyond, max(down, across) // 4 + 1)
    for lane in (np.int16, np.int32):
        room = 1 << np.iinfo(lane).bits
        largest = max(top + 2 * beyond - 1, 2 * largest_sum, 2 * beyond**2)
        if largest < room and _squares_fit(beyond, channels, lane):
            return lane
    return np.int64


def _run_count(down: int, weave: int) -> int:
    """Return how many groups of woven rows a window can touch."""
    return (2 * down + weave - 1) // weave + 1


@lru_cache(maxsize=4)
def _stencils(down: int, across: int, squared: int, lane: type) -> Array:
    """Choose the weave that needs the fewest vectors, and say what each of their lanes holds."""
    lanes = vector_bytes() // np.dtype(lane).itemsize

    def per_run(weave: int) -> int:
        return math.ceil((2 * across + 1) * weave / lanes)

    weave = min(range(1, MOST_WOVEN_ROWS + 1), key=lambda w: _run_count(down, w) * per_run(w))
    runs, strips = _run_count(down, weave), per_run(weave)
    strip, run, place = np.ogrid[:strips, : runs + 1, :lanes]
    column, woven = np.divmod(strip * lanes + place, weave)
    stencils = _aligned((weave, strips, runs + 2, lanes), lane)
    for phase in range(weave):
        row = run * weave + woven - phase - down
        # Lanes outside the window get a limit of 0, which no distance is below.
        stencils[phase, :, :-1] = ((abs(row) <= down) & (column <= 2 * across)) * (squared + 1)
        stencils[phase, :, -2] = row[:, -1]
    stencils[:, :, -1] = column[:, 0] - across
    return stencils


def _aligned(shape: tuple[int, ...], lane: type) -> Array:
    """Return an empty array whose vectors never straddle two cache lines."""
    size = math.prod(shape) * np.dtype(lane).itemsize
    memory = np.empty(size + 64, np.uint8)
    return memory[-memory.ctypes.data % 64 :][:size].view(lane).reshape(shape)


@kernel
def _weave(levels: Levels, valid: Mask, row_starts: Array, weave: int, planes: Array) -> None:
    rows, columns, channels = levels.shape
    for row in range(rows):
        for channel in range(channels):
            target = planes[channel, row_starts[row] :]
            for column in range(columns):
                if valid[row, column]:
                    target[np.uintp(column * weave)] = levels[row, column, channel]
