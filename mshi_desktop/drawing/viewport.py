"""The part of an image that is in view, and the rasters that are made for it."""

import math
from dataclasses import dataclass

import numpy as np

from mshi_desktop.arrays import Array
from mshi_desktop.core.levels.working import Window


@dataclass(frozen=True, eq=False)
class Raster:
    """A picture, and where it lies on the image."""

    rgba: Array
    """uint8 (rows, columns, 4), premultiplied."""
    left: float
    top: float
    pitch: float
    """How many of the image's pixels each of its own covers."""


@dataclass(frozen=True)
class Viewport:
    """A rectangle in the image's pixels, which may reach beyond it, and how large it is drawn."""

    left: float
    top: float
    right: float
    bottom: float
    scale: float = 1.0
    """Dots for each of the image's pixels."""
    point: float = 1.0
    """Dots for a thin line's width: 2 on a dense screen."""

    @classmethod
    def whole(cls, shape: tuple[int, int], scale: float = 1.0, point: float = 1.0) -> Viewport:
        return cls(0, 0, shape[1], shape[0], scale, point)

    def window(self, shape: tuple[int, int], unit: int = 1) -> Window:
        """Return the pixels to read: about one for each dot, on a stride that `unit` divides."""
        stride = unit * max(1, round(1 / (self.scale * unit)))

        def span(start: float, end: float, length: int) -> slice:
            first = min(max(0, math.floor(start)), length - 1) // stride * stride
            return slice(first, min(length, max(first + 1, math.ceil(end))), stride)

        return span(self.top, self.bottom, shape[0]), span(self.left, self.right, shape[1])

    def dots(self, shape: tuple[int, int]) -> tuple[Array, Array, float, float]:
        """Return the row and the column under each dot on the image, and their left and top."""

        def span(start: float, end: float, length: int) -> tuple[Array, float]:
            places = start + (np.arange(math.ceil((end - start) * self.scale)) + 0.5) / self.scale
            places = places[(places >= 0) & (places < length)]
            return places.astype(np.intp), places[0] - 0.5 / self.scale if len(places) else 0.0

        rows, top = span(self.top, self.bottom, shape[0])
        columns, left = span(self.left, self.right, shape[1])
        return rows, columns, left, top
