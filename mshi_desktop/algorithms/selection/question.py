"""What one hint asks, put in terms of pieces."""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from mshi_desktop.algorithms.selection import bounds
from mshi_desktop.algorithms.selection.pieces import Pieces
from mshi_desktop.arrays import Array

FRAME_SAMPLES = 10_000
LEAST_FILLING = 0.03  # Pieces that fill less of a frame are not what it was drawn for.


class Kind(IntEnum):
    """Each kind has its own column of weights."""

    FIRST = 0
    ADD = 1
    REMOVE = 2
    FRAME = 3


@dataclass(frozen=True, eq=False)
class Question:
    """Which pieces should change sides, together with the seeds? The arrays are bool by piece."""

    kind: Kind
    point: Array
    """Where the hint is, in the pieces' unit."""
    seeds: Array
    free: Array
    """Those that may change, the seeds among them."""
    held: Array
    """Those that are on the hint's side already."""
    allied: Array
    """Those that earlier hints put on that side."""
    opposed: Array
    """Those that must stay on the other side."""
    frame: Array | None = None
    """Top, left, bottom and right, in pixels."""


def click_question(
    pieces: Pieces,
    chosen: Array,
    points: Array,
    on_object: bool,
    allied: Array,
    opposed: Array,
) -> Question:
    """Ask about (n, 2) pixels that are on the wrong side of the `chosen` pieces."""
    seeds = pieces.at(points)
    held = (chosen == on_object) & ~seeds & ~opposed & (pieces.areas > 0)
    free = seeds | ~(held | opposed) & (pieces.areas > 0)
    kind = Kind.REMOVE if not on_object else Kind.ADD if chosen.any() else Kind.FIRST
    point = (points[len(points) // 2] + 0.5) / pieces.unit
    return Question(kind, point, seeds, free, held, allied & held, opposed & ~seeds)


def frame_question(pieces: Pieces, frame: Array, seed: int, free: Array) -> Question:
    """Ask which of the `free` pieces fill a frame. All the others are background."""
    nothing, seeds = np.zeros(pieces.size, bool), np.arange(pieces.size) == seed
    point = (frame[:2] + frame[2:]) / (2 * pieces.unit)
    return Question(Kind.FRAME, point, seeds, free, nothing, nothing, ~free, frame)


def framed_pieces(pieces: Pieces, frame: Array, barred: Array) -> tuple[Array, Array]:
    """Return which pieces lie mostly in a frame, and a pixel of each inside it.

    If the frame is drawn within a larger piece, that one counts too.
    """
    size = np.prod(frame[2:] - frame[:2])
    stride = math.ceil(math.sqrt(size / FRAME_SAMPLES))
    grid = np.mgrid[frame[0] : frame[2] : stride, frame[1] : frame[3] : stride].reshape(2, -1).T
    grid = grid[np.argsort(((2 * grid - frame[:2] - frame[2:]) ** 2).sum(axis=1), kind="stable")]
    labels, central, counts = np.unique(pieces.labels[*grid.T], True, return_counts=True)
    points, shares = pieces.spots.copy(), np.zeros(pieces.size)
    points[labels], shares[labels] = grid[central], counts / len(grid)

    enclosed = (bounds.clipped(pieces.boxes, frame) == pieces.boxes).all(axis=1)
    allowed = ~barred & (pieces.areas > 0)
    inside = allowed & (enclosed | (2 * shares * size > pieces.areas * pieces.unit**2))
    largest = (shares * allowed).argmax()
    inside[largest] |= allowed[largest] and shares @ inside < LEAST_FILLING
    return inside, points
