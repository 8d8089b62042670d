"""Turn outlines into clumps: solid shapes, each of one object or of several that touch."""

import numpy as np

from mshi_desktop.algorithms.jit import inline, kernel
from mshi_desktop.algorithms.objects.relief import Relief
from mshi_desktop.algorithms.objects.surroundings import Standing
from mshi_desktop.algorithms.zones import flat_zones
from mshi_desktop.arrays import Array, Labels, Mask
from mshi_desktop.hooks import Tick, no_tick

REACH = 0.3
"""A shape spreads by at most this share of its radius, or by one pixel."""
LEAST_HOLES = 0.04
"""Holes that together make less than this share of their shape are blemishes, however deep."""
SEE_THROUGH = 0.75
"""A true hole, as in a ring, is as low as the background in this share of its pixels."""


def solidify(
    labels: Labels, shapes: Standing, relief: Relief, values: Array, tick: Tick = no_tick
) -> None:
    """Move the outlines of `labels` to the feet of their edges, and fill their blemishes."""
    flat, width = labels.ravel(), labels.shape[1]
    levels, utmost, feet = relief.levels.ravel(), relief.utmost(values).ravel(), shapes.feet
    tick(0.2)
    _spread(flat, width, levels, utmost, feet, np.maximum(1, REACH * np.sqrt(shapes.areas / np.pi)))
    tick(0.5)
    _peel(flat, utmost, feet)
    gaps = connected(labels == 0)
    tick(0.8)
    _fill(flat, width, levels, utmost, feet, gaps.ravel(), LEAST_HOLES * shapes.areas)


def connected(mask: Mask) -> Labels:
    """Number the 4-connected parts of `mask` from 1, in reading order."""
    return flat_zones(np.zeros((*mask.shape, 1), np.uint16), mask)


@kernel
def _spread(
    labels: Array, width: int, levels: Array, utmost: Array, feet: Array, reaches: Array
) -> None:
    """Grow the labels downhill, a ring at a time, and leave a gap between any two."""
    queue, start, end, distance = np.empty(len(labels), np.int32), 0, 0, 0
    for pixel in range(len(labels)):
        if labels[pixel] and _beside(labels, width, pixel, labels[pixel]) < 4:
            queue[end] = pixel
            end += 1
    while start < end:
        ring, start, distance = queue[start:end], end, distance + 1
        for pixel in ring:
            own = labels[pixel]
            if distance > reaches[own]:
                continue
            for step in (-1, -width, 1, width):
                other = pixel + step
                if (
                    labels[other] == 0
                    and 0 < levels[other] <= levels[pixel]
                    and min(levels[other], utmost[other]) > feet[own]
                    and _beside(labels, width, other, own) + _beside(labels, width, other, 0) == 4
                ):
                    labels[other], queue[end] = own, other
                    end += 1


@inline
def _beside(labels: Array, width: int, pixel: int, label: int) -> int:
    """Count the neighbours of `pixel` that have `label`."""
    across = (labels[pixel - 1] == label) + (labels[pixel + 1] == label)
    return across + (labels[pixel - width] == label) + (labels[pixel + width] == label)


@kernel
def _peel(labels: Array, utmost: Array, feet: Array) -> None:
    """Take away the pixels that only the blur has raised."""
    for pixel in range(len(labels)):
        if labels[pixel] and utmost[pixel] <= feet[labels[pixel]]:
            labels[pixel] = 0


@kernel
def _fill(
    labels: Array,
    width: int,
    levels: Array,
    utmost: Array,
    feet: Array,
    gaps: Array,
    least_holes: Array,
) -> None:
    """Fill the gaps that shapes enclose, except the true holes of a shape that has enough."""
    count = gaps.max() + 1
    around, sizes, lows = np.zeros(count, np.int32), np.zeros(count), np.zeros(count)
    for pixel, gap in enumerate(gaps):
        if gap > 1:  # The first gap is the one with the frame in it.
            around[gap] = around[gap] or labels[pixel - width]
            sizes[gap] += 1
            lows[gap] += min(levels[pixel], utmost[pixel]) <= feet[around[gap]]
    open_holes = lows >= SEE_THROUGH * sizes
    totals = np.zeros(len(least_holes))
    for gap in range(count):
        totals[around[gap]] += open_holes[gap] * sizes[gap]
    for pixel, gap in enumerate(gaps):
        if gap > 1 and levels[pixel]:
            own = around[gap]
            labels[pixel] = 0 if open_holes[gap] and totals[own] >= least_holes[own] else own
