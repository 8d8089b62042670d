"""Among all the shapes that thresholds cut from a relief, choose those with the best outlines."""

from dataclasses import dataclass

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.objects.components import add_upwards, best_nodes, component_tree
from mshi_desktop.algorithms.objects.relief import Relief
from mshi_desktop.arrays import Array, Labels
from mshi_desktop.hooks import Tick, no_tick

NOISE_STEEPNESS = 1.5
NOISE_MARGIN = 10.0
MOST_FRAME = 0.4
STEEP_POWER = 1.5
ROUND_POWER = 1.0
FAINTEST = 0.2
LENGTH_POWER = 1.0

AREA, LENGTH, DROP, FRAME = range(4)


@dataclass(frozen=True, eq=False)
class Outlines:
    nodes: Labels
    owners: Array
    levels: Array
    areas: Array
    lengths: Array
    steepness: Array
    scores: Array


def best_outlines(relief: Relief, tick: Tick = no_tick) -> Outlines:
    tree = component_tree(relief.levels, tick)
    sums = _own_sums(relief.levels, tree.nodes, len(tree.parents))
    whole_frame = sums[:, FRAME].sum()
    add_upwards(tree.parents, sums)
    area, length, drop, frame = sums.T
    length = np.maximum(length, 1)
    steepness = drop / length
    clear = steepness - relief.noise * (NOISE_STEEPNESS + NOISE_MARGIN / np.sqrt(length))
    possible = np.flatnonzero((clear > 0) & (frame <= MOST_FRAME * whole_frame))
    roundness = np.minimum(1, 16 * area[possible] / (length + frame)[possible] ** 2 * 4 / np.pi)
    scores = np.zeros(len(area))
    scores[possible] = (
        length[possible] ** LENGTH_POWER
        * (steepness[possible] - relief.noise * NOISE_STEEPNESS) ** STEEP_POWER
        * roundness**ROUND_POWER
    )
    owners = best_nodes(tree.parents, scores)
    chosen = np.flatnonzero(owners == np.arange(len(owners)))[1:]
    numbers = np.zeros(len(owners), np.int32)
    numbers[chosen] = np.arange(1, len(chosen) + 1)
    return Outlines(
        tree.nodes,
        numbers[owners],
        tree.levels[chosen],
        area[chosen],
        length[chosen],
        steepness[chosen] * relief.step,
        scores[chosen] * relief.step**STEEP_POWER,
    )


@kernel
def _own_sums(levels: Array, nodes: Labels, count: int) -> Array:
    """Sum what each node's own pixels add to its area, outline and drop across the outline.

    A side between two pixels of a shape adds as much for one as it takes for the other, so only
    the outline is left in the sum.
    """
    sums = np.zeros((count, 4))
    flat, owners, width = levels.ravel(), nodes.ravel(), levels.shape[1]
    for pixel in range(width, len(flat) - width):
        level = np.int64(flat[pixel])
        if level == 0:
            continue
        length = drop = frame = 0
        for step in (-1, -width, 1, width):
            other = np.int64(flat[pixel + step])
            fall = (level - other) * (other > 0)
            length += (fall > 0) - (fall < 0)
            drop += fall
            frame += other == 0
        node = owners[pixel]
        sums[node, AREA] += 1
        sums[node, LENGTH] += length
        sums[node, DROP] += drop
        sums[node, FRAME] += frame
    return sums
