"""What one hint asks, put in terms of pieces."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from mshi_desktop.algorithms.selection.pieces import Pieces
from mshi_desktop.arrays import Array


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
