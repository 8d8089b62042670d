"""Edges, colours and textures, cell by cell. They do not depend on the regions."""

from typing import NamedTuple

import numpy as np

from mshi_desktop.algorithms.parallel import together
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
    factor = round(COARSE * sketch.zoom)
    scale = sketch.zoom / factor

    def textures() -> tuple[Array, Array, Array]:
        gradient, directions = _gradient_and_directions(sketch.planes)
        grain = blur(shrink(directions, factor), GRAIN_BLUR * scale)
        return gradient, grain, _texture_bins(gradient, directions)

    (gradient, grain, bins), colours, slope = together(
        textures,
        lambda: _colour_bins(sketch),
        lambda: structure(blur(shrink(sketch.planes, factor), SLOPE_BLUR * scale))[:1],
    )
    bins, fine = np.concatenate([bins, colours]), np.concatenate([sketch.planes, gradient])
    return Cues(sketch, bins, fine, slope, grain, factor)


def _gradient_and_directions(planes: Array) -> tuple[Array, Array]:
    """Return the gradient's size, and its doubled angle as a vector that is short if in doubt."""
    parts = structure(planes)
    gradient, directions = parts[:1], parts[1:]
    directions /= gradient**2 + FAINTEST_DIRECTION**2
    return gradient, directions


def _texture_bins(gradient: Array, directions: Array) -> Array:
    bins = np.empty((2, *gradient.shape[1:]), np.uint8)
    energy = np.log1p(blur(gradient, ENERGY_BLUR)[0] / FAINTEST_GRADIENT)
    bins[0] = np.minimum(2 * energy, cost.ENERGIES - 1)

    sectors = cost.DIRECTIONS - 1  # The last bin is for cells with no clear direction.
    x, y = directions
    sector = (np.arctan2(y, x) * (sectors / 2 / np.pi) + (sectors + 0.5)).astype(np.uint8) % sectors
    bins[1] = cost.ENERGIES + np.where(x * x + y * y < CLEAR_DIRECTION**2, sectors, sector)
    return bins


def _colour_bins(sketch: Sketch) -> Array:
    colours = blur(sketch.planes, COLOUR_BLUR).reshape(len(sketch.planes), -1)
    palette = choose_palette(colours.take(sketch.sampled, axis=1), cost.COLOURS)
    return cost.TEXTURES + nearest_entries(colours, palette).reshape(1, *sketch.planes.shape[1:])
