"""Boxes as arrays of top, left, bottom and right, ends excluded; points as (n, 2) pixels."""

import numpy as np

from mshi_desktop.arrays import Array


def within(points: Array, bounds: Array) -> Array:
    """Return which points lie in the bounds."""
    above, below = (bounds[:2] <= points).T, (points < bounds[2:]).T
    return above[0] & above[1] & below[0] & below[1]


def around(bounds: Array) -> Array:
    """Return the least bounds that hold all of (n, 4)."""
    return np.r_[bounds[:, :2].min(axis=0), bounds[:, 2:].max(axis=0)]


def clipped(bounds: Array, limits: Array) -> Array:
    """Return the part of one or of (n, 4) bounds that is inside the limits."""
    return bounds.clip(np.tile(limits[:2], 2), np.tile(limits[2:], 2))


def slices(bounds: Array) -> tuple[slice, slice]:
    """Return the rows and the columns, for indexing an image."""
    top, left, bottom, right = bounds.tolist()
    return slice(top, bottom), slice(left, right)
