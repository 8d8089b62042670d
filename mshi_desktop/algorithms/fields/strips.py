"""Work on a strip or a tile at a time, so that memory and the time between ticks stay small."""

import math
from collections.abc import Callable
from itertools import product

import numpy as np

from mshi_desktop.algorithms.parallel import bands, spread
from mshi_desktop.arrays import Array, Mask
from mshi_desktop.hooks import Tick

Place = tuple[slice, slice, slice]
"""The rows and columns of a tile within the valid box, and its channels."""


def valid_box(valid: Mask) -> tuple[slice, slice]:
    """Return the box around the valid pixels. Within it, an invalid margin changes no draw."""
    rows, columns = (np.flatnonzero(valid.any(axis=axis)) for axis in (1, 0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def valid_places(valid: Mask, rng: np.random.Generator, count: int, tick: Tick) -> Array:
    """Return the flat indices of valid pixels that are drawn at random, in reading order."""
    parts = strips(valid)
    ends = np.cumsum(spread(lambda rows: np.count_nonzero(valid[rows]), parts, tick))
    ranks = np.sort(rng.integers(0, ends[-1], count))
    shares = np.split(ranks, ranks.searchsorted(ends[:-1]))

    def find(index: int) -> Array:
        places = np.flatnonzero(valid[parts[index]])
        return places[shares[index] - ends[index]] + parts[index].start * valid.shape[1]

    return np.concatenate(spread(find, range(len(parts)), tick))


def strips(pixels: Array) -> list[slice]:
    """Cut the rows into strips of about equally many values, however many channels there are."""
    height = bands((len(pixels), pixels[0].size))[0].stop
    return [slice(top, min(top + height, len(pixels))) for top in range(0, len(pixels), height)]


def in_tiles(
    work: Callable[[Array, Mask, Place], Array],
    pixels: Array,
    valid: Mask,
    halo: int,
    values: int,
    joint: int,
    tick: Tick,
) -> Array:
    """Return the image that `work(pixels, valid, place)` gives, tile by tile in the valid box.

    A tile has `joint` channels and about so many `values`. It comes with `halo` more pixels on
    each side, which must be as far as `work` looks.
    """
    box, out = valid_box(valid), np.zeros(pixels.shape, pixels.dtype)
    inside, usable, target = pixels[box], valid[box], out[box]
    rows, columns, channels = inside.shape
    area = max(values // joint, (4 * halo) ** 2)
    across = _evenly(columns, max(2 * math.isqrt(area), area // rows))
    down = _evenly(rows, area // across[0].stop)
    groups = [slice(first, first + joint) for first in range(0, channels, joint)]

    def do(tile: Place) -> None:
        y, x = (slice(max(0, span.start - halo), span.stop + halo) for span in tile[:2])
        done = work(inside[y, x, tile[2]], usable[y, x], (y, x, tile[2]))
        rest = done[tile[0].start - y.start :, tile[1].start - x.start :]
        target[tile] = rest[: tile[0].stop - tile[0].start, : tile[1].stop - tile[1].start]

    spread(do, list(product(down, across, groups)), tick)
    return out


def _evenly(length: int, most: int) -> list[slice]:
    size = math.ceil(length / math.ceil(length / most))
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]
