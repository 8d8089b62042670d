"""Edges, colours and textures, cell by cell. They do not depend on the regions."""

from typing import NamedTuple

import numpy as np

from mshi_desktop.algorithms.regions import cost
from mshi_desktop.algorithms.regions.palette import choose_palette, nearest_entries
from mshi_desktop.algorithms.regions.planes import blur, shrink, structure
from mshi_desktop.algorithms.regions.sketch import Sketch, make_sketch
from mshi_desktop.arrays import Array, Labels, Levels
from mshi_desktop.hooks import Tick, no_tick

# Gradients, in the sketch's contrast a cell. Fainter ones count as flat, and have no direction.
FAINTEST_GRADIENT = 0.02
FAINTEST_DIRECTION = 0.03
CLEAR_DIRECTION = 0.3

# Deviations of Gaussians, in cells. The broad ones are applied to a copy COARSE times smaller.
ENERGY_BLUR = 0.8
COLOUR_BLUR = 0.8
SLOPE_BLUR = 3.0
GRAIN_BLUR = 9.0
COARSE = 4


class Cues(NamedTuple):
    sketch: Sketch
    bins: Array
    """(3, rows, columns): each cell's bin of energy, of direction and of the palette."""
    fine: Array
    """The sketch's planes, and last their gradient."""
    slope: Array
    grain: Array
    factor: int
    """How many of the sketch's cells lie along one of `slope` and `grain`."""


def find_cues(labels: Labels, levels: Levels, tick: Tick = no_tick) -> Cues:
    """Return the cues of the pixels whose label is not 0."""
    sketch = make_sketch(labels, levels, tick)
    gradient, directions = _gradient_and_directions(sketch.planes)
    factor = round(COARSE * sketch.zoom)
    scale = sketch.zoom / factor
    return Cues(
        sketch,
        bins=_bins(sketch, gradient, directions),
        fine=np.concatenate([sketch.planes, gradient]),
        slope=structure(blur(shrink(sketch.planes, factor), SLOPE_BLUR * scale))[:1],
        grain=blur(shrink(directions, factor), GRAIN_BLUR * scale),
        factor=factor,
    )


def _gradient_and_directions(planes: Array) -> tuple[Array, Array]:
    """Return the gradient's size, and its doubled angle as a vector that is short if in doubt."""
    parts = structure(planes)
    gradient, directions = parts[:1], parts[1:]
    directions /= gradient**2 + FAINTEST_DIRECTION**2
    return gradient, directions


def _bins(sketch: Sketch, gradient: Array, directions: Array) -> Array:
    bins = np.empty((3, *gradient.shape[1:]), np.uint8)
    energy = np.log1p(blur(gradient, ENERGY_BLUR)[0] / FAINTEST_GRADIENT)
    bins[0] = np.minimum(2 * energy, cost.ENERGIES - 1)

    sectors = cost.DIRECTIONS - 1  # The last bin is for cells with no clear direction.
    x, y = directions
    sector = (np.arctan2(y, x) * (sectors / 2 / np.pi) + (sectors + 0.5)).astype(np.uint8) % sectors
    bins[1] = cost.ENERGIES + np.where(x * x + y * y < CLEAR_DIRECTION**2, sectors, sector)

    colours = blur(sketch.planes, COLOUR_BLUR).reshape(len(sketch.planes), -1)
    palette = choose_palette(colours.take(sketch.sampled, axis=1), cost.COLOURS)
    bins[2] = cost.TEXTURES + nearest_entries(colours, palette).reshape(x.shape)
    return bins
