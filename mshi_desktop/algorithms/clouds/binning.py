"""Bin an image's values in cells, so that a few thousand weighted points stand for them all."""

from dataclasses import dataclass

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.parallel import bands, spread
from mshi_desktop.arrays import Array, Levels, Mask
from mshi_desktop.hooks import Tick, no_tick

MOST_CELLS = 5000
CELLS_A_RADIUS = 4
WIDENING = 1.2
# Noise splits a cluster at a cell wall in every channel, so with more channels than this the cells
# would have to be wider than the clusters. They are then laid along the principal axes.
MOST_AXES = 6
AXIS_SAMPLE = 4096
SLOT_BITS = 15
MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class Bins:
    cells: Array
    """uint16 (rows, columns): each pixel's cell from 1, and 0 where it is not valid."""
    weights: Array
    """(cells,): how many pixels each holds."""
    sums: Array
    """(cells, channels): the sums of their levels."""

    @property
    def means(self) -> Array:
        """(cells, channels), rounded half up."""
        weights = self.weights[:, np.newaxis]
        return (2 * self.sums + weights) // (2 * weights)

    def painted(self, table: Array, window: tuple[slice, slice], tick: Tick = no_tick) -> Array:
        """Return the entry of `table` for the cell of each pixel of a window."""
        cells = self.cells[window]
        out = np.empty(cells.shape, table.dtype)
        spread(
            lambda band: table.take(cells[band], out=out[band], mode="clip"), bands(out.shape), tick
        )
        return out


def binned(levels: Levels, valid: Mask, radius: float, tick: Tick = no_tick) -> Bins:
    """Bin in cells of a quarter of the radius, widened until at most `MOST_CELLS` are occupied.

    With one channel, each level starts as a cell of its own.
    """
    channels = levels.shape[2]
    places, scale = _projected(levels, valid, tick) if channels > MOST_AXES else (levels, 1.0)
    width = 1.0 if channels == 1 else max(1.0, scale * radius / CELLS_A_RADIUS)
    while (bins := _in_cells(levels, places, valid, width, tick)) is None:
        width *= WIDENING
    return bins


def principal_axes(points: Array, count: int) -> Array:
    """Return (dimensions, count): the directions in which the points spread most, widest first."""
    centred = points - points.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :count]
    return axes * np.where(axes.sum(axis=0) < 0, -1, 1)  # So that brighter is further along.


def _projected(levels: Levels, valid: Mask, tick: Tick) -> tuple[Levels, float]:
    """Return the places along the principal axes, and how many of their units a level is."""
    where = np.flatnonzero(valid)
    sample = levels.reshape(valid.size, -1)[where[:: 1 + len(where) // AXIS_SAMPLE]].astype(float)
    axes, centre = principal_axes(sample, MOST_AXES), sample.mean(axis=0)
    scale = min(1.0, 16384 / max(1.0, abs((sample - centre) @ axes).max()))
    places = np.empty((*valid.shape, MOST_AXES), np.uint16)

    def project(row: int) -> None:
        places[row] = ((levels[row] - centre) @ axes * scale + 32768).clip(0, 65535)

    spread(project, range(len(levels)), tick)
    return places, scale


def _in_cells(levels: Levels, places: Levels, valid: Mask, width: float, tick: Tick) -> Bins | None:
    walls = (np.arange(65536) / width).astype(np.uint64)
    keys, numbers = np.zeros(1 << SLOT_BITS, np.uint64), np.zeros(1 << SLOT_BITS, np.uint16)
    totals = np.zeros((MOST_CELLS + 1, 1 + levels.shape[2]), np.int64)
    cells, count = np.zeros(valid.shape, np.uint16), 0
    for band in bands((len(levels), levels[0].size)):
        tick(0.0)
        parts = levels[band], places[band], valid[band], cells[band]
        count = _fill(*parts, walls, keys, numbers, totals, count)
        if count > MOST_CELLS:
            return None
    return Bins(cells, totals[1 : count + 1, 0], totals[1 : count + 1, 1:])


@kernel
def _fill(
    levels: Levels,
    places: Levels,
    valid: Mask,
    cells: Array,
    walls: Array,
    keys: Array,
    numbers: Array,
    totals: Array,
    count: int,
) -> int:
    """Look each pixel's cell up in a hash table. Return their count, as soon as it is too high."""
    for row in range(levels.shape[0]):
        for column in range(levels.shape[1]):
            if not valid[row, column]:
                continue
            key = np.uint64(0)
            for axis in range(places.shape[2]):
                key = (key ^ (key >> np.uint64(29)) ^ walls[places[row, column, axis]]) * MIXER
            slot = np.int64(key >> np.uint64(64 - SLOT_BITS))
            while numbers[slot] and keys[slot] != key:
                slot = (slot + 1) % len(keys)
            if not numbers[slot]:
                count += 1
                if count > MOST_CELLS:
                    return count
                keys[slot], numbers[slot] = key, count
            cell = cells[row, column] = numbers[slot]
            totals[cell, 0] += 1
            for channel in range(levels.shape[2]):
                totals[cell, 1 + channel] += levels[row, column, channel]
    return count
