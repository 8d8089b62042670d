"""Region proposals: what the edges of a smoothed image enclose."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import ndimage

from mshi_desktop.algorithms.fields.strips import strips, valid_box
from mshi_desktop.algorithms.jit import inline, kernel
from mshi_desktop.algorithms.masks import separate_parts
from mshi_desktop.algorithms.parallel import part, spread
from mshi_desktop.arrays import Array, Labels, Levels, Mask
from mshi_desktop.hooks import Tick, no_tick

# A part that the border cuts is ground if it has this share of the largest such part's area.
GROUND_SHARE = 0.25
REACH = 3  # How far a pixel of a rim looks for the two sides.
HALO = 4  # As far as `_closed` and `_trimmed` look.
NOTHING, GROUND, INSIDE, RIM = range(4)


def proposed(
    smoothed: Levels, valid: Mask, margins: Array, least_area: int, tick: Tick = no_tick
) -> Labels:
    """Number the proposals from 1, and leave 0 elsewhere.

    Rims are where the image changes by more than 1 within two pixels, each channel counted in
    its own margin. They are closed with a 3×3 square, and whatever they part from the ground is a
    proposal, holes and all, but for thin threads.
    """
    box, labels = valid_box(valid), np.zeros(valid.shape, np.int32)
    levels, valid = np.ascontiguousarray(smoothed[box]), np.ascontiguousarray(valid[box])

    rims = _filtered(partial(_rims, levels, valid, margins), _closed, levels, part(tick, 0, 0.4))
    calm = valid & ~rims
    parts = separate_parts(calm)
    tick(0.5)
    areas = np.bincount(parts.ravel())
    outer = np.setdiff1d(parts[_border(valid)], [0])
    kinds = np.full(len(areas), INSIDE, np.uint8)
    kinds[outer[areas[outer] >= GROUND_SHARE * areas[outer].max(initial=0)]] = GROUND
    kinds[0] = RIM
    sides = kinds[parts] * valid
    enclosed = partial(_enclosed, levels, sides, margins)
    found = separate_parts(_filtered(enclosed, _trimmed, levels, part(tick, 0.6, 0.9)))
    kept = np.bincount(found.ravel()) >= least_area
    kept[0] = False
    labels[box] = (kept.cumsum(dtype=np.int32) * kept)[found]
    return labels


def _filtered(
    mask_of: Callable[[int, int], Mask], tidied: Callable[[Mask], Mask], levels: Levels, tick: Tick
) -> Mask:
    """Return the mask that `mask_of(top, bottom)` gives in strips, tidied."""

    def strip(rows: slice) -> Mask:
        top = max(0, rows.start - HALO)
        mask = tidied(mask_of(top, min(len(levels), rows.stop + HALO)))
        return mask[rows.start - top : rows.stop - top]

    return np.concatenate(spread(strip, strips(levels), tick))


def _closed(mask: Mask) -> Mask:
    return ndimage.minimum_filter(ndimage.maximum_filter(mask, 3), 3)


def _trimmed(mask: Mask) -> Mask:
    """Drop what a 3×3 square does not fit in, unless it is as near one as a sharp corner is."""
    return mask & ndimage.maximum_filter(ndimage.minimum_filter(mask, 3), 7)


def _border(valid: Mask) -> Mask:
    wide = np.pad(valid, 1)
    return valid & ~(wide[:-2, 1:-1] & wide[2:, 1:-1] & wide[1:-1, :-2] & wide[1:-1, 2:])


@inline
def _squared(one: Array, other: Array, margins: Array) -> float:
    total = 0.0
    for channel in range(len(one)):
        total += ((np.float64(one[channel]) - other[channel]) / margins[channel]) ** 2
    return total


@kernel
def _rims(levels: Levels, valid: Mask, margins: Array, top: int, bottom: int) -> Mask:
    rows, columns = valid.shape
    rims = np.zeros((bottom - top, columns), np.bool_)
    for row in range(top, bottom):
        for column in range(columns):
            up, down = max(row - 1, 0), min(row + 1, rows - 1)
            left, right = max(column - 1, 0), min(column + 1, columns - 1)
            for y, x, to_y, to_x in (
                (row, left, row, right),
                (up, column, down, column),
                (row, column, row, right),  # A line that is one pixel wide has equal sides.
                (row, column, down, column),
            ):
                if valid[y, x] and valid[to_y, to_x]:
                    rims[row - top, column] |= (
                        _squared(levels[y, x], levels[to_y, to_x], margins) > 1
                    )
    return rims


@kernel
def _enclosed(levels: Levels, sides: Array, margins: Array, top: int, bottom: int) -> Mask:
    """A rim straddles its edge, so each of its pixels goes to the side that it is more like."""
    rows, columns, channels = levels.shape
    out = np.zeros((bottom - top, columns), np.bool_)
    means, counts = np.empty((4, channels)), np.empty(4)
    for row in range(top, bottom):
        for column in range(columns):
            out[row - top, column] = sides[row, column] >= INSIDE
            if sides[row, column] != RIM:
                continue
            means[:], counts[:] = 0, 0
            for y in range(max(0, row - REACH), min(rows, row + REACH + 1)):
                for x in range(max(0, column - REACH), min(columns, column + REACH + 1)):
                    counts[sides[y, x]] += 1
                    for channel in range(channels):
                        means[sides[y, x], channel] += levels[y, x, channel]
            if counts[GROUND]:
                for side in (GROUND, INSIDE):
                    for channel in range(channels):
                        means[side, channel] /= max(1, counts[side])
                own = levels[row, column]
                bar = max(1.0, _squared(own, means[INSIDE], margins)) if counts[INSIDE] else 1.0
                out[row - top, column] = _squared(own, means[GROUND], margins) > bar
    return out
