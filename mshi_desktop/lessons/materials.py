"""The images that lessons work on, and the plainest panels of them."""

import math
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Array, Mask, with_channels
from mshi_desktop.assets import samples
from mshi_desktop.core.image import Image
from mshi_desktop.core.sorting.method import LUMA
from mshi_desktop.drawing.plots.charts import round_numbers
from mshi_desktop.drawing.plots.panels import Axis, Chart, Guide, Plate, Series
from mshi_desktop.drawing.tones import Tones, shade
from mshi_desktop.files.reading import read_image

LONGEST_SIDE = 640  # So that every page answers within a second.
GREY_AXIS = Axis("grey (level)", (-3, 258), ticks=[(n, str(n)) for n in (0, 64, 128, 192, 255)])


@cache
def sample(name: str) -> Image:
    return _shapes() if name == "shapes" else read_image(samples()[name].path)


def _shapes() -> Image:
    """A ring round a disc, three blocks that touch, and a block on the border."""
    rows, columns = np.mgrid[:240, :320]
    pixels, reach = np.full(rows.shape, 60, np.uint8), np.hypot(rows - 95, columns - 85)
    pixels[reach < 62], pixels[reach < 26] = 150, 235
    pixels[35:110, 185:240], pixels[35:110, 240:295], pixels[110:160, 185:295] = 210, 120, 10
    pixels[195:, 60:170] = 180
    return Image.from_array(pixels, name="shapes")


@lru_cache(maxsize=4)
def reduced(image: Image, side: int = LONGEST_SIDE) -> Image:
    """Return every n-th pixel of the valid part, which keeps the values and their noise."""
    rows, columns = (np.flatnonzero(image.valid.any(axis=axis)) for axis in (1, 0))
    stride = math.ceil((max(np.ptp(rows), np.ptp(columns)) + 1) / side)
    if stride == 1 and max(image.shape) <= side:
        return image
    row, column = np.unravel_index(image.valid.argmax(), image.shape)  # One valid pixel stays.
    left = columns[0] + (column - columns[0]) % stride
    window = np.s_[row : rows[-1] + 1 : stride, left : columns[-1] + 1 : stride]
    pixels, valid = image.pixels[window].copy(), image.valid[window].copy()
    return Image.from_array(pixels, valid, image.kind, image.channel_names, name=image.name)


@lru_cache(maxsize=4)
def eight_bit(image: Image) -> Image:
    """Return the image as the screen shows it, unless it has 8 bits already."""
    if image.pixels.dtype == np.uint8 and image.kind != "channels":
        return image
    shown = shade(with_channels(image.pixels), image.valid, image, Tones.of(image))
    pixels = shown[..., 0] if image.kind == "grey" else shown[..., :3]
    return Image.from_array(pixels, image.valid, name=image.name)


@dataclass(frozen=True, eq=False)
class Grey:
    """An image of 256 greys."""

    pixels: Array
    valid: Mask

    @classmethod
    def whole(cls, pixels: Array) -> Grey:
        return cls(pixels.astype(np.uint8), np.ones(pixels.shape, bool))

    @cached_property
    def values(self) -> Array:
        return self.pixels[self.valid]

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.values, minlength=256)

    @property
    def bits(self) -> float:
        return algorithms.entropy_of_counts(self.counts)

    def showing(self, pixels: Array) -> Grey:
        """Return other values, rounded and clipped, on the same valid pixels."""
        return replace(self, pixels=np.rint(pixels).clip(0, 255).astype(np.uint8))

    def plate(self, title: str, caption: str | None = None) -> Plate:
        rgba = np.dstack([self.pixels] * 3 + [self.valid * np.uint8(255)])
        return Plate(title, rgba, f"{self.bits:.2f} bits" if caption is None else caption)

    def histogram(self, title: str = "Histogram", width: int = 1, *guides: Guide) -> Chart:
        shares = self.counts.reshape(-1, width).sum(axis=1) * 100 / len(self.values)
        edges = np.arange(0, 257, width) - 0.5
        bars = Series("bars", edges, shares), Series("steps", edges, shares)
        return Chart(title, GREY_AXIS, Axis("pixels (%)"), bars, guides)


@lru_cache(maxsize=4)
def grey_of(image: Image) -> Grey:
    pixels = eight_bit(image).pixels
    return Grey(pixels, image.valid).showing(pixels if pixels.ndim == 2 else pixels @ LUMA)


def dot(x: float, y: float, colour: str = "text", name: str = "") -> Series:
    return Series("dots", np.array([x]), np.array([y]), colour, name, 1.7)


def whole_ticks(name: str, last: int, first: int = 0) -> Axis:
    """Return an axis of a count, with no tick between whole numbers."""
    ticks = [(float(n), str(n)) for n in round_numbers(last, 6)]
    return Axis(name, (first - 0.6, last + 0.6), ticks=ticks)
