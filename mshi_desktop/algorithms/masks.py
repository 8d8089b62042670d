"""Masks from drawn shapes, and the corrections that are made to a mask.

Points are (x, y), with (0, 0) at the first pixel's top left corner. A shape takes the pixels whose
centres it covers.
"""

from itertools import pairwise

import numpy as np
from scipy import ndimage

from mshi_desktop.arrays import Array, Labels, Mask

LEAST_PIECE = 4  # In pixels. A smaller piece is a slip of the hand, not an object.
SMOOTHING_SHARE = 1 / 50  # Of the square root of the area.


def polygon_mask(points: Array, shape: tuple[int, ...]) -> Mask:
    """Return the inside of a polygon, by the even-odd rule."""
    crossings = np.zeros((shape[0], shape[1] + 1), bool)
    for (x0, y0), (x1, y1) in pairwise([*points, points[0]]):
        first, after = np.ceil(np.sort([y0, y1]) - 0.5).clip(0, shape[0]).astype(int)
        rows = np.arange(first, after)
        places = x0 + (rows + 0.5 - y0) * (x1 - x0) / ((y1 - y0) or 1)
        crossings[rows, np.ceil(places - 0.5).clip(0, shape[1]).astype(int)] ^= True
    return np.logical_xor.accumulate(crossings, axis=1)[:, :-1]


def stroke_mask(points: Array, radius: float, shape: tuple[int, ...]) -> Mask:
    """Return what a round brush covers along a line."""
    mask = np.zeros(shape[:2], bool)
    for ends in pairwise([points[0], *points]):
        left, top = np.floor(np.min(ends, axis=0) - radius).clip(0, shape[1::-1]).astype(int)
        right, bottom = np.ceil(np.max(ends, axis=0) + radius).clip(0, shape[1::-1]).astype(int)
        (x0, y0), (across, down) = ends[0], ends[1] - ends[0]
        x, y = np.arange(left, right) + 0.5 - x0, np.arange(top, bottom)[:, np.newaxis] + 0.5 - y0
        along = ((x * across + y * down) / (across**2 + down**2 or 1)).clip(0, 1)
        mask[top:bottom, left:right] |= np.hypot(x - along * across, y - along * down) <= radius
    return mask


def separate_parts(mask: Mask) -> Labels:
    """Number the 4-connected parts of a mask from 1."""
    return ndimage.label(mask)[0]


def label_boxes(labels: Labels) -> list[tuple[slice, slice] | None]:
    """Return the box of each label from 1, or None where a label does not occur."""
    return ndimage.find_objects(labels)


def without_holes(mask: Mask) -> Mask:
    outside = separate_parts(np.pad(~mask, 1, constant_values=True))
    return outside[1:-1, 1:-1] != outside[0, 0]


def smoothed(mask: Mask, inside: Mask) -> Mask:
    """Round off a mask's outline, but not where it runs along the edge of `inside`."""
    sigma = smoothing_reach(int(mask.sum())) / 4
    share, whole = (
        ndimage.gaussian_filter(m, sigma, output="f4", mode="constant") for m in (mask, inside)
    )
    return (2 * share > whole) & inside


def smoothing_reach(area: int) -> int:
    """Return how far smoothing looks, in pixels."""
    return round(4 * max(1.25, area**0.5 * SMOOTHING_SHARE))


def deepest_pixel(mask: Mask) -> tuple[int, int]:
    """Return the row and column that lie furthest inside a mask, or nearly so if it is large."""
    stride = 1 + int(mask.size**0.5) // 256
    stride = stride if mask[::stride, ::stride].any() else 1
    depths = ndimage.distance_transform_edt(np.pad(mask[::stride, ::stride], 1))[1:-1, 1:-1]
    row, column = np.unravel_index(depths.argmax(), depths.shape)
    return int(row) * stride, int(column) * stride


def cut_apart(mask: Mask, line: Mask) -> list[Mask]:
    """Return the pieces that `line` cuts off `mask`. The largest piece of each part stays.

    No pixel is lost: those under the line go to the nearest piece.
    """
    parts, cut_off = separate_parts(mask), []
    for number in np.unique(parts[line & mask]):
        part = parts == number
        pieces = separate_parts(part & ~line)
        areas = np.bincount(pieces.ravel())
        areas[0] = 0
        real = areas >= LEAST_PIECE
        if real.sum() > 1:
            nearest = ndimage.distance_transform_edt(~real[pieces], None, False, True)
            owners = pieces[tuple(nearest)] * part
            cut_off += [
                owners == piece for piece in np.flatnonzero(real) if piece != areas.argmax()
            ]
    return cut_off
