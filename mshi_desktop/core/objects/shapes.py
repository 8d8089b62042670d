"""Drawn shapes as sets of pixels. Points are (x, y), from the first pixel's top left corner."""

from collections.abc import Sequence

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Array, Labels
from mshi_desktop.core.objects.patch import Patch

Point = tuple[float, float]
THINNEST = 0.71  # Half a pixel's diagonal: a line this thick has no gaps, and a dot is never empty.


def corners(points: Sequence[Point]) -> list[Point]:
    """Return a polygon's corners. Two points stand for the rectangle between them."""
    if len(points) != 2:
        return list(points)
    (left, top), (right, bottom) = points
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def polygon(points: Sequence[Point], shape: tuple[int, int]) -> Patch:
    """Return the pixels inside a polygon or a rectangle, within an image of this shape."""
    local, size, top, left = _framed(corners(points), 0, shape)
    return Patch.of(algorithms.polygon_mask(local, size), top, left)


def stroke(points: Sequence[Point], radius: float, shape: tuple[int, int]) -> Patch:
    """Return the pixels that a round brush covers along a line."""
    radius = max(radius, THINNEST)
    local, size, top, left = _framed(points, radius, shape)
    return Patch.of(algorithms.stroke_mask(local, radius, size), top, left)


def patches_of(labels: Labels, top: int = 0, left: int = 0) -> list[Patch]:
    """Return the pixels of each label that occurs, in order."""
    return [
        Patch(top + box[0].start, left + box[1].start, labels[box] == label)
        for label, box in enumerate(algorithms.label_boxes(labels), 1)
        if box
    ]


def parts_of(patch: Patch) -> list[Patch]:
    return patches_of(algorithms.separate_parts(patch.mask), patch.top, patch.left) if patch else []


def _framed(
    points: Sequence[Point], margin: float, shape: tuple[int, int]
) -> tuple[Array, tuple[int, int], int, int]:
    """Return the points within the box around them, its size, and its top and left."""
    table = np.array(points, float)
    left, top = np.floor(table.min(axis=0) - margin).clip(0, shape[::-1]).astype(int).tolist()
    right, bottom = np.ceil(table.max(axis=0) + margin).clip(0, shape[::-1]).astype(int).tolist()
    return table - (left, top), (bottom - top, right - left), top, left
