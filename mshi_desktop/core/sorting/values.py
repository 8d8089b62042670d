"""The values that are sorted: one number a pixel for thresholds, and all of them for clusters."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from mshi_desktop.algorithms import sorting
from mshi_desktop.arrays import Array, with_channels
from mshi_desktop.core.levels import sampling
from mshi_desktop.core.levels.spaces import Space
from mshi_desktop.core.levels.working import Working
from mshi_desktop.core.settings import Look
from mshi_desktop.errors import MshiError
from mshi_desktop.hooks import Tick, no_tick

FLOAT_LEVELS = 250  # With the rarest values on either side, that is about 8 bits.

CHANNEL = Look(
    "Channel",
    "The channel that is divided, numbered from 1. Automatic is the brightness: a photograph's "
    "luma, or the mean of the channels in use.",
    titles={None: "Brightness"},
    kinds=("colour", "channels"),
    resets=("intervals",),
)


@dataclass(frozen=True, eq=False)
class Scalar:
    """One number for each pixel, at the file's full depth, and their histogram."""

    name: str
    pixels: Array
    values: Array
    counts: Array


_SCALARS: WeakKeyDictionary[Space, dict[int | None, Scalar]] = WeakKeyDictionary()


def scalar_of(space: Space, channel: int | None, tick: Tick = no_tick) -> Scalar:
    """Return a channel, by its number from 1, or else the brightness.

    The latest is kept with its space, so that moving a threshold counts no pixel again.
    """
    if kept := _SCALARS.get(space, {}).get(channel):
        return kept
    image, count = space.image, len(space.image.channel_names)
    if channel is not None and channel > count:
        raise MshiError(f"channel asks for channel {channel}, but {image.name} has {count}.")
    if channel is not None or len(space.channels) == 1:
        index = channel - 1 if channel else space.channels[0]
        name, pixels = image.channel_names[index], with_channels(image.pixels)[..., index]
    else:
        colour = image.kind == "colour" and len(space.channels) == 3
        name, pixels = "brightness", sorting.brightness(space.pixels, colour)
    scalar = Scalar(name, pixels, *sorting.value_counts(pixels, image.valid, tick))
    _SCALARS[space] = {channel: scalar}
    return scalar


def plain_step(space: Space) -> float:
    """Return the step of the levels that entropy is defined on: integers' own, 8 bits of floats."""
    if space.unit or space.pixels.dtype.kind != "f":
        return 0.0
    return float(np.ptp(sampling.bulk(space.sample), axis=0).max()) / FLOAT_LEVELS


def points_of(working: Working) -> Array:
    """Return (rows, columns, channels) at full depth, whose plain distances are the space's."""
    return working.space.pixels if working.space.plain else working.levels


def places_of(working: Working, points: Array) -> Array:
    """Return where means of `points_of` lie on the working levels."""
    grid = working.grid
    return (points - grid.origins) / grid.steps if working.space.plain else points
