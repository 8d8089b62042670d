"""The picture of a step that has one value for each class."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mshi_desktop.arrays import Array, Labels, Levels, with_channels
from mshi_desktop.core.levels.grids import LinearGrid
from mshi_desktop.core.levels.working import WHOLE, Window, Working
from mshi_desktop.hooks import Tick, no_tick


@dataclass(frozen=True, eq=False)
class Palette:
    """It holds no pixels, and paints any part of them when asked, so a step costs no memory."""

    working: Working
    places: Array
    """(classes, channels): each class's value on the working levels, unrounded, darkest first."""
    sizes: Array
    """How many pixels each class has."""
    sort: Callable[[Window, Tick], Labels]
    """Gives the class, from 1, of each pixel of a window; 0 where it is not valid."""

    @cached_property
    def rounded(self) -> Levels:
        return (np.clip(self.places, 0, self.working.grid.size - 1) + 0.5).astype(np.uint16)

    @property
    def entropy(self) -> float:
        """The mean of the channels' entropies. Classes may share a level in one channel."""
        channels = self.rounded.shape[1]
        bins = (self.rounded + (np.arange(channels) << 16)).ravel()
        firsts = np.sort(bins).searchsorted(bins)
        at_level = np.bincount(firsts, self.sizes.repeat(channels))
        shares = at_level[at_level > 0] / self.sizes.sum()
        return float(abs(shares @ np.log2(shares)) / channels)

    def counts(self) -> Array:
        """Return the histogram: (channels, levels)."""
        size = self.working.grid.size
        return np.array([np.bincount(levels, self.sizes, size) for levels in self.rounded.T])

    def levels(self, window: Window = WHOLE) -> Levels:
        table = np.concatenate([np.zeros_like(self.rounded[:1]), self.rounded])
        return table.take(self.sort(window, no_tick), axis=0)

    def pixels(self, window: Window = WHOLE) -> Array:
        """Return the file's values, as `Working.pixels` does, but free of the levels' rounding."""
        working, classes = self.working, self.sort(window, no_tick)
        places = self.places if isinstance(working.grid, LinearGrid) else self.rounded
        table = working.values(np.concatenate([places[:1], places])[np.newaxis])[0]
        painted, own = table.take(classes, axis=0), working.image.pixels[window]
        if painted.size == own.size and classes.all():
            return painted.reshape(own.shape)
        out = own.copy()
        for place, channel in enumerate(working.space.channels):
            np.copyto(with_channels(out)[..., channel], painted[..., place], where=classes > 0)
        return out
