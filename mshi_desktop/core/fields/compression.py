"""Keep the last row and column of each tile, rebuild the rest, and say what was lost."""

import math
from dataclasses import dataclass, field

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.algorithms import fields
from mshi_desktop.arrays import Array, Mask, with_channels
from mshi_desktop.core.image import Image
from mshi_desktop.core.levels import sampling
from mshi_desktop.hooks import Tick, no_tick


@dataclass(frozen=True, eq=False)
class Compression:
    image: Image = field(repr=False)
    k: int
    """Tiles have k + 1 pixels a side."""
    kept: Mask = field(repr=False)
    pixels: Array = field(repr=False)
    """The rebuilt image, with the original's shape and type."""
    share: float
    """Of the valid pixels that are kept: (2k + 1)/(k + 1)² where whole tiles fit."""
    deviation: float
    """The root mean square error, in the file's units."""
    psnr: float
    """In dB, and infinite if nothing was lost. The peak is 255 for uint8, and else the range."""

    @property
    def error(self) -> Array:
        """The rebuilt image less the original, as floats; 0 where a pixel is not valid."""
        return self.error_in((slice(None), slice(None))).reshape(self.pixels.shape)

    def error_in(self, window: tuple[slice, slice]) -> Array:
        """Return the same for a window, as (rows, columns, channels)."""
        new, old = (with_channels(each[window]) for each in (self.pixels, self.image.pixels))
        valid = self.image.valid[window][..., np.newaxis]
        return np.subtract(new, old, out=np.zeros(new.shape), where=valid, dtype=float)


def compressed(image: Image, k: int, tick: Tick = no_tick) -> Compression:
    original, valid = with_channels(image.pixels), image.valid
    kept, pixels = fields.rebuilt(original, valid, k, algorithms.part(tick, 0, 0.9))
    error = fields.mean_square_error(original, pixels, valid, algorithms.part(tick, 0.9, 1))
    peak = 255 if pixels.dtype == np.uint8 else float(np.ptp(sampling.extremes(original, valid)))
    psnr = 20 * math.log10(peak / error**0.5) if error and peak else math.inf
    share = int(np.count_nonzero(kept)) / int(np.count_nonzero(valid))
    return Compression(image, k, kept, pixels.reshape(image.pixels.shape), share, error**0.5, psnr)
