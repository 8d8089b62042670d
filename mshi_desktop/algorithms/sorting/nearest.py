"""The kernels of k-means: which centre is nearest, and what each class adds up to.

Points are (n, channels). They are measured a block at a time, copied channel by channel so that
the loops run on vectors. The first of equally near centres wins.
"""

from typing import Any

import numpy as np

from mshi_desktop.algorithms.jit import inline, kernel
from mshi_desktop.algorithms.parallel import spread
from mshi_desktop.arrays import Array, Labels, Mask
from mshi_desktop.hooks import Tick, no_tick

BLOCK = 256
PIECE_POINTS = 1 << 16
PIECE_WORK = 1 << 27
SLACK = 1e-9  # Bounds give way by this share, far more than round-off can take.

# A class's tally: these columns, then the sum of its points' offsets from its anchor.
SIZE, SQUARES, TURNOVER, ARRIVALS, OFFSETS = range(5)


def as_points(pixels: Array) -> Array:
    """Return (n, channels) in the narrower float that holds the values."""
    dtype = np.float32 if np.can_cast(pixels.dtype, np.float32) else np.float64
    return np.require(pixels, dtype, ["C", "W"]).reshape(-1, pixels.shape[-1])


def pieces(count: int, centres: Array) -> list[slice]:
    """Cut `count` points into short jobs, in the same way on any number of cores."""
    length = min(PIECE_POINTS, PIECE_WORK // centres.size)
    return [slice(start, start + length) for start in range(0, count, length)]


def nearest_centres(points: Array, valid: Mask, centres: Array, tick: Tick = no_tick) -> Labels:
    """Return the number from 1 of the centre nearest to each pixel, and 0 where not valid."""
    centres = np.array(centres, float, order="C")
    classes = np.empty(valid.shape, np.int32)
    height = max(1, min(PIECE_POINTS, PIECE_WORK // centres.size) // max(1, valid.shape[1]))

    def classify(top: int) -> None:
        band = slice(top, top + height)
        found = find_nearest(as_points(points[band]), centres)[0]
        np.multiply(found.reshape(valid[band].shape) + 1, valid[band], out=classes[band])

    spread(classify, range(0, len(classes), height), tick)
    return classes


@kernel
def _rank(block: Array, count: int, centres: Array, ranks: Array) -> None:
    """Fill `ranks` with the nearest centre, its squared distance, and that of the runner-up."""
    nearest, least, second, squares = ranks[0], ranks[1], ranks[2], ranks[3]
    for at in range(count):
        nearest[at], least[at], second[at], squares[at] = 0, np.inf, np.inf, 0
    last = block.shape[0] - 1
    for index in range(len(centres)):
        for channel in range(last):
            values, centre = block[channel], centres[index, channel]
            for at in range(count):
                squares[at] += (values[at] - centre) * (values[at] - centre)
        values, centre = block[last], centres[index, last]
        for at in range(count):
            square = squares[at] + (values[at] - centre) * (values[at] - centre)
            best, squares[at] = least[at], 0
            nearest[at] = index if square < best else nearest[at]
            second[at] = min(second[at], max(square, best))
            least[at] = min(best, square)


@kernel
def find_nearest(points: Array, centres: Array) -> tuple[Array, Array]:
    """Return the index of each point's nearest centre, and its squared distance."""
    indices, squares = np.empty(len(points), np.int32), np.empty(len(points))
    block, ranks = np.empty((points.shape[1], BLOCK)), np.empty((4, BLOCK))
    for start in range(0, len(points), BLOCK):
        count = min(BLOCK, len(points) - start)
        for channel in range(points.shape[1]):
            for at in range(count):
                block[channel, at] = points[np.uintp(start + at), channel]
        _rank(block, count, centres, ranks)
        for at in range(count):
            indices[np.uintp(start + at)] = ranks[0, at]
            squares[np.uintp(start + at)] = ranks[1, at]
    return indices, squares


@inline
def _tally(points: Array, point: int, weight: float, own: Any, anchors: Array, to: Array) -> None:
    square = 0.0
    for channel in range(points.shape[1]):
        offset = points[point, channel] - anchors[own, channel]
        to[own, OFFSETS + channel] += weight * offset
        square += offset * offset
    to[own, SIZE] += weight
    to[own, SQUARES] += weight * square
    to[own, TURNOVER] += abs(weight) * square


@kernel
def recount(points: Array, weights: Array, owners: Array, anchors: Array, tallies: Array) -> None:
    """Add up each class afresh."""
    for own in range(len(tallies)):
        for column in range(tallies.shape[1]):
            if column != ARRIVALS:
                tallies[own, column] = 0
    for point in range(len(points)):
        _tally(points, point, weights[point], owners[point], anchors, tallies)


@kernel
def reassign(
    points: Array,
    weights: Array,
    owners: Array,
    limits: Array,
    centres: Array,
    drifts: Array,
    anchors: Array,
    tallies: Array,
) -> None:
    """Give each point to its nearest centre, and move it between the tallies.

    A class's drift adds up how much the centres' moves can have worn down its points' lead over the
    runner-up. A point is measured only once that reaches its limit. An owner past the last centre
    stands for none yet.
    """
    doubtful = np.empty(len(points), np.uint32)
    found = 0
    for point in range(len(points)):
        doubtful[np.uintp(found)] = point
        found += not drifts[owners[point]] < limits[point]
    block, ranks = np.empty((points.shape[1], BLOCK)), np.empty((4, BLOCK))
    for start in range(0, found, BLOCK):
        chosen = doubtful[start : min(start + BLOCK, found)]
        for channel in range(points.shape[1]):
            for at in range(len(chosen)):
                block[channel, at] = points[chosen[at], channel]
        _rank(block, len(chosen), centres, ranks)
        least, leads = ranks[1], ranks[2]
        for at in range(len(chosen)):
            leads[at] = np.sqrt(leads[at]) * (1 - SLACK) - np.sqrt(least[at])
        for at in range(len(chosen)):
            point, own = chosen[at], np.uint8(ranks[0, at])
            limits[point] = drifts[own] * (1 - SLACK) + leads[at]
            if own != owners[point]:
                if owners[point] < len(centres):
                    _tally(points, point, -weights[point], owners[point], anchors, tallies)
                _tally(points, point, weights[point], own, anchors, tallies)
                tallies[own, ARRIVALS] += weights[point]
                owners[point] = own
