"""The path of a single pixel, state by state, for showing how the filter works."""

import numpy as np

from mshi_desktop.arrays import Array, Levels, Mask


def mean_shift_path(
    levels: Levels, valid: Mask, row: int, column: int, spatial_radius: int, range_radius: float
) -> Array:
    """Return the states (row, column, value…) of one pixel's path, from its start to its mode.

    The last value is the filter's output there. A pixel that is not valid stays where it is.
    """
    path = [(row, column, *levels[row, column].tolist())]
    while valid[row, column]:
        state = _next_state(levels, valid, path[-1], spatial_radius, range_radius)
        if state in path:  # A mode is a cycle of one state.
            end = min(path[path.index(state) :], key=lambda each: each[2:])
            return np.array(path[: path.index(end) + 1])
        path.append(state)
    return np.array(path)


def _next_state(
    levels: Levels, valid: Mask, state: tuple[int, ...], spatial_radius: int, range_radius: float
) -> tuple[int, ...]:
    """Take one step in plain NumPy, which for one path beats laying the image out."""
    top, left = (max(place - spatial_radius, 0) for place in state[:2])
    box = np.s_[top : state[0] + spatial_radius + 1, left : state[1] + spatial_radius + 1]
    rows, columns = np.nonzero(valid[box])
    points = np.column_stack([rows + top, columns + left, levels[box][rows, columns]])
    window = points[((points - state)[:, 2:] ** 2).sum(axis=1) <= range_radius**2]
    if not len(window):
        return state
    return tuple(((2 * window.sum(axis=0) + len(window)) // (2 * len(window))).tolist())
