"""From a file's values to the colours on screen."""

from dataclasses import dataclass, replace

import numpy as np

from mshi_desktop.arrays import Array, Mask, with_channels
from mshi_desktop.core.image import Image
from mshi_desktop.core.levels import sampling
from mshi_desktop.drawing.palette import STAINS, ramp, rgb

DIM_TOP = 64  # An 8-bit image that stays below this would look black as it is.

Range = tuple[float, float]


@dataclass(frozen=True)
class Tones:
    """For each channel, the values that are shown as black and as full brightness."""

    ranges: tuple[Range, ...]
    extremes: tuple[Range, ...]
    """The widest ranges worth offering."""
    stretched: tuple[Range, ...]
    """The ranges that hold all but the rarest values."""

    @classmethod
    def of(cls, image: Image) -> "Tones":
        """Return the tones to open with: a photograph as it is, and anything else stretched."""
        pixels = with_channels(image.pixels)
        extremes = sampling.extremes(pixels, image.valid)
        bulk = sampling.bulk(sampling.sample_with_neighbours(pixels, image.valid)[0])
        bulk = np.where(bulk[0] < bulk[1], bulk, extremes)
        if image.kind == "colour":  # One range for all three, or the hues would shift.
            bulk[:], extremes[:] = ([[span.min()], [span.max()]] for span in (bulk, extremes))
        plain = bulk.max() >= DIM_TOP if pixels.dtype == np.uint8 else image.kind == "colour"
        if pixels.dtype == np.uint8:
            extremes[:] = [[0], [255]]
        elif image.kind == "colour":
            plain = bulk.max() > extremes.max() / 4  # Not so where a hot pixel dims all else.
            extremes[0] = min(0, extremes.min())
        return cls(_ranges(extremes if plain else bulk), _ranges(extremes), _ranges(bulk))

    def with_range(self, channels: list[int], low: float, high: float) -> "Tones":
        ranges = ((low, high) if c in channels else old for c, old in enumerate(self.ranges))
        return replace(self, ranges=tuple(ranges))


def _ranges(table: Array) -> tuple[Range, ...]:
    return tuple(
        (low, high) if low < high else (low - 1, low + 1) for low, high in table.T.tolist()
    )


def shade(values: Array, valid: Mask, image: Image, tones: Tones) -> Array:
    """Return opaque RGBA for (rows, columns, channels) of an image's values; clear if not valid."""
    rgba = np.empty((*valid.shape, 4), np.uint8)
    planes = [_shares(values[..., c], *span) for c, span in enumerate(tones.ranges)]
    if image.kind == "channels":
        colours = (np.stack(planes, axis=-1) @ _stains(len(planes))).clip(0, 255)
        planes = list(np.moveaxis(colours, -1, 0))
    elif image.inverted:
        planes = [255 - plane for plane in planes]
    for part in range(3):
        rgba[..., part] = planes[part % len(planes)]
    rgba[..., 3] = 255
    if not valid.all():
        rgba[~valid] = 0
    return rgba


def _shares(values: Array, low: float, high: float) -> Array:
    """Return uint8: 0 at `low` and 255 at `high`."""
    if values.dtype == np.uint8 and (low, high) == (0, 255):
        return values
    with np.errstate(all="ignore"):  # NaN and nodata are cleared afterwards.
        return ((values - low) * (255 / (high - low)) + 0.5).clip(0, 255).astype(np.uint8)


def _stains(channels: int) -> Array:
    """Return (channels, 3): what each channel adds. With many, together they make white."""
    if channels <= 3:
        return (rgb(*STAINS[:channels]) / 255).astype(np.float32)
    few = channels <= len(STAINS)
    spectrum = ("#0000ff", "#00ff00", "#ff0000")
    colours = rgb(*STAINS[:channels]) if few else ramp(spectrum, np.linspace(0, 1, channels))
    return (colours / colours.sum(axis=0)).astype(np.float32)
