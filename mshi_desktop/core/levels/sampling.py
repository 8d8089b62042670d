"""Robust figures about an image's values, from a sample of its valid pixels.

The sample is drawn by rank among the valid pixels, so an invalid margin does not change it.
"""

import numpy as np

from mshi_desktop.arrays import Array, Mask

SAMPLE_SIZE = 1 << 13
GOLDEN_RATIO = (5**0.5 - 1) / 2
RARE_SHARE = 0.005


def sample_with_neighbours(pixels: Array, valid: Mask) -> tuple[Array, Array]:
    """Return (n, channels) values, and a valid neighbour of each (itself, if it has none)."""
    count = int(np.count_nonzero(valid))
    ranks = np.arange(min(count, SAMPLE_SIZE))
    if count > SAMPLE_SIZE:  # One from each stretch, at offsets that no pattern keeps time with.
        ranks = ((ranks + ranks * GOLDEN_RATIO % 1) * (count / SAMPLE_SIZE)).astype(np.intp)
    places = ranks if count == valid.size else np.flatnonzero(valid)[ranks]
    rows, columns = np.divmod(places, valid.shape[1])
    right = np.minimum(columns + 1, valid.shape[1] - 1)
    below = np.minimum(rows + 1, valid.shape[0] - 1)
    right = np.where(valid[rows, right], right, columns)
    below = np.where((right == columns) & valid[below, columns], below, rows)
    return pixels[rows, columns], pixels[below, right]


def extremes(pixels: Array, valid: Mask) -> Array:
    """Return (2, channels): each channel's least and greatest valid value."""
    everywhere = valid.all()
    channels = (c if everywhere else c[valid] for c in np.moveaxis(pixels, 2, 0))
    return np.array([(values.min(), values.max()) for values in channels], float).T


def bulk(sample: Array) -> Array:
    """Return (2, channels): the range that holds all but the rarest values, such as hot pixels."""
    ordered = np.sort(sample.T, axis=1)
    spare = int(len(sample) * RARE_SHARE)
    low, high = ordered[:, [spare, -1 - spare]].T.astype(float)
    # Where nearly every pixel is background, the rare values are the content.
    return np.where(low < high, [low, high], ordered[:, [0, -1]].T)


def noise(sample: Array, neighbours: Array) -> Array:
    """Return each channel's deviation of noise. The median ignores the steps at edges."""
    return np.median(abs(sample - neighbours), axis=0) / (0.6745 * 2**0.5)


def own_step(pixels: Array, valid: Mask, sample: Array) -> float:
    """Return the spacing of the values: 257 for 8-bit data scaled to 16, and 0 for true floats."""
    plain = 0.0 if pixels.dtype.kind == "f" else 1.0
    values = np.unique(sample).astype(float)
    if len(values) < 32:  # Too few to tell a spacing from a coincidence.
        return plain
    span = values[-1] - values[0]
    step = span / np.round(span / np.diff(values).min())
    if step <= plain or span / step > 1 << 16:
        return plain

    def spaced(some: Array) -> bool:
        places = (some - values[0]) / step
        return bool((abs(places - np.rint(places)) < 0.01).all())

    rows = zip(np.array_split(pixels, 64), np.array_split(valid, 64), strict=True)
    return float(step) if spaced(values) and all(spaced(p[v]) for p, v in rows) else plain
