"""The rectangle and the channels of a plane that are read."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mshi_desktop.core.image import Georeference
from mshi_desktop.files.reading.refusals import Refusal
from mshi_desktop.hooks import Tick, no_tick

SCALE, TIE_POINTS, MATRIX = 33550, 33922, 34264
"""The GeoTIFF tags that place pixels on the map."""
DOUBLE = 12

OVERVIEW_SIDE = 1024
OVERVIEW_SAMPLES = 16_000_000

Window = tuple[slice, slice]


@dataclass(frozen=True)
class Part:
    crop: tuple[int, ...] | None = None
    """Left, top, right and bottom, in the upright plane."""
    channels: tuple[int, ...] | None = None
    """Numbered from 1."""
    overview: bool = False
    """Whether to take only so many rows and columns as fill a dialog."""
    tick: Tick = no_tick

    @property
    def is_whole(self) -> bool:
        return not (self.crop or self.channels or self.overview)

    def window(self, shape: tuple[int, int], channels: int) -> Window:
        """Return the rows and the columns to take from a plane."""
        rows, columns = shape
        left, top, right, bottom = self.crop or (0, 0, columns, rows)
        if right > columns or bottom > rows:
            raise Refusal(
                f"has only {columns:,} × {rows:,} pixels",
                f"choose a rectangle inside them, not one that ends at {right}, {bottom}",
            )
        crowding = math.sqrt(rows * columns * channels / OVERVIEW_SAMPLES)
        step = math.ceil(max(max(shape) / OVERVIEW_SIDE, crowding)) if self.overview else 1
        return slice(top, bottom, step), slice(left, right, step)

    def chosen(self, count: int) -> list[int] | None:
        """Return the channels to take, from 0; None if they are all, as they stand."""
        if not self.channels or self.channels == tuple(range(1, count + 1)):
            return None
        if max(self.channels) > count:
            choice = "channel 1, its only one" if count == 1 else f"from 1 to {count}"
            raise Refusal(f"has no channel {max(self.channels)}", f"choose {choice}")
        return [number - 1 for number in self.channels]


def shifted(place: Georeference | None, window: Window) -> Georeference | None:
    """Return where a rectangle of a map lies. An overview is only looked at, and lies nowhere."""
    top, left = window[0].start, window[1].start
    if place is None or window[0].step > 1:
        return None
    values = {code: value for code, _, _, value in place.tags}
    moved: dict[int, Any] = {}
    if MATRIX in values:
        moved[MATRIX] = matrix = np.reshape(values[MATRIX], (4, 4)).astype(float)
        matrix[:, 3] += matrix[:, 0] * left + matrix[:, 1] * top
    if TIE_POINTS in values:
        moved[TIE_POINTS] = points = np.reshape(values[TIE_POINTS], (-1, 6)).astype(float)
        if SCALE in values:  # Many programs take such a tie point for the corner, unread.
            points[:, 3:5] += np.multiply(values[SCALE][:2], (left, -top))
        else:
            points[:, :2] -= left, top
    tags = tuple(
        (code, DOUBLE, moved[code].size, tuple(moved[code].ravel().tolist()))
        if code in moved
        else (code, kind, count, value)
        for code, kind, count, value in place.tags
    )
    if place.transform is None:
        return replace(place, tags=tags)
    a, b, c, d, e, f = place.transform
    transform = a, b, c + a * left + b * top, d, e, f + d * left + e * top
    return replace(place, transform=transform, tags=tags)
