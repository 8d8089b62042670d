"""Look over small copies of an image, to choose a channel, bright or dark, and a blur."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from mshi_desktop.algorithms.objects.lighting import evenly_lit
from mshi_desktop.algorithms.objects.outlines import radii, steep_outlines, typical
from mshi_desktop.algorithms.objects.relief import Relief, relief_of
from mshi_desktop.algorithms.objects.smoothing import halved, mended
from mshi_desktop.algorithms.parallel import held, spread
from mshi_desktop.arrays import Array, Mask
from mshi_desktop.hooks import Tick, no_tick

LEAST_SIGMA = 1.0
SIGMA_PER_RADIUS = 0.08
"""A blur in step with the objects hides their inner texture."""
LASTING = 0.7
"""The blur goes no further than the smallest copy that keeps this share of the best evidence.
Halving a crisp image halves its outlines, so it is hardly blurred, however large its objects."""
EVIDENCE_POWER = 1.5
"""Of an outline's slope: a few steep outlines say more than many faint ones."""
SMALLEST_SIDE = 32
LEAST_NOISE = 1e-4
"""As a share of the channel's range. It is well above the errors of float32."""
ROUNDING_NOISE = 12**-0.5
MOST_ROUNDING = 0.02
"""As a share of the range: the steps of a mask of 0 and 1 are no rounding errors."""


@dataclass(frozen=True, eq=False)
class Prospect:
    """One way to look for objects."""

    channel: int
    """Its place among those surveyed."""
    values: Array
    """float32, evenly lit, with a range of about 1."""
    valid: Mask
    least_noise: float
    bright: bool
    sigma: float
    evidence: float
    """How much steep outline was seen. It does not depend on the channel's units."""


@dataclass(frozen=True, eq=False)
class _Sighting:
    """The best shapes of one copy."""

    scale: int
    evidence: Array
    radii: Array


def best_prospect(
    channels: Sequence[Array], valid: Mask, polarities: Sequence[bool], tick: Tick = no_tick
) -> Prospect:
    """Return the way with the most evidence, or the first if there is none.

    `polarities` holds True to look for bright objects, and False for dark ones.
    """

    def prospects() -> Iterator[Prospect]:
        for index, channel in enumerate(channels):
            pulse = held(tick, index / len(channels))
            yield from _survey(index, channel, valid, polarities, pulse)

    return max(prospects(), key=lambda prospect: prospect.evidence)


def _survey(
    index: int, channel: Array, valid: Mask, polarities: Sequence[bool], tick: Tick
) -> Iterator[Prospect]:
    values, least_noise = _normalised(channel, valid)
    tick(0.0)
    values, valid = mended(values, valid, tick)
    values = evenly_lit(values, valid)
    copies = list(_copies(values, valid))
    _, largest, known = copies[0]
    deviation = max(float(largest[known].std()), least_noise)
    reliefs = {
        scale: relief_of(small, known, LEAST_SIGMA, least_noise / scale, tick)
        for scale, small, known in copies
    }

    def sight(bright: bool) -> list[_Sighting]:
        return [
            _sighting(relief if bright else relief.inverted(), scale, deviation)
            for scale, relief in reliefs.items()
        ]

    for bright, sightings in zip(polarities, spread(sight, polarities, tick), strict=True):
        evidence = float(sum(sighting.evidence.sum() for sighting in sightings))
        sigma = _sigma(sightings) if evidence else LEAST_SIGMA
        yield Prospect(index, values, valid, least_noise, bright, sigma, evidence)


def _normalised(channel: Array, valid: Mask) -> tuple[Array, float]:
    """Return the channel as float32 from 0 to 1, and the noise that its rounding amounts to."""
    known = channel if valid.all() else channel[valid]
    low, high = float(known.min()), float(known.max())
    half_range = high / 2 - low / 2 or 1.0  # The whole range of floats would overflow.
    exact = np.float32 if max(-low, high) < 2**23 and channel.dtype.kind in "iu" else np.float64
    values = np.multiply(channel, 0.5, dtype=exact, order="C")
    values[~valid] = low / 2
    values -= low / 2
    values /= half_range
    rounding = min(ROUNDING_NOISE / 2 / half_range, MOST_ROUNDING) * (channel.dtype.kind in "iu")
    return values.astype(np.float32, copy=False), max(rounding, LEAST_NOISE)


def _copies(values: Array, valid: Mask) -> Iterator[tuple[int, Array, Mask]]:
    """Yield each halving of an image with its scale, or the image if it is too small for any."""
    scale = 1
    while min(values.shape) >= 2 * SMALLEST_SIDE:
        smaller, known = halved(values, valid)
        if not known.any():
            break
        scale, values, valid = 2 * scale, smaller, known
        yield scale, values, valid
    if scale == 1:
        yield scale, values, valid


def _sighting(relief: Relief, scale: int, deviation: float) -> _Sighting:
    outlines = steep_outlines(relief)
    chosen = outlines.owners()[outlines.nodes] == outlines.nodes
    lengths = outlines.lengths[chosen]
    slopes = outlines.slopes[chosen] * abs(relief.step) / deviation
    sizes = scale * radii(outlines.areas[chosen], lengths)
    return _Sighting(scale, lengths * slopes**EVIDENCE_POWER, sizes)


def _sigma(sightings: list[_Sighting]) -> float:
    enough = LASTING * max(sighting.evidence.sum() for sighting in sightings)
    scale = max(sighting.scale for sighting in sightings if sighting.evidence.sum() >= enough)
    radius = typical(
        np.concatenate([sighting.radii for sighting in sightings]),
        np.concatenate([sighting.evidence for sighting in sightings]),
    )
    return max(LEAST_SIGMA, min(SIGMA_PER_RADIUS * radius, float(scale)))
