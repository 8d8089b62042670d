"""The entropy of the square around each pixel."""

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.arrays import Array, Mask


@kernel
def local_entropies(grey: Array, valid: Mask, radius: int) -> Array:
    """Return the bits of the valid uint8 values within `radius` rows and columns of each pixel.

    The square slides along each row, so Σ n·log n is kept up rather than counted again.
    """
    rows, columns = grey.shape
    bits, terms = np.zeros(grey.shape), np.zeros((2 * radius + 1) ** 2 + 1)
    for count in range(1, len(terms)):
        terms[count] = count * np.log2(count)
    for row in range(rows):
        counts, pixels, total = np.zeros(256, np.int64), 0, 0.0
        for middle in range(-radius, columns):
            for column, sign in ((middle - radius - 1, -1), (middle + radius, 1)):
                for other in range(max(0, row - radius), min(rows, row + radius + 1)):
                    if 0 <= column < columns and valid[other, column]:
                        level = grey[other, column]
                        total += terms[counts[level] + sign] - terms[counts[level]]
                        counts[level] += sign
                        pixels += sign
            if middle >= 0 and pixels:
                bits[row, middle] = max(0.0, (terms[pixels] - total) / pixels)
    return bits
