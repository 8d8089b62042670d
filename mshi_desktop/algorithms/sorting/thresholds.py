"""Sort values by thresholds or by intervals, comparing them in their own dtype."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mshi_desktop.arrays import Array, Labels, Mask


def classes_by_thresholds(values: Array, valid: Mask, thresholds: ArrayLike) -> Labels:
    """Return 1 plus the number of thresholds that each value exceeds, and 0 where not valid."""
    values = _comparable(values)
    limits = np.ravel(thresholds).tolist()
    classes = np.ones(values.shape, np.min_scalar_type(len(limits) + 1))
    for limit in limits:
        classes += (values > _as_value(limit, values, math.floor)).view(np.uint8)
    classes *= valid
    return classes.astype(np.int32)


def classes_by_intervals(values: Array, valid: Mask, intervals: ArrayLike) -> Labels:
    """Return 2 inside any of the (n, 2) intervals, ends included, 1 outside, 0 where not valid."""
    values = _comparable(values)
    inside = np.zeros(values.shape, bool)
    for low, high in np.reshape(intervals, (-1, 2)).tolist():
        above = values >= _as_value(low, values, math.ceil)
        above &= values <= _as_value(high, values, math.floor)
        inside |= above
    classes = inside.view(np.uint8)
    classes += 1
    classes *= valid
    return classes.astype(np.int32)


def _comparable(values: Array) -> Array:
    # numpy compares a contiguous array many times as fast as a strided one.
    return np.ascontiguousarray(values, np.uint8 if values.dtype == bool else None)


def _as_value(limit: float, values: Array, whole: Callable[[float], int]) -> float:
    """Return `limit` as the float of the values' precision, or as a whole number."""
    if values.dtype.kind == "f":
        with np.errstate(over="ignore"):
            return values.dtype.type(limit)
    # numpy compares with a Python integer exactly, even one beyond the dtype's range.
    return whole(min(max(limit, -(2**64)), 2**64))
