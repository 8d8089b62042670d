"""The component tree: every connected shape that some threshold cuts from a relief."""

from dataclasses import dataclass

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.parallel import BAND_PIXELS
from mshi_desktop.algorithms.zones import root_of
from mshi_desktop.arrays import Array, Labels
from mshi_desktop.hooks import Tick, no_tick


@dataclass(frozen=True, eq=False)
class ComponentTree:
    """Nodes are numbered from 1, children before their parents. Node 0 stands for none."""

    nodes: Labels
    """The smallest node that holds each pixel."""
    parents: Array
    levels: Array
    """The threshold that cuts each node out."""


def component_tree(relief: Array, tick: Tick = no_tick) -> ComponentTree:
    """Nest the 4-connected components of `relief >= level`, for every level above 0.

    `relief` is uint16, with a frame of zeros that spares the kernels any test for its edge.
    """
    flat = relief.ravel()
    order = highest_first(flat)
    nodes = np.zeros(flat.size, np.int32)
    parents, roots = np.zeros((2, len(order) + 1), np.int32)
    levels = np.zeros(len(order) + 1, np.uint16)
    count = 0
    for start in range(0, len(order), BAND_PIXELS):
        tick(start / len(order))
        pixels = order[start : start + BAND_PIXELS]
        count = _grow(flat, relief.shape[1], pixels, nodes, parents, roots, levels, count)
    parents, levels = _without_repeats(nodes, parents[: count + 1], levels[: count + 1])
    return ComponentTree(nodes.reshape(relief.shape), parents, levels)


@kernel
def highest_first(heights: Array) -> Array:
    """Return the places of the heights above 0, by falling height and then in reading order."""
    starts = np.zeros(np.int64(heights.max()) + 1, np.int64)
    for height in heights:
        if height:
            starts[height] += 1
    total = 0
    for height in range(len(starts) - 1, 0, -1):
        starts[height], total = total, total + starts[height]
    order = np.empty(total, np.int32)
    for place, height in enumerate(heights):
        if height:
            order[starts[height]] = place
            starts[height] += 1
    return order


@kernel
def looked_up(table: Array, keys: Array) -> Array:
    """Return `table[keys]`, for which numpy would first copy the keys to 64 bits."""
    flat = keys.ravel()
    out = np.empty(len(flat), table.dtype)
    for place in range(len(flat)):
        out[place] = table[np.uint32(flat[place])]
    return out.reshape(keys.shape)


@kernel
def _grow(
    relief: Array,
    width: int,
    pixels: Array,
    nodes: Array,
    parents: Array,
    roots: Array,
    levels: Array,
    count: int,
) -> int:
    """Add `pixels` to the tree, and return the new count of nodes."""
    for pixel in pixels:
        level, own = relief[pixel], 0
        for step in (-1, -width, 1, width):
            other = nodes[pixel + step]
            if other == 0 or other == own:
                continue
            other = root_of(roots, other)
            if own == 0 and levels[other] == level:
                own = other
            elif own == 0:
                own = count = count + 1
                roots[own], levels[own] = own, level
            if other != own:  # The later node is the parent, so that children come first.
                other, own = min(other, own), max(other, own)
                parents[other] = roots[other] = own
        if own == 0:
            own = count = count + 1
            roots[own], levels[own] = own, level
        nodes[pixel] = own
    return count


@kernel
def _without_repeats(nodes: Array, parents: Array, levels: Array) -> tuple[Array, Array]:
    """Fold each node into a parent of the same level; renumber `nodes` in place."""
    kept = levels[parents] != levels
    kept[0] = True
    numbers = (np.cumsum(kept) - 1).astype(np.int32)
    for node in range(len(parents) - 1, 0, -1):
        if not kept[node]:
            numbers[node] = numbers[parents[node]]
    for pixel in range(len(nodes)):
        nodes[pixel] = numbers[nodes[pixel]]
    return numbers[parents[kept]], levels[kept]


@kernel
def add_upwards(parents: Array, sums: Array) -> None:
    """Add each node's row of `sums` to those of all its ancestors."""
    for node in range(1, len(parents)):
        for column in range(sums.shape[1]):
            sums[parents[node], column] += sums[node, column]


@kernel
def best_nodes(parents: Array, scores: Array) -> Array:
    """Choose the nodes, none inside another, whose scores have the greatest sum.

    Returns, for each node, the chosen node that it is or lies in, or 0.
    """
    below = np.zeros(len(parents))
    for node in range(1, len(parents)):
        below[parents[node]] += max(scores[node], below[node])
    owners = np.zeros(len(parents), np.int32)
    for node in range(len(parents) - 1, 0, -1):
        owners[node] = owners[parents[node]] or (node if scores[node] > below[node] else 0)
    return owners
