"""Keep the last row and column of each tile, and rebuild the other pixels from those."""

import numpy as np

from mshi_desktop.algorithms.fields.strips import strips
from mshi_desktop.algorithms.parallel import spread
from mshi_desktop.arrays import Array, Mask
from mshi_desktop.hooks import Tick, no_tick


def rebuilt(pixels: Array, valid: Mask, k: int, tick: Tick = no_tick) -> tuple[Mask, Array]:
    """Return the pixels that tiles of (k + 1)² keep, and the image that is rebuilt from them.

    A dropped pixel becomes the mean of the linear interpolations along its row and its column.
    One that has no valid kept pixel on any side is kept itself.

    Args:
        pixels: (rows, columns, channels).
    """
    down, across = (_anchors(length, k) for length in valid.shape)
    kept, out = valid.copy(), pixels.copy()

    def rebuild(rows: slice) -> None:
        vertical = _between(pixels, valid, *(part[rows] for part in down))
        turned = _between(pixels[rows].swapaxes(0, 1), valid[rows].T, *across)
        values, lines = (a + b.swapaxes(0, 1) for a, b in zip(vertical, turned, strict=True))
        dropped = np.outer(down[2][rows] < 1, across[2] < 1) & valid[rows] & (lines > 0)
        values = values[dropped] / lines[dropped][:, np.newaxis]
        out[rows][dropped] = values if pixels.dtype.kind == "f" else np.floor(values + 0.5)
        kept[rows] &= ~dropped

    spread(rebuild, strips(pixels), tick)
    return kept, out


def mean_square_error(original: Array, other: Array, valid: Mask, tick: Tick = no_tick) -> float:
    """Return it over the valid pixels and the channels of two (rows, columns, channels) images."""

    def squares(rows: slice) -> float:
        usable = valid[rows]
        where = slice(None) if usable.all() else usable
        errors = np.subtract(original[rows][where], other[rows][where], dtype=float)
        return float(np.square(errors, out=errors).sum())

    count = int(np.count_nonzero(valid)) * original.shape[2]
    return sum(spread(squares, strips(original), tick)) / count


def _anchors(length: int, k: int) -> tuple[Array, Array, Array]:
    """Return for each index the kept one before it (or −1), the next, and how far along it lies."""
    places, tile = np.arange(length), min(k + 1, length)
    before = places // tile * tile - 1
    after = np.minimum(before + tile, length - 1)
    return before, after, (places - before) / (after - before)


def _between(
    pixels: Array, valid: Mask, before: Array, after: Array, along: Array
) -> tuple[Array, Array]:
    """Interpolate between rows, or copy the only valid one. Also return 1 where there is one."""
    first = valid[before] * np.where(before < 0, 0, 1 - along)[:, np.newaxis]
    second = valid[after] * along[:, np.newaxis]
    total = first + second
    values = np.zeros((*total.shape, pixels.shape[2]))
    for rows, weights in ((before, first), (after, second)):
        shares = (weights / np.where(total > 0, total, 1))[..., np.newaxis]
        values += shares * np.where(shares > 0, pixels[rows], 0)
    return values, (total > 0).astype(np.uint8)
