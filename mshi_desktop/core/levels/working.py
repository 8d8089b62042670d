"""An image on the integer levels that a method works with."""

from dataclasses import dataclass

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Array, Levels, with_channels
from mshi_desktop.core.image import Image
from mshi_desktop.core.levels.grids import Grid
from mshi_desktop.core.levels.spaces import Space
from mshi_desktop.hooks import Tick, no_tick

Window = tuple[slice, slice]
"""Rows and columns of an image, with strides."""
WHOLE: Window = (slice(None), slice(None))


@dataclass(frozen=True, eq=False)
class Working:
    """The levels of a run's input, and their meaning."""

    space: Space
    grid: Grid
    levels: Levels
    """0 where a pixel is not valid."""

    @classmethod
    def of(cls, space: Space, step: float, tick: Tick = no_tick) -> Working:
        """Put the image of `space` on its grid of about this step."""
        grid, valid = space.grid(step), space.image.valid
        levels = np.empty(space.pixels.shape, np.uint16)

        def convert(band: slice) -> None:
            pixels, usable = space.pixels[band], valid[band, :, np.newaxis]
            if usable.all():
                levels[band] = grid.levels(pixels)
            else:
                levels[band] = grid.levels(np.where(usable, pixels, 0)) * usable

        algorithms.spread(convert, algorithms.bands(levels.shape), tick)
        return cls(space, grid, levels)

    @property
    def image(self) -> Image:
        return self.space.image

    @property
    def description(self) -> str:
        """Which levels an entropy counts, such as "256 levels"."""
        return " ".join(filter(None, [f"{self.grid.size:,}", self.space.unit, "levels"]))

    def in_levels(self, distance: float) -> float:
        """Return a distance, given in the unit of radii, as a count of levels."""
        return round(distance / self.grid.step, 6)  # 15/255 ÷ 1/255 must be 15, not 14.999….

    def counts(self, levels: Levels) -> Array:
        """Return the histogram of the valid pixels: (channels, levels)."""
        return algorithms.level_counts(levels, self.image.valid, self.grid.size)

    def pixels(self, levels: Levels, window: Window = WHOLE) -> Array:
        """Return the file's values for the levels of a window.

        Invalid pixels, and channels that the method did not see, stay as the image has them.
        """
        out = self.image.pixels[window].copy()
        target, valid = with_channels(out), self.image.valid[window]
        everything = len(self.space.channels) == target.shape[2]

        def convert(band: slice) -> None:
            values = self.values(levels[band])
            if not valid[band].all():
                kept = target[band][..., self.space.channels]
                values = np.where(valid[band, :, np.newaxis], values, kept)
            target[band, :, slice(None) if everything else self.space.channels] = values

        algorithms.spread(convert, algorithms.bands(out.shape))
        return out

    def values(self, levels: Levels) -> Array:
        """Return the used channels' values for any levels, in the file's type."""
        values, dtype = self.grid.pixels(levels), self.image.pixels.dtype
        if dtype.kind != "f":
            values = np.clip(np.rint(values), np.iinfo(dtype).min, np.iinfo(dtype).max)
        return values.astype(dtype)
