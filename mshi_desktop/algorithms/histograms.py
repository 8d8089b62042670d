"""Histograms of valid pixels, and Shannon's entropy."""

from collections.abc import Callable
from threading import get_ident

import numpy as np
from numpy.typing import ArrayLike

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.parallel import bands, spread
from mshi_desktop.arrays import Array, Levels, Mask, checked_pixels, usable_pixels, with_channels
from mshi_desktop.errors import MshiError
from mshi_desktop.hooks import Tick, no_tick

FLOAT_BINS = 256


def entropy(array: ArrayLike, valid: ArrayLike | None = None) -> float:
    """Return Shannon's entropy of an image, in bits a pixel.

    Integers have one bin a level, and floats 256 bins over their range. Several channels give the
    mean of their entropies. NaN and infinity are left out.

    Args:
        array: (rows, columns) or (rows, columns, channels), or a plain list of values.
        valid: bool (rows, columns), the pixels to count.

    >>> entropy([[0, 1], [2, 3]])
    2.0
    """
    pixels = with_channels(checked_pixels(array, rows_optional=True))
    usable = usable_pixels(pixels, valid)
    if not usable.any():
        raise MshiError("array has no valid pixel, so it has no entropy.")
    if pixels.dtype in (np.uint8, np.uint16):
        size = np.iinfo(pixels.dtype).max + 1
        return entropy_of_counts(
            level_counts(np.require(pixels, np.uint16, ["C", "W"]), usable, size)
        )
    return float(np.mean([entropy_of_counts(_counts(values)) for values in pixels[usable].T]))


def _counts(values: Array) -> Array:
    if values.dtype.kind != "f":
        return np.unique(values, return_counts=True)[1]
    # Measured from the least value, a narrow range far from 0 still has room for its bins.
    return np.histogram(values.astype(float) - values.min(), FLOAT_BINS)[0]


def entropy_of_counts(counts: Array) -> float:
    """Return the entropy in bits of a histogram, or the mean of several along the last axis."""
    shares = (counts / counts.sum(axis=-1, keepdims=True))[counts > 0]
    return float(abs(shares * np.log2(shares)).sum()) / (counts.size // counts.shape[-1])


def level_counts(levels: Levels, valid: Mask, size: int, tick: Tick = no_tick) -> Array:
    """Return (channels, size): how many valid pixels have each level."""
    return _summed(lambda band: _count(levels[band], valid[band], size), levels.shape, tick)


def difference_counts(
    after: Levels, before: Levels, valid: Mask, size: int, tick: Tick = no_tick
) -> Array:
    """Return (channels, 2·size): entry `size + d` counts the valid pixels that changed by d."""
    return change_counts(after, before, valid, size, tick)[0]


def change_counts(
    after: Levels,
    before: Levels,
    valid: Mask,
    size: int,
    tick: Tick = no_tick,
    changed: Mask | None = None,
) -> tuple[Array, Array]:
    """Return the `difference_counts`, and by how much each of the `level_counts` has grown.

    It is quicker to be told which valid pixels have `changed`, which after a few passes are few.
    """
    among = valid if changed is None else changed
    both = _summed(
        lambda band: _count_changes(after[band], before[band], among[band], size), after.shape, tick
    )
    differences, gains = both[:, : 2 * size], both[:, 2 * size :]
    differences[:, size] += np.count_nonzero(valid) - differences.sum(axis=1)
    return differences, gains


def _summed(count: Callable[[slice], Array], shape: tuple[int, ...], tick: Tick) -> Array:
    """Add up the bands' counts as they come, since on a fine grid they are too large to keep."""
    totals: dict[int, Array] = {}

    def add(band: slice) -> None:
        totals[get_ident()] = count(band) + totals.get(get_ident(), 0)

    spread(add, bands(shape), tick)
    return np.sum(list(totals.values()), axis=0)


@kernel
def _count(levels: Levels, valid: Mask, size: int) -> Array:
    rows, columns, channels = levels.shape
    # Neighbours are often equal. Alternating between tables keeps each from waiting on the last.
    counts = np.zeros((channels, 2, size), np.int64)
    for row in range(rows):
        for channel in range(channels):
            for column in range(columns):
                counts[channel, column & 1, levels[row, column, channel]] += valid[row, column]
    for channel in range(channels):
        for level in range(counts.shape[2]):
            counts[channel, 0, level] += counts[channel, 1, level]
    return counts[:, 0]


@kernel
def _count_changes(after: Levels, before: Levels, among: Mask, size: int) -> Array:
    rows, columns, channels = after.shape
    counts, places = np.zeros((channels, 3 * size), np.int64), np.empty(columns, np.uint32)
    for row in range(rows):
        found = 0
        for column in range(columns):
            places[np.uintp(found)] = column
            found += among[row, column]
        for index in range(found):
            for channel in range(channels):
                new, old = after[row, places[index], channel], before[row, places[index], channel]
                counts[channel, np.uintp(size + new - old)] += 1
                counts[channel, np.uintp(2 * size + new)] += 1
                counts[channel, np.uintp(2 * size + old)] -= 1
    return counts
