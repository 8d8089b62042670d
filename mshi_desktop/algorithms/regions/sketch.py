"""A copy of an image at a standard size and contrast, on which edges and textures are measured.

Measuring there makes the cost the same at every resolution and depth, and bounds the work.
"""

from dataclasses import dataclass

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.parallel import bands
from mshi_desktop.algorithms.regions.planes import filled
from mshi_desktop.arrays import Array, Labels, Levels
from mshi_desktop.hooks import Tick

STANDARD_SIDE = 400  # Of a square with about as many cells as a sketch.
MOST_AXES = 6
SAMPLE_SIZE = 1 << 12
RARE_SHARE = 0.005
FAINTEST_AXIS = 0.02  # Axes with a smaller share of the spread are mostly noise.


@dataclass(frozen=True, eq=False)
class Sketch:
    """An image's values on their principal axes, averaged over square cells."""

    planes: Array
    """float32 (axes, rows, columns), in units of `contrast`. Cells with no pixel are filled in."""
    sampled: Array
    """The flat indices of some cells that have pixels."""
    cell: int
    """A cell's side, in pixels."""
    zoom: float
    """How many cells would be one, if `cell` did not have to be a whole number."""
    contrast: float
    """A quarter of the range of the image's values, in levels."""


def make_sketch(base: Labels, levels: Levels, tick: Tick) -> Sketch:
    """Return the sketch of the pixels whose label is not 0."""
    rows, columns, channels = levels.shape
    ideal = max(1.0, base.size**0.5 / STANDARD_SIDE)
    cell = round(ideal)
    sums = np.zeros((1 + channels, -(-rows // cell), -(-columns // cell)), np.float32)
    for band in bands(base.shape):
        _sum_cells(base[band], levels[band], *cells_of(band, columns, cell), sums)
        tick(band.stop / rows)
    values = filled(sums[1:], sums[:1])

    sampled = np.flatnonzero(sums[0] > 0)
    if len(sampled) > SAMPLE_SIZE:  # At random, since a stride could keep time with a pattern.
        sampled = sampled[np.random.default_rng(0).integers(len(sampled), size=SAMPLE_SIZE)]
    sample = values.reshape(channels, -1)[:, sampled].astype(float)
    centre = sample.mean(axis=1, keepdims=True)
    axes, shares, contrast = _principal_axes(sample - centre)

    # Halfway to equal spreads: colour varies less than lightness, but says more about objects.
    gains = (shares + FAINTEST_AXIS) ** -0.5 / contrast
    values -= centre[..., np.newaxis].astype(np.float32)
    planes = np.einsum("ac,cij->aij", (axes * gains[:, np.newaxis]).astype(np.float32), values)
    return Sketch(planes, sampled, cell, ideal / cell, contrast)


def cells_of(band: slice, columns: int, cell: int) -> tuple[Array, Array]:
    """Return the sketch's row for each row of a band, and its column for each column."""
    rows = np.arange(band.start, band.stop, dtype=np.uint32)
    return rows // cell, np.arange(columns, dtype=np.uint32) // cell


def _principal_axes(sample: Array) -> tuple[Array, Array, float]:
    """Return a centred sample's axes as rows, their spreads as a unit vector, and its contrast."""
    variances, vectors = np.linalg.eigh(np.einsum("an,bn->ab", sample, sample))
    axes = vectors.T[::-1][:MOST_AXES]
    spreads = np.sqrt(variances[::-1][:MOST_AXES].clip(1e-12))
    ordered = np.sort(np.einsum("ac,cn->an", axes, sample))
    spare = int(sample.shape[1] * RARE_SHARE)
    extent = float(np.linalg.norm(ordered[:, -1 - spare] - ordered[:, spare]))
    return axes, spreads / np.linalg.norm(spreads), max(extent, 1.0) / 4


@kernel
def _sum_cells(base: Labels, levels: Levels, rows: Array, columns: Array, sums: Array) -> None:
    for row in range(len(rows)):
        for plane in range(len(sums)):
            target = sums[plane, rows[row]]
            for column in range(len(columns)):
                if base[row, column]:
                    target[columns[column]] += levels[row, column, plane - 1] if plane else 1
