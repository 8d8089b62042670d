"""Generated images whose right answer is known."""

from dataclasses import dataclass, replace

import numpy as np
lazy from scipy.ndimage import gaussian_filter

from mshi_desktop.arrays import Array, Labels, Mask
from mshi_desktop.core.image import Image, PixelSize
from mshi_desktop.errors import MshiError

CHANNEL_NAMES = ("nuclei", "marker")
PIXEL_SIZE = PixelSize(0.5, 0.5, "um")

RADII = 10.0, 14.0
"""Pixels. Like each pair below, the range that a nucleus draws its own from."""
ELONGATIONS = 1.0, 1.45
STAINS = 650.0, 1250.0
"""Photons a pixel in the first channel."""
POSITIVE_MARKERS, NEGATIVE_MARKERS = (500.0, 1000.0), (20.0, 70.0)
"""Photons a pixel in the second."""
TOUCHING_SHARE = 0.25
"""Of the nuclei, those that are placed against another."""
OVERLAP = 0.08
"""The share by which touching nuclei are nearer than their outlines allow."""
GAP = 5.0
"""Pixels between nuclei that do not touch, and between a nucleus and the image's edge."""
TRIES = 500

HAZE = 160.0, 90.0
"""Photons a pixel in each channel's background."""
OPTICAL_BLUR = 1.2
GAIN, OFFSET, READ_NOISE = 6.0, 400.0, 12.0
"""The camera's counts for a photon, in darkness, and as a standard deviation."""


@dataclass(frozen=True, eq=False)
class Nuclei:
    """A field of nuclei, and the truth about it."""

    image: Image
    """Two 16-bit channels: a stain of all nuclei, and a marker of some."""
    labels: Labels
    """Nuclei from 1, and 0 for the background."""
    positive: Mask
    """Whether each nucleus carries the marker. Label 1 is entry 0."""

    @property
    def count(self) -> int:
        return len(self.positive)


@dataclass(frozen=True)
class _Ellipse:
    centre: complex
    """As x + yj, which makes turning a multiplication."""
    radius: float
    elongation: float
    direction: complex

    def extent(self, offsets: Array | complex) -> Array:
        """Return how far out offsets from the centre lie: 1 is on the outline."""
        turned = offsets / self.direction / self.radius
        return np.sqrt(turned.real**2 / self.elongation + turned.imag**2 * self.elongation)

    def reach(self, direction: complex) -> float:
        """Return the distance from the centre to the tangent that faces `direction`."""
        return self.radius**2 * float(self.extent(1j * direction))


def nuclei(
    seed: int = 0,
    count: int = 80,
    positive_share: float = 0.3,
    shape: tuple[int, int] = (512, 512),
) -> Nuclei:
    """Make a fluorescence image of nuclei, some of them touching, under uneven light.

    With the defaults it is the sample called "nuclei". A `count` of 0 gives a blank field.

    >>> field = nuclei(seed=1, count=10, shape=(200, 200))
    >>> field.image.pixels.shape, int(field.labels.max()), int(field.positive.sum())
    ((200, 200, 2), 10, 3)
    """
    random = np.random.default_rng(seed)
    labels, thickness = _drawn(_scattered(count, shape, random), shape)
    positive = random.permutation(count) < round(positive_share * count)
    stains = random.uniform(*STAINS, count)
    markers = np.where(
        positive, random.uniform(*POSITIVE_MARKERS, count), random.uniform(*NEGATIVE_MARKERS, count)
    )
    lighting = _lighting(shape, random)
    channels = [
        _photographed(np.append(0, photons)[labels] * thickness, haze, lighting, random)
        for photons, haze in zip((stains, markers), HAZE, strict=True)
    ]
    image = Image.from_array(
        np.dstack(channels), None, "channels", CHANNEL_NAMES, name="nuclei", pixel_size=PIXEL_SIZE
    )
    return Nuclei(image, labels, positive)


def _scattered(count: int, shape: tuple[int, int], random: np.random.Generator) -> list[_Ellipse]:
    placed: list[_Ellipse] = []
    for index in range(count):
        touches = index > 0 and index >= (1 - TOUCHING_SHARE) * count
        for _ in range(TRIES):
            direction, bearing = np.exp(2j * np.pi * random.random(2))
            anywhere = complex(*random.random(2) * shape[::-1])
            new = _Ellipse(
                anywhere, random.uniform(*RADII), random.uniform(*ELONGATIONS), direction
            )
            partner = placed[random.integers(index)] if touches else None
            if partner:
                apart = (1 - OVERLAP) * sum(1 / float(e.extent(bearing)) for e in (new, partner))
                new = replace(new, centre=partner.centre + apart * bearing)
            if _inside(new, shape) and all(_clear(new, e) for e in placed if e is not partner):
                placed.append(new)
                break
        else:
            raise MshiError(f"{count} nuclei do not fit in {shape[0]} by {shape[1]} pixels.")
    return placed


def _inside(nucleus: _Ellipse, shape: tuple[int, int]) -> bool:
    x, y = nucleus.centre.real, nucleus.centre.imag
    across, down = min(x, shape[1] - 1 - x), min(y, shape[0] - 1 - y)
    return across > nucleus.reach(1) + GAP and down > nucleus.reach(1j) + GAP


def _clear(one: _Ellipse, other: _Ellipse) -> bool:
    way = other.centre - one.centre
    bearing = way / abs(way)
    return abs(way) > one.reach(bearing) + other.reach(bearing) + GAP


def _drawn(ellipses: list[_Ellipse], shape: tuple[int, int]) -> tuple[Labels, Array]:
    """Return the labels, and how thick the nucleus is at each pixel, from 0 to 1."""
    labels, extents = np.zeros(shape, np.int32), np.ones(shape)
    places = np.arange(shape[1]) + 1j * np.arange(shape[0])[:, np.newaxis]
    for label, ellipse in enumerate(ellipses, 1):
        x, y, half = round(ellipse.centre.real), round(ellipse.centre.imag), round(2 * RADII[1])
        box = np.s_[max(y - half, 0) : y + half, max(x - half, 0) : x + half]
        extent = ellipse.extent(places[box] - ellipse.centre)
        labels[box][extent < extents[box]] = label
        extents[box] = np.minimum(extents[box], extent)
    return labels, (labels > 0) * (0.6 + 0.4 * np.sqrt(1 - extents**2))


def _lighting(shape: tuple[int, int], random: np.random.Generator) -> Array:
    """Return the lamp's strength: 1 somewhere near the middle, and about half in the corners."""
    y, x = np.indices(shape) / np.reshape(shape, (2, 1, 1)) - random.uniform(0.35, 0.65, (2, 1, 1))
    return np.exp(-1.2 * (x * x + y * y))


def _photographed(dye: Array, haze: float, lighting: Array, random: np.random.Generator) -> Array:
    """Return the counts of a camera that looks at `dye` through a microscope."""

    def mottle(size: float, strength: float) -> Array:
        field = gaussian_filter(random.standard_normal(dye.shape), size, mode="wrap")
        return np.exp(strength * field / field.std())

    chromatin = dye * mottle(1.5, 0.14)
    glow = gaussian_filter(dye, 10) / 8  # Light from above and below the plane in focus.
    light = gaussian_filter(chromatin, OPTICAL_BLUR) + glow + haze * mottle(40, 0.15)
    counts = GAIN * random.poisson(light * lighting) + random.normal(OFFSET, READ_NOISE, dye.shape)
    return counts.round().astype(np.uint16)
