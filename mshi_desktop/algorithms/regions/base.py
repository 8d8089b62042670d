"""Base regions: zones, after the small ones have joined their most similar neighbours."""

import numpy as np

from mshi_desktop.algorithms.jit import inline, kernel
from mshi_desktop.algorithms.parallel import bands
from mshi_desktop.algorithms.zones import join_sets, number_sets
from mshi_desktop.arrays import Array, Labels, Levels
from mshi_desktop.hooks import Tick, no_tick

ZONES_A_TICK = 1 << 20
LEAST_SPOT = 4  # In pixels. Anything smaller is taken for noise, however bright.


def absorb_small_zones(
    zones: Labels, levels: Levels, min_size: int, spot_gap: float = np.inf, tick: Tick = no_tick
) -> tuple[Labels, int]:
    """Return labels from 1 and their count. Few regions stay below `min_size` pixels:
    whole islands, and spots whose mean is `spot_gap` levels from that of every neighbour.

    In each round, every small zone joins the neighbour whose mean is nearest. That at least
    doubles its size, so the rounds are few, and none needs a graph of what may be a zone a pixel.
    """
    labels, count = np.array(zones, np.int32, order="C"), int(zones.max())
    if min_size <= 1:
        return labels, count
    strips, rounds = bands(labels.shape), int(min_size - 1).bit_length()
    totals = np.zeros((count + 1, 1 + levels.shape[2]), np.float32)  # The size, then the means.
    for band in strips:
        _average(labels[band], levels[band], totals)
        tick(0.0)

    for done in range(rounds):
        # A zone that is large enough has a gap that no neighbour can beat.
        sizes = totals[:, 0]
        gaps = np.where(sizes < LEAST_SPOT, np.float32(np.inf), np.float32(spot_gap**2))
        gaps[sizes >= min_size] = -1
        nearest = np.zeros(count + 1, np.int32)
        for band in strips:
            _find_nearest(labels[band.start : band.stop + 1], totals, gaps, nearest)
            tick(done / rounds)
        if not nearest.any():
            break
        numbers = np.arange(count + 1, dtype=np.int32)
        for first in range(0, count + 1, ZONES_A_TICK):
            _join_nearest(numbers, nearest[first : first + ZONES_A_TICK], first)
            tick(done / rounds)
        count = number_sets(numbers)
        totals = _pooled(totals, numbers, count)
        for band in strips:
            _renumber(labels[band].reshape(-1), numbers)
            tick(done / rounds)
    return labels, count


@kernel
def _average(labels: Labels, levels: Levels, totals: Array) -> None:
    for row in range(labels.shape[0]):
        for column in range(labels.shape[1]):
            zone = np.uint32(labels[row, column])
            totals[zone, 0] += 1
            share = np.float32(1) / totals[zone, 0]
            for channel in range(levels.shape[2]):
                gap = np.float32(levels[row, column, channel]) - totals[zone, channel + 1]
                totals[zone, channel + 1] += share * gap


@kernel
def _find_nearest(labels: Labels, totals: Array, gaps: Array, nearest: Array) -> None:
    rows, columns = labels.shape
    for row in range(rows):
        below = min(row + 1, rows - 1)
        for column in range(columns):
            zone = np.uint32(labels[row, column])
            for label in (labels[row, min(column + 1, columns - 1)], labels[below, column]):
                other = np.uint32(label)
                if zone != other and zone and other:
                    gap = _squared_gap(totals, zone, other)
                    nearest[zone] = other if gap < gaps[zone] else nearest[zone]
                    nearest[other] = zone if gap < gaps[other] else nearest[other]
                    gaps[zone], gaps[other] = min(gap, gaps[zone]), min(gap, gaps[other])


@inline
def _squared_gap(totals: Array, zone: np.uint32, other: np.uint32) -> np.float32:
    total = np.float32(0)
    for channel in range(totals.shape[1] - 1):
        gap = totals[zone, channel + 1] - totals[other, channel + 1]
        total += gap * gap
    return total


@kernel
def _join_nearest(parents: Array, nearest: Array, first: int) -> None:
    for index, other in enumerate(nearest):
        if other:
            join_sets(parents, first + index, other)


@kernel
def _pooled(totals: Array, numbers: Array, count: int) -> Array:
    pooled = np.zeros((count + 1, totals.shape[1]), np.float32)
    for zone in range(1, len(totals)):
        region = np.uint32(numbers[zone])
        pooled[region, 0] += totals[zone, 0]
        share = totals[zone, 0] / pooled[region, 0]
        for channel in range(1, totals.shape[1]):
            pooled[region, channel] += share * (totals[zone, channel] - pooled[region, channel])
    return pooled


@kernel
def _renumber(labels: Array, numbers: Array) -> None:
    for place in range(len(labels)):
        labels[place] = numbers[np.uint32(labels[place])]
