"""Images in the ring Zₙ: sums, differences, equivalence and the natural entropy distance.

Each public function takes two integer images of one shape, (rows, columns) or (rows, columns,
channels); the second may also be a constant. `levels` is n. By default it is 256 for values that
fit 8 bits, unless an array's own type is uint16, and 65,536 otherwise.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from mshi_desktop.algorithms.histograms import entropy
from mshi_desktop.arrays import Array, checked_pixels, with_channels
from mshi_desktop.errors import MshiError

MOST_LEVELS = 1 << 16


def ring_add(a: ArrayLike, b: ArrayLike, levels: int | None = None) -> Array:
    """Return (a + b) mod n.

    >>> ring_add([[250, 3]], 10)
    array([[ 4, 13]], dtype=uint8)
    """
    first, second, size = _operands(a, b, levels)
    return _reduced(first + second, size)


def ring_subtract(a: ArrayLike, b: ArrayLike, levels: int | None = None) -> Array:
    """Return (a − b) mod n.

    >>> ring_subtract([[4, 13]], 10)
    array([[250,   3]], dtype=uint8)
    """
    first, second, size = _operands(a, b, levels)
    return _reduced(first - second, size)


def natural_entropy_distance(a: ArrayLike, b: ArrayLike, levels: int | None = None) -> float:
    """Return the entropy of (a − b) mod n, in bits. It is 0 exactly for strong equivalence.

    >>> natural_entropy_distance([[0, 0], [9, 9]], [[0, 9], [9, 0]])
    1.5
    """
    return entropy(ring_subtract(a, b, levels))


def strongly_equivalent(a: ArrayLike, b: ArrayLike, levels: int | None = None) -> bool:
    """Tell whether a = b + s (mod n), for one constant s in each channel."""
    difference = with_channels(ring_subtract(a, b, levels))
    return bool((difference == difference[0, 0]).all())


def weakly_equivalent(a: ArrayLike, b: ArrayLike) -> bool:
    """Tell whether two images, of any shapes, have the same entropy."""
    return math.isclose(entropy(a), entropy(b), rel_tol=0, abs_tol=1e-12)


def fold_ring(differences: Array) -> Array:
    """Turn `difference_counts` into the histogram of the differences mod n."""
    negative, others = np.split(differences, 2, axis=-1)
    return others + negative


def fold_absolute(differences: Array) -> Array:
    """Turn `difference_counts` into the histogram of the differences' sizes."""
    negative, others = np.split(differences, 2, axis=-1)
    return others + np.roll(negative[..., ::-1], 1, axis=-1)


def _operands(a: ArrayLike, b: ArrayLike, levels: int | None) -> tuple[Array, Array, int]:
    first = checked_pixels(a, "a", rows_optional=True)
    second = checked_pixels(np.full(first.shape, b) if np.isscalar(b) else b, "b", True)
    if first.shape != second.shape:
        raise MshiError(f"a and b must have one shape, not {first.shape} and {second.shape}.")
    if "f" in (first.dtype.kind, second.dtype.kind):
        raise MshiError("a and b must hold integer levels, not floats; round them first.")
    low = min(int(first.min()), int(second.min()))
    high = max(int(first.max()), int(second.max()))
    if levels is None:
        deep = high > 255 or np.uint16 in (first.dtype, second.dtype)
        levels = MOST_LEVELS if deep else 256
    if not 1 <= levels <= MOST_LEVELS:
        raise MshiError(f"levels must be from 1 to {MOST_LEVELS}, not {levels}.")
    if low < 0 or high >= levels:
        raise MshiError(f"a and b must lie from 0 to {levels - 1}, not from {low} to {high}.")
    return first.astype(np.int32), second.astype(np.int32), levels


def _reduced(values: Array, size: int) -> Array:
    return (values % size).astype(np.uint8 if size <= 256 else np.uint16)
