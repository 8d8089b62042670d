"""Take away the tilt and the vignette of uneven lighting."""

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.objects.smoothing import add_scaled, halved
from mshi_desktop.arrays import Array, Mask

FIT_PIXELS = 24 * 24
FIT_ROUNDS = 6
DEGREE = 4
POWERS = np.array([(y, x) for y in range(DEGREE + 1) for x in range(DEGREE + 1 - y)][1:])
"""The powers of row and column in each term of the surface, without the constant."""


def evenly_lit(values: Array, valid: Mask) -> Array:
    """Subtract the smooth surface that follows the background.

    The surface is fitted to the steps between neighbours, by least absolute error. An object of
    any size changes only the few steps on its outline, so it does not pull the surface up.
    """
    small, known, scale = values, valid, 1
    while small.size > FIT_PIXELS and min(small.shape) >= 24:
        (small, known), scale = halved(small, known), 2 * scale
    down, across = known[1:] & known[:-1], known[:, 1:] & known[:, :-1]
    if min(down.sum(), across.sum()) < 8 * len(POWERS):
        return values

    def steps(field: Array) -> Array:
        return np.concatenate([np.diff(field, axis=0)[down], np.diff(field, axis=1)[across]])

    def terms(axis: int, count: int, size: int) -> Array:
        places = (np.arange(count) + 0.5) * size / values.shape[axis] - 0.5
        return np.vander(places, DEGREE + 1, increasing=True)[:, POWERS[:, axis]]

    basis = terms(0, small.shape[0], scale)[:, np.newaxis] * terms(1, small.shape[1], scale)
    factors = _least_absolute(steps(basis), steps(small))
    rows, columns = terms(0, values.shape[0], 1) * factors, terms(1, values.shape[1], 1)
    return _less_product(values, rows.astype(np.float32), columns.T.astype(np.float32, order="C"))


@kernel
def _less_product(values: Array, rows: Array, columns: Array) -> Array:
    """Return `values - rows @ columns`. numpy would wake threads that then stall on busy cores."""
    out = values.copy()
    for row in range(len(out)):
        for term in range(len(columns)):
            add_scaled(out[row], columns[term], -rows[row, term])
    return out


def _least_absolute(design: Array, targets: Array) -> Array:
    """Fit by least squares again and again, each time heeding large errors less."""
    factors = np.zeros(design.shape[1])
    if not targets.any():
        return factors
    least_error = 1e-3 * np.abs(targets).mean()
    for _ in range(FIT_ROUNDS):
        weighted = design.T / np.maximum(np.abs(targets - design @ factors), least_error)
        factors = np.linalg.lstsq(weighted @ design, weighted @ targets)[0]
    return factors
