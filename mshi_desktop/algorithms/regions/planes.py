"""Small operations on stacks of float32 planes: (planes, rows, columns)."""

from functools import reduce

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.arrays import Array


def shrink(planes: Array, factor: int) -> Array:
    """Return the mean of each square of `factor` cells a side."""
    _, rows, columns = planes.shape
    padding = (0, 0), (0, -rows % factor), (0, -columns % factor)
    padded = np.pad(planes, padding, "edge") if rows % factor or columns % factor else planes
    strips = reduce(np.add, (padded[:, offset::factor] for offset in range(factor)))
    return reduce(np.add, (strips[..., offset::factor] for offset in range(factor))) / factor**2


def blur(planes: Array, deviation: float) -> Array:
    """Return the planes under a Gaussian, with their outermost values carried on outwards."""
    reach = int(2.5 * deviation + 0.5)
    taps = np.exp(-0.5 * (np.arange(-reach, reach + 1) / deviation) ** 2)
    out = np.zeros(planes.shape, np.float32)
    _convolve(np.ascontiguousarray(planes), (taps / taps.sum()).astype(np.float32), out)
    return out


def filled(sums: Array, counts: Array) -> Array:
    """Return sums / counts, and where the count is 0 the mean of the nearest counted cells."""
    if counts.all():
        return sums / counts
    coarse = filled(shrink(sums, 2), shrink(counts, 2)).repeat(2, axis=1).repeat(2, axis=2)
    out = coarse[:, : sums.shape[1], : sums.shape[2]].copy()
    return np.divide(sums, counts, out=out, where=counts > 0)


def structure(planes: Array) -> Array:
    """Return three planes: the gradient's size, and its squared size split by doubled angle.

    The last two are Σ(x² − y²) and Σ2xy over the planes' gradients (x, y).
    """
    out = np.zeros((3, *planes.shape[1:]), np.float32)
    _add_structure(planes, out)
    np.sqrt(out[0], out=out[0])
    return out


@kernel
def _convolve(planes: Array, taps: Array, out: Array) -> None:
    count, rows, columns = planes.shape
    reach = len(taps) // 2
    line = np.empty(columns + 2 * reach, np.float32)
    middle = line[reach:]
    for plane in range(count):
        for row in range(rows):
            line[:] = 0
            for tap in range(len(taps)):
                source, weight = planes[plane, min(max(row + tap - reach, 0), rows - 1)], taps[tap]
                for column in range(columns):
                    middle[column] += weight * source[column]
            for margin in range(reach):
                line[margin], middle[columns + margin] = middle[0], middle[columns - 1]
            target = out[plane, row]
            for tap in range(len(taps)):
                source, weight = line[tap:], taps[tap]
                for column in range(columns):
                    target[column] += weight * source[column]


@kernel
def _add_structure(planes: Array, out: Array) -> None:
    _, rows, columns = planes.shape
    half, across = np.float32(0.5), np.zeros(columns, np.float32)
    for row in range(rows):
        size, upright, slanted = out[0, row], out[1, row], out[2, row]
        for plane in planes:
            above, here, below = plane[max(row - 1, 0)], plane[row], plane[min(row + 1, rows - 1)]
            for column in range(columns - 2):
                across[column + 1] = here[column + 2] - here[column]
            for column in range(columns):
                x, y = half * across[column], half * (below[column] - above[column])
                size[column] += x * x + y * y
                upright[column] += x * x - y * y
                slanted[column] += (x + x) * y
