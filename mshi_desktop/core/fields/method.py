"""The base of the methods that take the image for a random field, and what they know of it."""

import math
from dataclasses import dataclass
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.algorithms import fields
from mshi_desktop.arrays import Array
from mshi_desktop.core.levels.spaces import Space
from mshi_desktop.core.levels.working import Working
from mshi_desktop.core.method import Method
from mshi_desktop.core.settings import VALUE_UNIT, Look, setting
from mshi_desktop.hooks import Tick

LEVELS_A_RADIUS = 32  # Of each channel's natural radius, so noise spans a dozen levels or fewer.
EXACT_VALUES = 1 << 20  # A larger image's grain is counted on this many, in pairs of rows.


class FieldMethod(Method):
    """It smooths the image, on a scale that starts from the critical margin."""

    research = True

    margin: float | None = setting(
        None,
        Look(
            "Margin",
            "Neighbours that differ by less than this are alike, and their difference is noise. "
            "Automatic is the critical margin, which half of all neighbours stay within.",
            unit=VALUE_UNIT,
            slider=(1 / 16, 4),
        ),
        gt=0,
    )

    def resolved(self, space: Space) -> Self:
        return self.changed(margin=self.margin or grain_of(space).critical)

    def scale(self, working: Working) -> float:
        """Return the margin in levels. Below one, or far above them all, nothing would change."""
        assert self.margin
        return min(max(1.0, working.in_levels(self.margin)), 1e7)

    def grid_step(self, space: Space) -> float:
        return _step(space)


@dataclass(frozen=True, eq=False)
class Grain:
    """How much an image's neighbouring pixels differ."""

    critical: float
    """ε_c, the least margin that opens half the edges, in the unit of radii."""
    weights: Array
    """For each channel, the factor that makes it as grainy as the others. They are about 1."""


_GRAINS: WeakKeyDictionary[Space, Grain] = WeakKeyDictionary()


def grain_of(space: Space) -> Grain:
    if space not in _GRAINS:
        _GRAINS[space] = _counted(space)
    return _GRAINS[space]


def level_bounds(working: Working, tick: Tick) -> Array:
    """Return (2, channels): the least and the greatest levels of the input."""
    occupied = (
        algorithms.level_counts(working.levels, working.image.valid, working.grid.size, tick) > 0
    )
    return np.array([occupied.argmax(1), working.grid.size - 1 - occupied[:, ::-1].argmax(1)])


def _counted(space: Space) -> Grain:
    grid, box = space.grid(_step(space)), fields.valid_box(space.image.valid)
    pixels, valid = space.pixels[box], np.ascontiguousarray(space.image.valid[box])
    if pixels.size > EXACT_VALUES and len(pixels) > 2:
        tops = np.arange(0, len(pixels) - 1, math.ceil(3 * pixels.size / EXACT_VALUES))
        rows = np.column_stack([tops, tops + 1, tops + 1]).ravel()
        pixels, valid = pixels[rows], valid[rows]
        valid[2::3] = False  # Keeps the pairs apart.
    levels = grid.levels(np.where(valid[..., np.newaxis], pixels, 0))
    critical = fields.critical_margin(levels, valid) * grid.step
    return Grain(float(f"{critical:.9g}"), fields.evening_weights(levels, valid))


def _step(space: Space) -> float:
    return space.natural_radius / LEVELS_A_RADIUS / math.sqrt(len(space.channels))
