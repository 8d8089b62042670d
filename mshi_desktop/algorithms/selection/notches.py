"""Grow and shrink a set of pieces along the merge tree, in steps that are visible but not wild."""

import numpy as np

from mshi_desktop.algorithms.selection.pieces import Pieces
from mshi_desktop.arrays import Array

# A notch changes the area by a factor between these, as far as the pieces allow.
LEAST, MOST = 1.15, 2.0


def grown(pieces: Pieces, chosen: Array, allowed: Array) -> Array:
    """Return `chosen` together with the `allowed` pieces that merge with it next."""
    area = pieces.areas @ chosen
    levels, steps, areas = _merges(pieces, chosen, allowed)
    step = min(np.searchsorted(areas, area * LEAST), _last_within(areas, area * MOST))
    return _topped_up(pieces, levels <= steps[step], allowed, area * LEAST, area * MOST)


def shrunk(pieces: Pieces, chosen: Array, kept: Array) -> Array:
    """Return `chosen` without the pieces that were the last to merge with those `kept`."""
    area = pieces.areas @ chosen
    levels, steps, areas = _merges(pieces, kept, chosen)
    core = levels <= steps[_last_within(areas, area / LEAST)]
    fuller = _topped_up(pieces, core, chosen, area / MOST, area / LEAST)
    return fuller if pieces.areas @ fuller <= area / LEAST else core


def _topped_up(pieces: Pieces, some: Array, allowed: Array, least: float, most: float) -> Array:
    """Where the next merge would bring too much, add only the nearest subtrees of it."""
    first, second = pieces.network.first, pieces.network.second
    while (area := pieces.areas @ some) < least:
        rest = allowed & ~some
        doors = np.flatnonzero(some[first] & rest[second] | rest[first] & some[second])
        if not len(doors):
            break
        door = doors[np.lexsort([-pieces.lengths[doors], pieces.lateness[doors]])[0]]
        beyond = np.isin(np.arange(pieces.size), [first[door], second[door]]) & rest
        levels, steps, areas = _merges(pieces, beyond, rest)
        some = some | (
            levels <= min(steps[_last_within(areas, most - area)], pieces.lateness[door])
        )
    return some


def _merges(pieces: Pieces, seeds: Array, allowed: Array) -> tuple[Array, Array, Array]:
    """Return when each piece joins the seeds, each such time, and the area by then."""
    levels = pieces.network.passes(seeds, pieces.lateness, allowed)
    reached = np.isfinite(levels)
    steps, groups = np.unique(levels[reached], return_inverse=True)
    return levels, steps, np.cumsum(np.bincount(groups, pieces.areas[reached]))


def _last_within(areas: Array, most: float) -> np.intp:
    """Return the index of the last of rising areas that is at most `most`, or else 0."""
    return np.searchsorted(areas[1:], most, "right")
