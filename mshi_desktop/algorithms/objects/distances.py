"""The exact Euclidean distance transform, whose cost in scipy would exceed all the rest."""

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.arrays import Array, Labels


@kernel
def depths(labels: Labels) -> Array:
    """Return each pixel's distance to the nearest 0, as float32. `labels` has a frame of zeros."""
    rows, columns = labels.shape
    out = np.zeros((rows, columns), np.float32)
    one = np.float32(1)
    for row in range(1, rows - 1):
        for column in range(columns):
            out[row, column] = (out[row - 1, column] + one) * (labels[row, column] > 0)
    for row in range(rows - 2, 0, -1):
        for column in range(columns):
            out[row, column] = min(out[row, column], out[row + 1, column] + one)

    scratch = np.empty((3, columns))
    for row in range(1, rows - 1):
        start = 0
        for column in range(1, columns):
            if out[row, column] == 0:
                if column > start + 1:
                    _along_run(out[row, start : column + 1], scratch)
                start = column
    return out


@kernel
def _along_run(run: Array, scratch: Array) -> None:
    """Turn upright distances into true ones, by the lower envelope of their parabolas.

    The method is Felzenszwalb and Huttenlocher's. Both ends of `run` are 0.
    """
    centres, squares, starts = scratch[0], scratch[1], scratch[2]
    centres[0], squares[0], starts[0], last = 0, 0, -np.inf, 0
    for x in range(1, len(run)):
        square = np.float64(run[x]) ** 2
        while True:
            rise = square + x * x - squares[last] - centres[last] ** 2
            crossing = rise / (2 * (x - centres[last]))
            if crossing > starts[last]:
                break
            last -= 1
        last += 1
        centres[last], squares[last], starts[last] = x, square, crossing
    for x in range(len(run) - 2, 0, -1):
        while starts[last] > x:
            last -= 1
        run[x] = np.sqrt(squares[last] + (x - centres[last]) ** 2)
