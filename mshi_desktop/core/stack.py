"""The planes of a file, counted through its axes with the last one running fastest."""

import math

import numpy as np

Axes = tuple[tuple[str, int], ...]
"""The name and the length of each, such as (("time", 5), ("slice", 7))."""


def position_of(axes: Axes, plane: int) -> tuple[int, ...]:
    return tuple(map(int, np.unravel_index(plane, [length for _, length in axes])))


def plane_at(axes: Axes, position: tuple[int, ...]) -> int:
    return int(np.ravel_multi_index(position, [length for _, length in axes]))


def depth_axis(axes: Axes) -> int:
    """Return the axis that a projection runs along: the slices, or else the last."""
    return next((axis for axis, (name, _) in enumerate(axes) if name == "slice"), len(axes) - 1)


def slices_of(axes: Axes, plane: int) -> range:
    """Return the planes that a projection joins with this one."""
    axes = axes or (("plane", 1),)
    axis = depth_axis(axes)
    step = math.prod(length for _, length in axes[axis + 1 :])
    first = plane - step * position_of(axes, plane)[axis]
    return range(first, first + step * axes[axis][1], step)


def describe(axes: Axes, plane: int, projected: bool) -> str:
    """Return a place in words, counted from 1."""
    position, depth = position_of(axes, plane), depth_axis(axes)
    return ", ".join(
        "maximum projection"
        if projected and axis == depth
        else f"{name} {position[axis] + 1:,} of {length:,}"
        for axis, (name, length) in enumerate(axes)
        if length > 1
    )
