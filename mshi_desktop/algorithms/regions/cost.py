"""What it costs to merge two neighbours: the log-odds that people would keep them apart."""

from typing import NamedTuple

import numpy as np

from mshi_desktop.algorithms.jit import inline, inner, kernel
from mshi_desktop.arrays import Array

# Fitted by tests/benchmarks/fit_merging.py, and explained in docs/merging.md.
WEIGHTS = {
    "bias": 3.276,
    "vividness": 0.602,
    "size": 0.589,
    "size_squared": 0.031,
    "larger_size": 0.013,
    "smaller_enclosed": -0.856,
    "larger_enclosed": -1.38,
    "both_on_frame": -1.131,
    "step": 0.325,
    "gradient": 0.593,
    "slope": 0.755,
    "grain": 0.43,
    "palette": 1.416,
    "disjointness": 0.352,
    "texture": 0.298,
    "busyness": -1.581,
    "separation": -0.385,
}

# The columns of `Evidence.regions`. Each channel's sum follows from SUMS on.
AREA, PERIMETER, FRAME, SCATTER, SQUARES, ROUGHNESS, SUMS = range(7)
# The columns of `Evidence.borders`.
LENGTH, STEP, GRADIENT, SLOPE, GRAIN, CUES = range(6)
# How many bins each histogram has, in their order in `Evidence.histograms`.
ENERGIES, DIRECTIONS, COLOURS = 8, 9, 64
TEXTURES = ENERGIES + DIRECTIONS
BINS = TEXTURES + COLOURS


class Evidence(NamedTuple):
    """Sums over each region's pixels and along each border. Values are in the sketch's contrast."""

    regions: Array
    """For each pixel's base region, SCATTER sums the variance, SQUARES the squared mean, and
    ROUGHNESS the variance's logarithm, which a few objects in a calm ground hardly move."""
    histograms: Array
    borders: Array
    pixels: float
    """How many are valid."""
    vividness: float
    """The image's contrast against that of a usual photograph."""


@inner
def pool(evidence: Evidence, kept: int, gone: int, edge: int) -> None:
    """Add the sums of `gone` to those of `kept`, its neighbour across `edge`."""
    regions, histograms = evidence.regions, evidence.histograms
    for column in range(regions.shape[1]):
        regions[kept, column] += regions[gone, column]
    regions[kept, PERIMETER] -= 2 * evidence.borders[edge, LENGTH]
    for column in range(BINS):
        histograms[kept, column] += histograms[gone, column]


@inner
def pair_cost(evidence: Evidence, weights: Array, a: int, b: int, edge: int) -> float:
    """Return the cost of merging regions `a` and `b`. The default cut makes the merges below 0."""
    terms, floor = weigh_pair(evidence, a, b, edge)
    total = 0.0
    for index in range(len(terms)):
        total += weights[index] * terms[index]
    return max(total, floor)


@kernel
def weigh_pair(evidence: Evidence, a: int, b: int, edge: int) -> tuple[tuple[float, ...], float]:
    """Return what each of the `WEIGHTS` multiplies, and the least that the merge may cost.

    The constant inside each logarithm is the level below which that measure means nothing.
    """
    regions, histograms, borders, pixels, vividness = evidence
    small, large = (a, b) if regions[a, AREA] <= regions[b, AREA] else (b, a)
    small_area, large_area = regions[small, AREA], regions[large, AREA]
    small_rim, large_rim = regions[small, PERIMETER], regions[large, PERIMETER]
    area = small_area * large_area / (small_area + large_area)
    size = np.log(100 * area / pixels)
    length = np.float64(borders[edge, LENGTH])
    slope = np.log(borders[edge, SLOPE] / length + 0.005)
    gap, between, within = _compare_values(regions, small, large)
    palette, texture, busyness = _compare_histograms(
        histograms, small, large, small_area, large_area
    )
    terms = (
        1.0,
        np.log(vividness),
        size,
        size * size,
        np.log(large_area / pixels),
        length / small_rim,
        length / large_rim,
        np.sqrt(regions[small, FRAME] / small_rim * regions[large, FRAME] / large_rim),
        np.log(borders[edge, STEP] / length + 0.05),
        np.log(borders[edge, GRADIENT] / length + 0.05),
        slope,
        np.log(borders[edge, GRAIN] / length + 0.005),
        palette,
        -np.log(2.05 - palette),
        np.log(texture + 0.05),
        busyness,
        np.log(gap / (between + within + 0.01) + 0.1),
    )

    # People who outline photographs pass over small things, and seldom meet flat ones. So two
    # floors, which are not fitted, keep a nucleus on its calm ground and two flat shapes apart.
    roughness = np.exp(regions[large, ROUGHNESS] / large_area)
    standing_out = (
        1.2 * np.log(gap + 1e-9)
        - 0.8 * np.log(roughness + 0.003)
        + 0.5 * np.log(min(large_area / pixels, 0.2))
        + 0.6 * slope
        + length / small_rim
        - 1.7
    )
    both_flat = np.log(gap / (between + 0.03 * within + 3e-4) + 1e-9) + 0.6 * size - 3.7
    floor = max(standing_out, both_flat)
    return terms, min(floor, floor / 6)  # They hold at the default, and soon yield below it.


@inline
def _compare_values(regions: Array, a: int, b: int) -> tuple[float, float, float]:
    """Return the squared gap between two means, then the sum of the two variances in two parts.

    One part lies between the base regions, and the other, which holds the noise, within them.
    """
    unit_a, unit_b = 1 / regions[a, AREA], 1 / regions[b, AREA]
    between = regions[a, SQUARES] * unit_a + regions[b, SQUARES] * unit_b
    gap = 0.0
    for column in range(SUMS, regions.shape[1]):
        mean_a, mean_b = regions[a, column] * unit_a, regions[b, column] * unit_b
        gap += (mean_a - mean_b) * (mean_a - mean_b)
        between -= mean_a * mean_a + mean_b * mean_b
    return gap, max(between, 0.0), regions[a, SCATTER] * unit_a + regions[b, SCATTER] * unit_b


@inline
def _compare_histograms(
    histograms: Array, a: int, b: int, area_a: float, area_b: float
) -> tuple[float, float, float]:
    """Return the χ² distances of colours and of textures, and the greater mean energy."""
    unit_a, unit_b = np.float32(1 / area_a), np.float32(1 / area_b)
    share_a = np.float32(area_a / (area_a + area_b))
    energy_a = energy_b = texture = np.float32(0)
    for column in range(ENERGIES):
        energy_a += np.float32(column / ENERGIES) * histograms[a, column]
        energy_b += np.float32(column / ENERGIES) * histograms[b, column]
    for column in range(TEXTURES):
        p, q = histograms[a, column] * unit_a, histograms[b, column] * unit_b
        union = q + share_a * (p - q)  # A patch of a texture that the other has anyway is cheap.
        texture += (p - q) * (p - q) / (union + np.float32(0.01))
    palette = np.int32(0)  # In fixed point, since a sum of floats may not be vectorised.
    for column in range(TEXTURES, BINS):
        p, q = histograms[a, column] * unit_a, histograms[b, column] * unit_b
        part = (p - q) * (p - q) / (p + q + np.float32(1e-6))
        palette = np.int32(palette + np.int32(part * np.float32(1 << 24)))
    busyness = max(energy_a * unit_a, energy_b * unit_b)
    return palette / (1 << 24), np.float64(texture), np.float64(busyness)
