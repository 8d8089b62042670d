"""Cover a window with as few vectors as will do, and say what each of their lanes holds.

A window's row seldom fills a vector. So `weave` rows at a time are interleaved, column by column,
which makes that many rows of a window one unbroken run in memory. A window is then read in strips
one vector wide, each from its top run down.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mshi_desktop.algorithms.mean_shift.vectors import vector_bytes
from mshi_desktop.arrays import Array

MOST_WOVEN_ROWS = 8
VECTORS_A_STRIP = 0.4  # What it costs to end one.
MOST_BYTE_RUNS = 22  # 1 + 2 + … + 22 still fits a byte.


class Stencils(NamedTuple):
    """A window's phase is the place of its top row among the rows that are woven together."""

    weave: int
    strips: int
    runs: Array
    """For each phase, how many groups of woven rows the window touches."""
    vectors: Array
    """(phases, vectors, lanes). Strip after strip: each lane's limit in each run, then the way to
    the centre from its row one run below the last, and from its column."""


@lru_cache(maxsize=4)
def stencils_for(down: int, across: int, limit: int, lane: type) -> Stencils:
    """Lanes inside the window get this `limit`, and the others 0, which nothing is below."""
    lanes = vector_bytes() // np.dtype(lane).itemsize

    def cover(weave: int) -> tuple[int, Array]:
        strips = math.ceil((2 * across + 1) * weave / lanes)
        return strips, (2 * down + np.arange(weave)) // weave + 1

    def cost(weave: int) -> float:
        strips, runs = cover(weave)
        too_many = lane is np.int8 and runs.max() > MOST_BYTE_RUNS
        return math.inf if too_many else strips * (runs.mean() + VECTORS_A_STRIP)

    weave = min(range(1, MOST_WOVEN_ROWS + 1), key=cost)
    strips, counts = cover(weave)
    vectors = _aligned((weave, strips * (counts.max() + 2), lanes), lane)
    for phase, runs in enumerate(counts):
        strip, run, place = np.ogrid[:strips, : runs + 1, :lanes]
        column, woven = np.divmod(strip * lanes + place, weave)
        row = run * weave + woven - phase - down
        stencil = vectors[phase, : strips * (runs + 2)].reshape(strips, runs + 2, lanes)
        stencil[:, :-1] = ((abs(row) <= down) & (column <= 2 * across)) * limit
        stencil[:, -2], stencil[:, -1] = -row[:, -1], across - column[:, 0]
    return Stencils(weave, strips, counts, vectors)


def _aligned(shape: tuple[int, ...], lane: type) -> Array:
    """Return an empty array whose vectors never straddle two cache lines."""
    size = math.prod(shape) * np.dtype(lane).itemsize
    memory = np.empty(size + 64, np.uint8)
    return memory[-memory.ctypes.data % 64 :][:size].view(lane).reshape(shape)
