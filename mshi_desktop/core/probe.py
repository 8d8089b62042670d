"""One pixel's mean shift, move by move."""

from dataclasses import dataclass

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Array, Levels, Mask
from mshi_desktop.core.levels.working import Working
from mshi_desktop.core.result import Result
from mshi_desktop.hooks import Tick, no_tick

Pixel = tuple[int, int]
USUAL_SPATIAL_RADIUS = 6


@dataclass(frozen=True, eq=False)
class Probe:
    working: Working
    path: Array
    """(moves + 1, 2 + channels): the row, the column and the levels of each state."""
    spatial_radius: int
    range_radius: float
    """In levels."""
    box: tuple[slice, slice]
    """Around all its squares."""
    levels: Levels
    """Those inside the box."""

    @classmethod
    def of(
        cls, working: Working, levels: Levels, pixel: Pixel, spatial: int, radius: float
    ) -> Probe:
        """Follow a pixel of a step's levels. `radius` is in the space's unit."""
        valid, radius = working.image.valid, working.in_levels(radius)
        path = algorithms.mean_shift_path(levels, valid, *pixel, spatial, radius)
        reach = int(np.ptp(path[:, :2], axis=0).max()) // 2 + spatial + 2
        middle = (path[:, :2].min(axis=0) + path[:, :2].max(axis=0)) // 2
        rows, columns = (
            slice(max(0, int(at) - reach), min(length, int(at) + reach + 1))
            for at, length in zip(middle, valid.shape, strict=True)
        )
        return cls(working, path, spatial, radius, (rows, columns), levels[rows, columns].copy())

    @property
    def moves(self) -> int:
        return len(self.path) - 1

    def window(self, move: int) -> tuple[Mask, Mask]:
        """Return, within the box, the square of a state and those of its pixels that it takes."""
        (row, column, *value), (rows, columns) = self.path[move], np.ogrid[self.box]
        near = np.maximum(abs(rows - row), abs(columns - column)) <= self.spatial_radius
        near &= self.working.image.valid[self.box]
        gaps = ((self.levels - np.array(value)) ** 2).sum(axis=2)
        return near, near & (gaps <= self.range_radius**2)


def probe_of(result: Result, step: int, pixel: Pixel, tick: Tick = no_tick) -> Probe | None:
    """Follow a pixel of a step, if it is valid. A method without radii is given MSHi's usual."""
    working, values = result.history.working, result.used.values()
    # The pixel may have been chosen on the image before this one.
    if not (np.less(pixel, working.image.shape).all() and working.image.valid[pixel]):
        return None
    spatial = values.get("spatial_radius", USUAL_SPATIAL_RADIUS)
    radius = values.get("range_radius", working.space.natural_radius)
    return Probe.of(working, result.history.state(step, tick).levels, pixel, spatial, radius)
