"""Between sRGB and CIE Lab (D65) on an integer grid.

scikit-image's conversion takes longer than all the passes of a run, hence these kernels.
"""

from functools import lru_cache

import numpy as np

from mshi_desktop.algorithms.jit import inline, kernel
from mshi_desktop.arrays import Array, Levels

_XYZ = np.array(
    [[0.412453, 0.357580, 0.180423], [0.212671, 0.715160, 0.072169], [0.019334, 0.119193, 0.950227]]
)
TO_XYZ = _XYZ / _XYZ.sum(axis=1, keepdims=True)  # Relative to white, so that greys have a = b = 0.
TO_RGB = np.linalg.inv(TO_XYZ)
KNEE = 6 / 29

# Both curves are read from tables, by linear interpolation.
_UNIT = np.linspace(0, 1, (1 << 13) + 1)
_CUBE_ROOT = np.where(_UNIT > KNEE**3, np.cbrt(_UNIT), _UNIT / (3 * KNEE**2) + 4 / 29)
_GAMMA = np.where(_UNIT > 0.0031308, 1.055 * _UNIT ** (1 / 2.4) - 0.055, 12.92 * _UNIT)


def srgb_to_lab(codes: Levels, white: int, origins: Array, steps: Array) -> Levels:
    """Return the levels (Lab − origins) / steps of (rows, columns, 3) codes from 0 to `white`."""
    out = np.empty(codes.shape, np.uint16)
    _to_lab(
        codes.reshape(-1, 3), _linear(white), _CUBE_ROOT, origins, 1 / steps, out.reshape(-1, 3)
    )
    return out


def lab_to_srgb(levels: Levels, origins: Array, steps: Array) -> Array:
    """Return float32 sRGB from 0 to 1; the inverse of `srgb_to_lab`."""
    out = np.empty(levels.shape, np.float32)
    _to_srgb(levels.reshape(-1, 3), _GAMMA, origins, steps, out.reshape(-1, 3))
    return out


@lru_cache(maxsize=4)
def _linear(white: int) -> Array:
    codes = np.linspace(0, 1, white + 1)
    return np.where(codes > 0.04045, ((codes + 0.055) / 1.055) ** 2.4, codes / 12.92)


@inline
def _curve(table: Array, matrix: Array, row: int, a: float, b: float, c: float) -> float:
    """Look up one row of matrix · (a, b, c), held within 0 to 1."""
    value = matrix[row, 0] * a + matrix[row, 1] * b + matrix[row, 2] * c
    place = min(max(value, 0.0), 1 - 1e-12) * (len(table) - 1)
    below = np.uint32(place)
    return table[below] + (place - below) * (table[below + np.uint32(1)] - table[below])


@kernel
def _to_lab(
    codes: Array, linear: Array, root: Array, origins: Array, scales: Array, out: Array
) -> None:
    for pixel in range(len(codes)):
        r, g, b = linear[codes[pixel, 0]], linear[codes[pixel, 1]], linear[codes[pixel, 2]]
        x = _curve(root, TO_XYZ, 0, r, g, b)
        y = _curve(root, TO_XYZ, 1, r, g, b)
        z = _curve(root, TO_XYZ, 2, r, g, b)
        out[pixel, 0] = np.int32((116 * y - 16 - origins[0]) * scales[0] + 0.5)
        out[pixel, 1] = np.int32((500 * (x - y) - origins[1]) * scales[1] + 0.5)
        out[pixel, 2] = np.int32((200 * (y - z) - origins[2]) * scales[2] + 0.5)


@inline
def _cube(value: float) -> float:
    return value * value * value if value > KNEE else 3 * KNEE**2 * (value - 4 / 29)


@kernel
def _to_srgb(levels: Array, gamma: Array, origins: Array, steps: Array, out: Array) -> None:
    for pixel in range(len(levels)):
        lightness = (origins[0] + levels[pixel, 0] * steps[0] + 16) * (1 / 116)
        x = _cube(lightness + (origins[1] + levels[pixel, 1] * steps[1]) * (1 / 500))
        y = _cube(lightness)
        z = _cube(lightness - (origins[2] + levels[pixel, 2] * steps[2]) * (1 / 200))
        for channel in range(3):
            out[pixel, channel] = _curve(gamma, TO_RGB, channel, x, y, z)
