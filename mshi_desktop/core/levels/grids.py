"""The integer grids that methods work on, and the way back to the file's own values."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Array, Levels


@dataclass(frozen=True, eq=False)
class Grid(ABC):
    """Level k of a channel stands for `origins + k × steps`, in the unit of its space."""

    size: int
    """How many levels there are: the n of the ring Zₙ."""
    step: float
    """The distance that one level counts for, in the unit of radii."""
    origins: Array
    steps: Array

    @abstractmethod
    def levels(self, pixels: Array) -> Levels:
        """Return the levels of finite (rows, columns, channels) pixels."""

    @abstractmethod
    def pixels(self, levels: Levels) -> Array:
        """Return the file's values for `levels`, unrounded."""


@dataclass(frozen=True, eq=False)
class LinearGrid(Grid):
    """Evenly spaced levels of the stored values."""

    def levels(self, pixels: Array) -> Levels:
        if pixels.dtype == np.uint8 and (self.steps == 1).all() and not self.origins.any():
            return pixels.astype(np.uint16, order="C")
        return _rounded((pixels - self.origins) / self.steps, self.size - 1)

    def pixels(self, levels: Levels) -> Array:
        return levels * self.steps + self.origins


@dataclass(frozen=True, eq=False)
class LabGrid(Grid):
    """Evenly spaced levels of CIE Lab, for sRGB values from `black` to `white`."""

    black: float
    white: float

    def levels(self, pixels: Array) -> Levels:
        if pixels.dtype in (np.uint8, np.uint16):
            codes, white = pixels.astype(np.uint16, order="C"), int(self.white)
        else:
            white = 65535
            codes = _rounded((pixels - self.black) * (white / (self.white - self.black)), white)
        return algorithms.srgb_to_lab(codes, white, self.origins, self.steps)

    def pixels(self, levels: Levels) -> Array:
        colours = algorithms.lab_to_srgb(np.ascontiguousarray(levels), self.origins, self.steps)
        return colours * (self.white - self.black) + self.black


def _rounded(places: Array, top: int) -> Levels:
    return (np.clip(places, 0, top) + 0.5).astype(np.uint16, order="C")
