"""Blurring and shrinking that leave out the pixels without a value."""

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.parallel import bands, part, spread
from mshi_desktop.arrays import Array, Mask
from mshi_desktop.hooks import Tick, no_tick

MENDING_SIGMA = 1.5


def gaussian(sigma: float) -> Array:
    """Return the weights of a Gaussian blur along one axis."""
    reach = max(1, round(2.5 * sigma))
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    return (weights / weights.sum()).astype(np.float32)


def blurred(values: Array, sigma: float, tick: Tick = no_tick) -> Array:
    """Blur float32 `values`, mirrored at their edges. It is several times as fast as scipy."""
    weights, out = gaussian(sigma), np.empty_like(values)
    spread(lambda band: _blur(values, weights, band.start, band.stop, out), bands(out.shape), tick)
    return out


def local_means(values: Array, valid: Mask, sigma: float, tick: Tick = no_tick) -> Array:
    """Return the Gaussian mean of the valid pixels around each pixel."""
    if valid.all():
        return blurred(values, sigma, tick)
    shares = blurred(valid.astype(np.float32), sigma, part(tick, 0, 0.5))
    sums = blurred(values * valid, sigma, part(tick, 0.5, 1))
    return sums / np.maximum(shares, np.float32(1e-6))


def mended(values: Array, valid: Mask, tick: Tick = no_tick) -> tuple[Array, Mask]:
    """Give a value to stray pixels that lack one, so that they punch no holes in objects."""
    if valid.all():
        return values, valid
    surrounded = blurred(valid.astype(np.float32), MENDING_SIGMA, tick) > 0.5
    return np.where(
        valid, values, local_means(values, valid, MENDING_SIGMA, tick)
    ), valid | surrounded


@kernel
def halved(values: Array, valid: Mask) -> tuple[Array, Mask]:
    """Average squares of four pixels. A square is valid if all four are."""
    rows, columns = values.shape[0] // 2, values.shape[1] // 2
    means, whole = np.empty((rows, columns), np.float32), np.empty((rows, columns), np.bool_)
    for row in range(rows):
        for column in range(columns):
            y, x = 2 * row, 2 * column
            total = values[y, x] + values[y, x + 1] + values[y + 1, x] + values[y + 1, x + 1]
            means[row, column] = total / 4
            whole[row, column] = (
                valid[y, x] & valid[y, x + 1] & valid[y + 1, x] & valid[y + 1, x + 1]
            )
    return means, whole


@kernel
def _blur(values: Array, weights: Array, top: int, bottom: int, out: Array) -> None:
    rows, columns = values.shape
    reach = len(weights) // 2
    line = np.empty(columns + 2 * reach, np.float32)
    middle = line[reach : reach + columns]
    for row in range(top, bottom):
        middle[:] = 0
        for tap in range(len(weights)):
            add_scaled(middle, values[_mirrored(row + tap - reach, rows)], weights[tap])
        for extra in range(reach):
            line[extra] = middle[_mirrored(extra - reach, columns)]
            line[reach + columns + extra] = middle[_mirrored(columns + extra, columns)]
        out[row] = 0
        for tap in range(len(weights)):
            add_scaled(out[row], line[tap:], weights[tap])


@kernel
def add_scaled(target: Array, source: Array, weight: float) -> None:
    """Add `weight` times the start of `source` to `target`."""
    for index in range(len(target)):
        target[index] += weight * source[index]


@kernel
def _mirrored(index: int, length: int) -> int:
    folded = index % (2 * length)
    return min(folded, 2 * length - 1 - folded)
