"""From a file's values to the colours on screen."""

import re
from dataclasses import dataclass, replace

import numpy as np

from mshi_desktop.arrays import Array, Mask, with_channels
from mshi_desktop.core.image import Image
from mshi_desktop.core.levels import sampling
from mshi_desktop.drawing.palette import STAINS, ramp, rgb

DIM_TOP = 64  # An 8-bit image that stays below this would look black as it is.

# Landsat 8 and Sentinel-2 number their red, green and blue bands alike.
TRUE_COLOUR = {"#ff0000": "red|b0?4", "#00ff00": "green|b0?3", "#0000ff": "blue|b0?2"}

Range = tuple[float, float]


@dataclass(frozen=True)
class Tones:
    """For each channel, the values that are shown as black and as full brightness."""

    ranges: tuple[Range, ...]
    extremes: tuple[Range, ...]
    """The widest ranges worth offering."""
    stretched: tuple[Range, ...]
    """The ranges that hold all but the rarest values."""
    opening: tuple[Range, ...]
    """What `ranges` are until the user changes them."""
    colours: tuple[str, ...]
    """As #rrggbb: what each channel adds to a composite."""
    hidden: frozenset[int]
    """The channels that a composite leaves out, from 0."""

    @classmethod
    def of(cls, image: Image) -> Tones:
        """Return the tones to open with: a photograph as it is, and anything else stretched."""
        pixels = with_channels(image.pixels)
        extremes = sampling.extremes(pixels, image.valid)
        bulk = sampling.bulk(sampling.sample_with_neighbours(pixels, image.valid)[0])
        bulk = np.where(bulk[0] < bulk[1], bulk, extremes)
        if image.kind == "colour":  # One range for all three, or the hues would shift.
            bulk[:], extremes[:] = ([[span.min()], [span.max()]] for span in (bulk, extremes))
        plain = False
        if pixels.dtype == np.uint8:
            plain = bulk.max() >= DIM_TOP and image.kind != "channels"
            extremes[:] = [[0], [255]]
        elif image.kind == "colour":
            plain = bulk.max() > extremes.max() / 4  # Not so where a hot pixel dims all else.
            extremes[0] = min(0, extremes.min())
        ranges = _ranges(extremes if plain else bulk)
        return cls(ranges, _ranges(extremes), _ranges(bulk), ranges, *_composite(image))

    def chosen_like(self, other: Tones) -> Tones:
        """Return these tones with whatever the user chose on another plane."""
        if len(other.ranges) != len(self.ranges):
            return self
        choices = zip(self.ranges, other.ranges, other.opening, strict=True)
        ranges = tuple(own if theirs == opening else theirs for own, theirs, opening in choices)
        return replace(self, ranges=ranges, colours=other.colours, hidden=other.hidden)

    def with_colour(self, channel: int, colour: str) -> Tones:
        colours = (colour if c == channel else old for c, old in enumerate(self.colours))
        return replace(self, colours=tuple(colours))

    def with_only(self, channels: set[int]) -> Tones:
        return replace(self, hidden=frozenset(range(len(self.ranges))) - channels)

    def with_shown(self, channel: int, shown: bool) -> Tones:
        return replace(self, hidden=self.hidden - {channel} if shown else self.hidden | {channel})

    def with_range(self, channels: list[int], low: float, high: float) -> Tones:
        ranges = ((low, high) if c in channels else old for c, old in enumerate(self.ranges))
        return replace(self, ranges=tuple(ranges))


def _composite(image: Image) -> tuple[tuple[str, ...], frozenset[int]]:
    """Return the colours to open with and the hidden channels: true colour, if there is such."""
    names, spectrum = image.channel_names, ("#0000ff", "#00ff00", "#ff0000")
    if image.channel_colours:
        return image.channel_colours, frozenset()
    colours = list(STAINS[: len(names)])
    if len(names) > len(STAINS):
        shades = ramp(spectrum, np.linspace(0, 1, len(names))).round().astype(np.uint8)
        colours = ["#" + each.tobytes().hex() for each in shades]
    true = {
        channel: colour
        for colour, pattern in TRUE_COLOUR.items()
        for channel, name in enumerate(names)
        if re.fullmatch(pattern, name, re.IGNORECASE)
    }
    if sorted(true.values()) != sorted(TRUE_COLOUR):
        return tuple(colours), frozenset()
    hidden = frozenset(range(len(names))).difference(true)
    return tuple(true.get(channel, colour) for channel, colour in enumerate(colours)), hidden


def _ranges(table: Array) -> tuple[Range, ...]:
    return tuple(
        (low, high) if low < high else (low - 1, low + 1) for low, high in table.T.tolist()
    )


def shade(values: Array, valid: Mask, image: Image, tones: Tones) -> Array:
    """Return opaque RGBA for (rows, columns, channels) of an image's values; clear if not valid."""
    rgba = np.empty((*valid.shape, 4), np.uint8)
    if image.kind == "channels":
        planes = list(np.moveaxis(_mixed(values, tones), -1, 0))
    else:
        planes = [_shares(values[..., c], *span) for c, span in enumerate(tones.ranges)]
        planes = [255 - plane for plane in planes] if image.inverted else planes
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


def _mixed(values: Array, tones: Tones) -> Array:
    """Return (rows, columns, 3): the shown channels, added up like light."""
    shown = [channel for channel in range(len(tones.ranges)) if channel not in tones.hidden]
    if not shown:
        return np.zeros((*values.shape[:2], 3), np.uint8)
    stains = rgb(*(tones.colours[channel] for channel in shown)) / 255
    if len(shown) > 3:  # Together they then make white at most.
        stains /= np.maximum(stains.sum(axis=0), 1)
    planes = [_shares(values[..., channel], *tones.ranges[channel]) for channel in shown]
    return (np.stack(planes, axis=-1) @ stains.astype(np.float32)).clip(0, 255)
