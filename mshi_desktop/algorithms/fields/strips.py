"""Work on a strip of rows at a time, so that memory and the time between ticks stay small."""

from collections.abc import Callable

import numpy as np

from mshi_desktop.algorithms.parallel import bands, spread
from mshi_desktop.arrays import Array, Mask
from mshi_desktop.hooks import Tick


def valid_box(valid: Mask) -> tuple[slice, slice]:
    """Return the box around the valid pixels. Within it, an invalid margin changes no draw."""
    rows, columns = (np.flatnonzero(valid.any(axis=axis)) for axis in (1, 0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def strips(pixels: Array, least_rows: int = 1) -> list[slice]:
    """Cut the rows into strips of about equally many values, however many channels there are."""
    height = max(least_rows, bands((len(pixels), pixels[0].size))[0].stop)
    return [slice(top, min(top + height, len(pixels))) for top in range(0, len(pixels), height)]


def in_strips(
    work: Callable[[Array, Mask, int], Array], pixels: Array, valid: Mask, halo: int, tick: Tick
) -> Array:
    """Return the image that `work(pixels, valid, top)` gives, strip by strip within the valid box.

    A strip comes with `halo` more rows on each side, which must be as far as `work` looks.
    """
    box, out = valid_box(valid), pixels.copy()
    inside, usable, target = pixels[box], valid[box], out[box]

    def do(strip: slice) -> None:
        top = max(0, strip.start - halo)
        rows = slice(top, strip.stop + halo)
        target[strip] = work(inside[rows], usable[rows], top)[strip.start - top : strip.stop - top]

    spread(do, strips(inside, 4 * halo), tick)
    return out
