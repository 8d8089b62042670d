"""Turn a channel into a relief: smooth, in whole levels, with its noise known."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.parallel import bands, spread
from mshi_desktop.arrays import Array, Mask

TOP_LEVEL = 4095
LEVELS_PER_NOISE = 1.0
"""Finer levels would only outline the noise, and fill the tree with its nodes."""
NOISE_SAMPLES = 1 << 15


@dataclass(frozen=True, eq=False)
class Relief:
    """Heights in which objects stand out upwards."""

    levels: Array
    """uint16 from 1, in a frame one pixel wide. The frame and pixels that are not valid are 0."""
    noise: float
    """The standard deviation of the step between neighbours that noise alone makes, in levels."""
    step: float
    """One level, in the channel's units."""

    def inverted(self) -> Self:
        """Return the relief in which dark objects stand out."""
        flipped = (self.levels.max() + 1 - self.levels) * (self.levels > 0)
        return type(self)(flipped, self.noise, self.step)


def relief_of(values: Array, valid: Mask, sigma: float) -> Relief:
    """Blur float32 `values` by `sigma` pixels, and round them to levels."""
    weights = _gaussian(sigma)
    smooth = blurred(values, valid, sigma)
    low, high = _extremes(smooth, valid)
    # White noise passes through the blur along one axis, and through its slope along the other.
    slope = np.diff(weights, prepend=0, append=0)
    noise = pixel_noise(values, valid) * float(np.linalg.norm(weights) * np.linalg.norm(slope))
    step = max(noise / LEVELS_PER_NOISE, (high - low) / (TOP_LEVEL - 1)) or 1.0
    return Relief(_rounded(smooth, valid, low, step), max(noise / step, 1 / LEVELS_PER_NOISE), step)


def pixel_noise(values: Array, valid: Mask) -> float:
    """Estimate the standard deviation of white noise, from squares of four pixels."""
    stride = max(1, values.size // NOISE_SAMPLES)
    twists = _twists(values, valid, stride)
    if not len(twists):
        return 0.0
    cap = np.quantile(twists, 0.98)
    return float(np.sqrt(np.mean(np.minimum(twists, cap) ** 2)))


def blurred(values: Array, valid: Mask, sigma: float) -> Array:
    """Return the Gaussian mean of the valid pixels around each one. Others must hold 0."""
    weights = _gaussian(sigma)

    def blur(plane: Array) -> Array:
        out = np.empty_like(plane)
        spread(lambda band: _blur(plane, weights, band.start, band.stop, out), bands(plane.shape))
        return out

    if valid.all():
        return blur(values)
    return blur(values) / np.maximum(blur(valid.astype(np.float32)), np.float32(1e-6))


@kernel
def halved(values: Array, valid: Mask) -> tuple[Array, Mask]:
    """Average squares of four pixels. A square is valid if all four are."""
    rows, columns = values.shape[0] // 2, values.shape[1] // 2
    means, whole = np.empty((rows, columns), np.float32), np.empty((rows, columns), np.bool_)
    for row in range(rows):
        for column in range(columns):
            y, x = 2 * row, 2 * column
            ok = valid[y, x] & valid[y, x + 1] & valid[y + 1, x] & valid[y + 1, x + 1]
            total = values[y, x] + values[y, x + 1] + values[y + 1, x] + values[y + 1, x + 1]
            means[row, column], whole[row, column] = ok * total / 4, ok
    return means, whole


def _gaussian(sigma: float) -> Array:
    reach = max(1, round(2.5 * sigma))
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    return (weights / weights.sum()).astype(np.float32)


@kernel
def _blur(values: Array, weights: Array, top: int, bottom: int, out: Array) -> None:
    """Convolve a band of rows along both axes, mirroring the image at its edges."""
    rows, columns = values.shape
    reach = len(weights) // 2
    line = np.empty(columns + 2 * reach, np.float32)
    middle = line[reach : reach + columns]
    for row in range(top, bottom):
        middle[:] = 0
        for tap, weight in enumerate(weights):
            source = values[_mirrored(row + tap - reach, rows)]
            for column in range(columns):
                middle[column] += weight * source[column]
        for extra in range(reach):
            line[extra] = middle[_mirrored(extra - reach, columns)]
            line[reach + columns + extra] = middle[_mirrored(columns + extra, columns)]
        target = out[row]
        target[:] = 0
        for tap, weight in enumerate(weights):
            source = line[tap:]
            for column in range(columns):
                target[column] += weight * source[column]


@kernel
def _mirrored(index: int, length: int) -> int:
    folded = index % (2 * length)
    return min(folded, 2 * length - 1 - folded)


@kernel
def _twists(values: Array, valid: Mask, stride: int) -> Array:
    """Return |a − b − c + d| / 2 for every `stride`th square: no slope or upright edge adds to it."""
    rows, columns = values.shape
    twists, count = np.empty(values.size // stride + 1), 0
    for place in range(0, (rows - 1) * (columns - 1), stride):
        y, x = divmod(place, columns - 1)
        if valid[y, x] & valid[y, x + 1] & valid[y + 1, x] & valid[y + 1, x + 1]:
            twist = values[y, x] - values[y, x + 1] - values[y + 1, x] + values[y + 1, x + 1]
            twists[count] = abs(twist) / 2
            count += 1
    return twists[:count]


@kernel
def _extremes(values: Array, valid: Mask) -> tuple[float, float]:
    low, high = np.inf, -np.inf
    for value, counts in zip(values.ravel(), valid.ravel()):  # noqa: B905  (numba has no strict)
        if counts:
            low, high = min(low, value), max(high, value)
    return low, high


@kernel
def _rounded(values: Array, valid: Mask, low: float, step: float) -> Array:
    rows, columns = values.shape
    levels = np.zeros((rows + 2, columns + 2), np.uint16)
    for row in range(rows):
        target = levels[row + 1, 1:]
        for column in range(columns):
            target[column] = valid[row, column] * np.int32((values[row, column] - low) / step + 1.5)
    return levels
