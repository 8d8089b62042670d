"""The mean shift filter as it is defined, one pixel and one step at a time."""

import numpy as np


def mean_shift_filter(array, spatial_radius, range_radius, valid=None):
    values = np.atleast_3d(array).astype(np.int64)
    valid = np.ones(array.shape[:2], bool) if valid is None else valid
    points = np.column_stack([np.argwhere(valid), values[valid]])
    out = values.copy()
    for point in points:
        path = [tuple(point)]
        while (state := _step(points, path[-1], spatial_radius, range_radius)) not in path:
            path.append(state)
        cycle = path[path.index(state) :]  # A mode is a cycle of one state.
        out[point[0], point[1]] = min(state[2:] for state in cycle)
    return out.reshape(array.shape).astype(array.dtype)


def _step(points, state, spatial_radius, range_radius):
    offsets = points - state
    near = (abs(offsets[:, :2]) <= spatial_radius).all(axis=1)
    alike = (offsets[:, 2:] ** 2).sum(axis=1) <= range_radius**2
    window = points[near & alike]
    if len(window) == 0:
        return state
    return tuple((2 * window.sum(axis=0) + len(window)) // (2 * len(window)))
