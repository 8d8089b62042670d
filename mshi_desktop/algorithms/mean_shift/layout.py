"""Arrange an image so that any window can be read as a short list of full vectors.

The channels lie one after another, padded, and woven as `stencils.py` describes. Padding and
invalid pixels hold a value that is out of every pixel's range. Bytes have no such value to spare,
so they come with a further plane, which marks the valid pixels.
"""

import math
from typing import NamedTuple

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.mean_shift.lanes import SATURATING_BITS, TABLE, bytes_serve
from mshi_desktop.algorithms.mean_shift.stencils import stencils_for
from mshi_desktop.algorithms.parallel import bands, spread, stretches
from mshi_desktop.arrays import Array, Levels, Mask
from mshi_desktop.hooks import Tick, no_tick


class Layout(NamedTuple):
    """An image and its window. Places and lengths count lanes."""

    planes: Array
    plane_length: int
    origins: tuple[int, ...]
    """What is taken from each channel's levels, in the planes and in the states. A tuple's length
    is part of its type, which is how the channel count reaches the generated code."""
    in_bytes: bool
    """Whether the planes and the stencils hold bytes. Their type stays that of the sums, so that
    moving a radius past what bytes can do compiles nothing."""
    stencils: Array
    strips: int
    weave: int
    run_length: int
    rows: Array
    """(rows, 4): where the window of a row's first pixel starts in a plane, where its stencil
    starts, how many runs it has, and how many of the row's windows are clear. A clear window holds
    only valid pixels, and no difference that is too large to square."""
    starts: Array
    """Where each row's first pixel lies in a plane."""
    across: int
    """How many columns a window reaches, and so the first column whose window may be clear."""
    squared: int
    """The greatest squared distance that is in range."""
    beyond: int
    """The least difference in one channel that is out of range."""


def lay_out(
    levels: Levels, valid: Mask, spatial_radius: int, range_radius: float, tick: Tick = no_tick
) -> Layout:
    """Return the layout of `levels` for windows of the given radii."""
    rows, columns, channels = levels.shape
    parts = bands(levels.shape)
    extremes = np.array(spread(lambda band: _extremes(levels[band]), parts, tick), np.int64)
    lows, highs = extremes[:, 0].min(axis=0), extremes[:, 1].max(axis=0)
    top, span = int(highs.max()), int((highs - lows).max())
    # Larger radii than these take in nothing more.
    down, across = min(spatial_radius, rows - 1), min(spatial_radius, columns - 1)
    squared = math.floor(min(range_radius, math.sqrt(channels) * top + 1) ** 2)
    beyond = math.isqrt(squared) + 1

    sums = _narrowest_lane(top, beyond, channels, down, across)
    small = span < 256 and squared <= TABLE**2 and max(down, across) < 64
    in_bytes = small and bytes_serve(np.iinfo(sums).bits, channels)
    # Levels that count from 128 keep their order, both whole and as signed bytes.
    lane, limit, origins = (np.int8, 1, lows - 128) if in_bytes else (sums, squared + 1, 0 * lows)
    weave, strips, runs, stencils = stencils_for(down, across, limit, lane)
    run_length, lanes = (columns + 2 * across) * weave, stencils.shape[2]
    plane_length = (((rows - 1) // weave + int(runs.max())) * run_length // lanes + 2) * lanes
    planes = np.zeros((channels + in_bytes, plane_length), lane)
    if not in_bytes:
        spread(lambda part: planes[0, part].fill(-beyond), stretches(plane_length), tick)
    row = np.arange(rows)
    clear = np.zeros(rows, np.int64)
    if (in_bytes or _squares_fit(span, channels, lane)) and valid.all():
        clear[down : rows - down] = max(0, columns - 2 * across)
    group, phase = np.divmod(row, weave)
    layout = Layout(
        planes=planes.ravel().view(sums),
        plane_length=plane_length,
        origins=tuple(origins.tolist()),
        in_bytes=in_bytes,
        stencils=stencils.view(sums),
        strips=strips,
        weave=weave,
        run_length=run_length,
        rows=np.stack([group * run_length, phase * stencils[0].size, runs[phase], clear], 1),
        starts=(row + down) // weave * run_length + (row + down) % weave + across * weave,
        across=across,
        squared=squared,
        beyond=beyond,
    )
    spread(lambda band: enter(layout, levels, valid, band), parts, tick)
    return layout


def enter(layout: Layout, levels: Levels, chosen: Mask, band: slice) -> None:
    """Write the `chosen` pixels of some rows into the planes, as valid ones."""
    planes = layout.planes.view(np.int8) if layout.in_bytes else layout.planes
    planes = planes.reshape(-1, layout.plane_length)
    _weave(levels[band], chosen[band], layout.origins, layout.starts[band], layout.weave, planes)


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


@kernel
def _weave(
    levels: Levels, valid: Mask, origins: tuple[int, ...], starts: Array, weave: int, planes: Array
) -> None:
    channels = len(origins)
    for row in range(len(levels)):
        start = starts[row]
        for column in range(levels.shape[1]):
            if valid[row, column]:
                place = np.uintp(start + column * weave)
                for channel in range(channels):
                    planes[channel, place] = levels[row, column, channel] - origins[channel]
                if len(planes) > channels:
                    planes[channels, place] = 1
