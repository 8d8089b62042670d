"""One pass of the mean shift filter over a whole image."""

import math
from collections.abc import Iterator
from numbers import Real
from threading import get_ident

import numpy as np
from numpy.typing import ArrayLike

from mshi_desktop.algorithms.mean_shift.paths import WAVE, filter_tiles
from mshi_desktop.algorithms.mean_shift.trail import Trail
from mshi_desktop.algorithms.mean_shift.window import state_type
from mshi_desktop.algorithms.parallel import held, spread, thread_count
from mshi_desktop.arrays import Array, Levels, Mask, checked_pixels, usable_pixels, with_channels
from mshi_desktop.errors import MshiError
from mshi_desktop.hooks import Tick, no_tick

TILE = 64  # Larger tiles share more of their paths; smaller ones stay in the cache.
STATES_A_PIXEL = 16
VECTORS_A_STEP = 8  # What a step costs apart from its window.
VECTORS_A_PIECE = 1 << 22  # Work between two chances to cancel: some tens of milliseconds.


def mean_shift_filter(
    array: ArrayLike, spatial_radius: int, range_radius: float, valid: ArrayLike | None = None
) -> Array:
    """Move every pixel to the mode that its mean shift path ends at.

    Args:
        array: uint8 or uint16, (rows, columns) or (rows, columns, channels). Nothing is converted.
        spatial_radius: how many rows and columns the square window reaches, at least 1.
        range_radius: the largest Euclidean distance between values in a window, in levels.
        valid: bool (rows, columns). Other pixels join no window, and keep their value.

    Returns:
        An array of the same shape and dtype, the same bit for bit on every processor.

    >>> mean_shift_filter(np.array([[10, 12, 14, 200]], np.uint8), 2, 5)
    array([[ 12,  12,  12, 200]], dtype=uint8)
    """
    pixels = checked_pixels(array)
    if pixels.dtype not in (np.uint8, np.uint16):
        raise MshiError(
            f"array must be uint8 or uint16, not {pixels.dtype}; segment() takes any type."
        )
    if not (isinstance(spatial_radius, Real) and spatial_radius >= 1 and spatial_radius % 1 == 0):
        raise MshiError(f"spatial_radius must be a whole number from 1, not {spatial_radius!r}.")
    if not (isinstance(range_radius, Real) and range_radius > 0):
        raise MshiError(f"range_radius must be a number above 0, not {range_radius!r}.")
    levels = with_channels(pixels).astype(np.uint16, order="C")
    mask = usable_pixels(pixels, valid)
    filter_levels(levels, mask, int(spatial_radius), float(range_radius), out=levels)
    return levels.astype(pixels.dtype, copy=False).reshape(pixels.shape)


def filter_levels(
    levels: Levels,
    valid: Mask,
    spatial_radius: int,
    range_radius: float,
    tick: Tick = no_tick,
    out: Levels | None = None,
    trail: Trail | None = None,
) -> Levels:
    """Filter working levels, which need no checks.

    `out` lets another thread watch. It is C-ordered and shaped like `levels`, and is filled in
    from the top down, about as far as the share that `tick` was last given. It may be `levels`.
    A `trail` that goes from pass to pass makes the later ones faster.
    """
    rows, columns, channels = levels.shape
    trail, radii = trail or Trail(), (spatial_radius, range_radius)
    layout = trail.begin(levels, valid, radii, held(tick, 0.0))
    out = np.empty_like(levels) if out is None else out

    vectors = (layout.stencils.shape[1] + VECTORS_A_STEP) * channels
    pixels_a_piece = max(1, VECTORS_A_PIECE // vectors)
    side = min(TILE, math.isqrt(pixels_a_piece))
    tiles = _tiles(rows, columns, side)

    room, state = max(side * side * STATES_A_PIXEL, 2 * WAVE), state_type(channels)
    scratch: dict[int, Array] = {}  # Memory that is new to a thread is slow to touch.

    def filter_piece(piece: Array) -> None:
        states = scratch.setdefault(get_ident(), np.empty(room, state))
        written = out, trail.steps, trail.changed
        while len(piece := piece[filter_tiles(layout, levels, valid, piece, states, *written) :]):
            states = scratch[get_ident()] = np.empty(2 * len(states), state)

    spread(filter_piece, list(_pieces(tiles, pixels_a_piece // side**2)), tick)
    trail.finish(out, valid, radii, layout)
    return out


def _pieces(tiles: Array, most: int) -> Iterator[Array]:
    """Hand out ever fewer tiles at a time, so that the threads finish together."""
    while len(tiles):
        count = min(most, math.ceil(len(tiles) / (3 * thread_count())))
        yield tiles[:count]
        tiles = tiles[count:]


def _tiles(rows: int, columns: int, side: int) -> Array:
    """Return (top, bottom, left, right) of squares that cover the image, in reading order."""
    top, left = np.mgrid[0:rows:side, 0:columns:side].reshape(2, -1)
    return np.stack([top, np.minimum(top + side, rows), left, np.minimum(left + side, columns)], 1)
