"""Cut clumps where they narrow or darken, if that leaves better shapes."""

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.objects.components import highest_first, looked_up
from mshi_desktop.algorithms.objects.distances import depths
from mshi_desktop.algorithms.objects.relief import Relief
from mshi_desktop.algorithms.objects.smoothing import blurred
from mshi_desktop.algorithms.zones import root_of
from mshi_desktop.arrays import Array, Labels
from mshi_desktop.hooks import Tick, no_tick

LEAST_DIP = 0.1
"""The share by which a clump must narrow and darken, together, for a cut to stay."""
DOUBLING_FIT = 0.04
"""Darkening counts twice if the cut improves the fit of ellipses by this share of the area, and
half if it spoils the fit as much. So a pattern on a round object does not split it."""
MOST_DOUBLINGS = 1.5
JAGGEDNESS = 0.5
"""Pixels by which a shape narrows through its jagged outline alone."""
RIPPLE = 3.0
"""Levels by which it darkens through noise alone."""
LEAST_DEPTH = 2.5
"""A piece no deeper than this many widths of the blur is part of its neighbour."""
TOP_HEIGHT, HEIGHTS_PER_PIXEL = 65_000, 64
"""Depths are rounded to 16 bits, which sort in linear time."""

AREA, Y, X, YY, XX, XY, DEPTH, LEVEL, GROUND = range(9)
"""What is known of a piece: the sums of its moments, and then the greatest of three values."""


def split(clumps: Labels, grounds: Array, relief: Relief, tick: Tick = no_tick) -> Labels:
    """Cut at every neck, and heal the cuts that are not called for. Labels may skip numbers."""
    depth = depths(clumps)
    tick(0.2)
    scale = min(HEIGHTS_PER_PIXEL, TOP_HEIGHT / max(1, float(depth.max())))
    heights = _heights(blurred(depth, relief.sigma).ravel(), clumps.ravel(), scale)
    tick(0.4)
    basins = _basins(heights, depth.shape[1], highest_first(heights)).reshape(depth.shape)
    tick(0.7)
    pieces, sides, passes = _describe(basins, depth, relief.levels, clumps, grounds)
    tick(0.9)
    cuts, cut_of_side = np.unique(sides, return_inverse=True)
    saddles = np.zeros((len(cuts), 2))
    np.maximum.at(saddles, cut_of_side, passes)
    widest_first = np.argsort(-saddles[:, 0], kind="stable")
    ends = np.column_stack(np.divmod(cuts[widest_first], len(pieces)))
    healed = _heal(pieces, ends, saddles[widest_first], LEAST_DEPTH * relief.sigma)
    return looked_up(healed, basins)


@kernel
def _heights(depth: Array, clumps: Array, scale: float) -> Array:
    heights = np.empty(len(depth), np.uint16)
    for pixel in range(len(depth)):
        heights[pixel] = np.int32(depth[pixel] * scale + 1) if clumps[pixel] else 0
    return heights


@kernel
def _basins(heights: Array, width: int, order: Array) -> Array:
    """Give each pixel to the peak that its highest neighbour belongs to."""
    basins, count = np.zeros(len(heights), np.int32), 0
    for pixel in order:
        own = highest = 0
        for step in (-1, -width, 1, width):
            if basins[pixel + step] and heights[pixel + step] > highest:
                own, highest = basins[pixel + step], heights[pixel + step]
        if own == 0:
            own = count = count + 1
        basins[pixel] = own
    return basins


@kernel
def _describe(
    basins: Labels, depth: Array, levels: Array, clumps: Labels, grounds: Array
) -> tuple[Array, Array, Array]:
    """Describe each basin, and list each side between two, with the depth and level there."""
    pieces = np.zeros((basins.max() + 1, GROUND + 1))
    sides, passes = [], []
    for y in range(basins.shape[0]):
        for x in range(basins.shape[1]):
            own = basins[y, x]
            if own == 0:
                continue
            pieces[own, AREA] += 1
            pieces[own, Y] += y
            pieces[own, X] += x
            pieces[own, YY] += y * y
            pieces[own, XX] += x * x
            pieces[own, XY] += x * y
            pieces[own, DEPTH] = max(pieces[own, DEPTH], depth[y, x])
            pieces[own, LEVEL] = max(pieces[own, LEVEL], levels[y, x])
            pieces[own, GROUND] = grounds[clumps[y, x]]
            for beside in ((y, x + 1), (y + 1, x)):
                other = basins[beside]
                if other and other != own:
                    sides.append(min(own, other) * len(pieces) + max(own, other))
                    passes.append(np.float64(max(depth[y, x], depth[beside])))
                    passes.append(np.float64(min(levels[y, x], levels[beside])))
    return pieces, np.array(sides), np.array(passes).reshape(-1, 2)


@kernel
def _heal(pieces: Array, ends: Array, saddles: Array, least_depth: float) -> Array:
    """Join pieces across the cuts that are not called for; return the piece that each ends in."""
    roots = np.arange(len(pieces), dtype=np.int32)
    whole = np.empty(pieces.shape[1])
    for _ in range(2):  # A cut that stayed may no longer be called for once its sides have grown.
        for cut in range(len(ends)):
            first, second = root_of(roots, ends[cut, 0]), root_of(roots, ends[cut, 1])
            if first == second:
                continue
            one, other = pieces[first], pieces[second]
            for fact in range(len(whole)):
                whole[fact] = (
                    one[fact] + other[fact] if fact < DEPTH else max(one[fact], other[fact])
                )
            thin = min(one[DEPTH], other[DEPTH]) <= least_depth
            if thin or _dip(one, other, whole, saddles[cut]) < LEAST_DIP:
                roots[second] = first
                for fact in range(len(whole)):
                    one[fact] = whole[fact]
    for piece in range(len(pieces)):
        roots[piece] = root_of(roots, piece)
    return roots


@kernel
def _dip(one: Array, other: Array, whole: Array, saddle: Array) -> float:
    """Return the share by which a shape narrows, plus that by which it darkens, at a saddle."""
    neck = 1 - (saddle[0] + JAGGEDNESS) / min(one[DEPTH], other[DEPTH])
    top = min(one[LEVEL], other[LEVEL])
    valley = max(top - saddle[1] - RIPPLE, 0) / max(top - whole[GROUND], 1)
    gain = (_misfit(whole) - _misfit(one) - _misfit(other)) / whole[AREA]
    return neck + valley * 2 ** min(gain / DOUBLING_FIT, MOST_DOUBLINGS)


@kernel
def _misfit(piece: Array) -> float:
    """Return how much larger than a piece the ellipse of its moments is: 0 only for an ellipse."""
    area = piece[AREA]
    y, x = piece[Y] / area, piece[X] / area
    yy, xx = piece[YY] / area - y * y + 1 / 12, piece[XX] / area - x * x + 1 / 12
    xy = piece[XY] / area - x * y
    return 4 * np.pi * np.sqrt(max(yy * xx - xy * xy, 0)) - area
