"""The space in which an image's values are compared: as stored, or CIE Lab."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from mshi_desktop.arrays import Array, with_channels
from mshi_desktop.core.image import Image
from mshi_desktop.core.levels import sampling
from mshi_desktop.core.levels.grids import Grid, LabGrid, LinearGrid
from mshi_desktop.errors import MshiError

TOP_LEVEL = 65535

# The natural radius covers the noise, but stays within these shares of the contrast.
NOISE_DEVIATIONS = 2.5
CONTRAST_SHARES = (0.04, 0.45)

# Lightness counts a little less than colour, since shading changes it within one object.
LAB_WEIGHTS = np.array([0.75, 1.0, 1.0])
LAB_ORIGINS = np.array([0.0, -87.0, -108.0])  # The corner of a box around every sRGB colour,
LAB_SPAN = 203.0  # and its longest side.
LAB_STEP = 0.5  # About the spacing of 8-bit colours.
HOT = 16  # A colour this many times as bright as nearly all others is a hot pixel.


class Space(ABC):
    """The chosen channels of one image, and how far apart their values are."""

    unit: str
    """The unit of radii, or nothing where it is the file's own."""
    channel_names: tuple[str, ...]
    plain = False
    """Whether its distances are those of the stored values."""

    def __init__(self, image: Image, channels: list[int]) -> None:
        self.image = image
        self.channels = channels
        """Indices of the image's channels that are used."""
        pixels = with_channels(image.pixels)
        self.pixels = pixels if len(channels) == pixels.shape[2] else pixels[..., channels]
        self.sample, self._neighbours = sampling.sample_with_neighbours(self.pixels, image.valid)

    @cached_property
    def natural_radius(self) -> float:
        """A distance that noise stays within and edges exceed. It grows with √channels."""
        sample, neighbours = self._coordinates(self.sample), self._coordinates(self._neighbours)
        contrast = np.ptp(sampling.bulk(sample), axis=0)
        least, most = np.outer(CONTRAST_SHARES, contrast)
        radii = np.clip(NOISE_DEVIATIONS * sampling.noise(sample, neighbours), least, most)
        radius = float(np.linalg.norm(radii)) or self._radius_when_flat()
        return float(f"{radius:.3g}")  # What is shown is then exactly what was used.

    @abstractmethod
    def grid(self, step: float) -> Grid:
        """Return a grid of about this step, and no finer than the data's own."""

    @abstractmethod
    def _coordinates(self, sample: Array) -> Array:
        """Return floats whose Euclidean distances are in the unit of radii."""

    @abstractmethod
    def _radius_when_flat(self) -> float:
        """Return a radius for an image whose sample has one value."""

    @cached_property
    def extremes(self) -> Array:
        """(2, channels): the least and the greatest stored values."""
        return sampling.extremes(self.pixels, self.image.valid)

    @cached_property
    def _own_step(self) -> float:
        return sampling.own_step(self.pixels, self.image.valid, self.sample)

    @property
    def _has_eight_bits(self) -> bool:
        """Whether the values are 8-bit ones, whatever type holds them."""
        if self.pixels.dtype == np.uint8:
            return True
        return bool(np.ptp(self.extremes, axis=0).max() < 255.5 * self._own_step)


class StoredSpace(Space):
    """The file's own values, each channel scaled to the contrast of the first if `balanced`."""

    unit = ""

    def __init__(self, image: Image, channels: list[int], balanced: bool) -> None:
        super().__init__(image, channels)
        self.channel_names = tuple(image.channel_names[channel] for channel in channels)
        self._weights = np.ones(len(channels))
        if balanced:
            contrast = np.ptp(sampling.bulk(self.sample), axis=0)
            varied = contrast > 0
            self._weights[varied] = contrast[varied.argmax()] / contrast[varied]
        self.plain = bool((self._weights == 1).all())

    def grid(self, step: float) -> Grid:
        if self.plain and self.pixels.dtype == np.uint8:
            return LinearGrid(256, 1.0, np.zeros_like(self._weights), self._weights)
        low, high = self.extremes
        own = self._own_step if self.plain else 0.0
        if self.plain and self._has_eight_bits:
            return LinearGrid(256, own, low, own * self._weights)

        bulk = sampling.bulk(self.sample)
        step = max(step, float((np.ptp(bulk, axis=0) * self._weights).max()) / TOP_LEVEL)
        step = own * max(1, round(step / own)) if own else step or 1.0
        steps = step / self._weights
        # Values too far out for any grid of this step are clipped, so that the rest keep detail.
        reach = TOP_LEVEL * steps
        centred = np.floor((bulk.mean(axis=0) - reach / 2) / steps) * steps
        origins = np.maximum(low, np.minimum(centred, high - reach))
        top = min(TOP_LEVEL, float(((high - origins) / steps).max()))
        return LinearGrid(int(top + 0.5) + 1, step, origins, steps)

    def _coordinates(self, sample: Array) -> Array:
        return sample * self._weights

    def _radius_when_flat(self) -> float:
        return CONTRAST_SHARES[0] * float(np.ptp(self.extremes, axis=0).max()) or 1.0


class LabSpace(Space):
    """CIE Lab of a colour photograph."""

    unit = "Lab"
    channel_names = ("L", "a", "b")

    def grid(self, step: float) -> Grid:
        return self._grid(LAB_STEP if self._has_eight_bits else min(step, LAB_STEP))

    def _grid(self, step: float) -> LabGrid:
        step = max(step, LAB_SPAN / TOP_LEVEL)
        size = min(TOP_LEVEL, round(LAB_SPAN / step)) + 1
        return LabGrid(size, step, LAB_ORIGINS, step / LAB_WEIGHTS, *self._black_and_white)

    @cached_property
    def _black_and_white(self) -> tuple[float, float]:
        """Judge the depth from the values: 12-bit data in a 16-bit file is not a dark picture."""
        if self.pixels.dtype == np.uint8:
            return 0.0, 255.0
        black, top = min(0.0, float(self.extremes.min())), float(self.extremes.max())
        usual = float(sampling.bulk(self.sample).max())
        if self.pixels.dtype != np.uint16 and 0 < usual < top / HOT:
            top = usual * HOT  # Sixteen bits must be left for the rest, so what is hotter clips.
        depths = (1.0, 255.0, 1023.0, 4095.0, 16383.0, 65535.0)
        white = next((white for white in depths if white / 4 < top <= white), top)
        return black, white if white > black else black + 1

    def _coordinates(self, sample: Array) -> Array:
        finest = self._grid(0.0)
        return finest.levels(sample[np.newaxis])[0] * finest.step

    def _radius_when_flat(self) -> float:
        return LAB_STEP


def space_for(image: Image, numbers: tuple[int, ...] | None, lab: bool, balanced: bool) -> Space:
    """Return the space of the channels with these numbers (from 1), or of all."""
    count = len(image.channel_names)
    if numbers and max(numbers) > count:
        raise MshiError(f"channels asks for channel {max(numbers)}, but {image.name} has {count}.")
    channels = [number - 1 for number in numbers] if numbers else list(range(count))
    if lab and image.kind == "colour" and len(channels) == 3 and not balanced:
        return LabSpace(image, channels)
    return StoredSpace(image, channels, balanced)
