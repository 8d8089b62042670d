"""Tell objects from the shapes that texture and debris make."""

import numpy as np

from mshi_desktop.algorithms.objects.outlines import roundness, typical
from mshi_desktop.algorithms.objects.relief import Relief
from mshi_desktop.algorithms.objects.surroundings import Standing
from mshi_desktop.arrays import Array, Mask

LEAST_CLARITY = 5.0
"""Clarity is contrast over clutter. A typical piece needs this much, and a lesser one more."""
PLAIN_CLARITY = 60.0
"""A piece this clear is an object, however unlike the others."""
LEAST_WEIGHT = 40.0
"""Clarity times width, in blurs. Noise stays under it, even where it is stronger than elsewhere."""
LEAST_EDGE = 1.5
"""An outline is this many times as steep as its surroundings. That of a haze is not."""
SOFT = 0.07
"""An edge wider than this share of the image may be uneven light, and needs twice that."""
LEAST_CLUTTER = 0.5
"""Rounding to levels hides any less."""
SIZE_POWER = 0.25
"""Being small counts against a piece far less than being faint or ragged."""
SPECK_SHARE = 0.3
SPECK_AREAS = 6, 20
"""A speck is under that share of the typical area, but the limit stays between these pixels."""


def judge(pieces: Standing, relief: Relief) -> tuple[Mask, float]:
    """Return which pieces are convincing, and the least area of one that is not a speck."""
    # Strong pieces say what is typical, since faint debris may well outnumber them.
    weights = (pieces.areas >= SPECK_AREAS[0]) * np.sqrt(pieces.areas) * pieces.contrasts**1.5
    clarity = pieces.contrasts / np.maximum(pieces.clutter, LEAST_CLUTTER)
    if not weights.any():
        return np.zeros(len(weights), bool), SPECK_AREAS[0]

    def relative(values: Array) -> Array:
        return values / typical(values, weights)

    likeness = (
        relative(pieces.contrasts)
        * relative(roundness(pieces.areas, pieces.lengths))
        * np.minimum(1, relative(pieces.areas)) ** SIZE_POWER
    )
    stands_out = (clarity * likeness > LEAST_CLARITY) | (clarity > PLAIN_CLARITY)
    above_noise = clarity * np.sqrt(pieces.areas) / relief.sigma > LEAST_WEIGHT
    # Contrast over slope is the width of an edge.
    soft = pieces.contrasts * relief.sigma > SOFT * max(relief.levels.shape) * pieces.slopes
    has_edge = pieces.slopes >= np.where(soft, 2, 1) * LEAST_EDGE * pieces.clutter
    least_area = np.clip(SPECK_SHARE * typical(pieces.areas, weights), *SPECK_AREAS)
    return stands_out & above_noise & has_edge, float(least_area)
