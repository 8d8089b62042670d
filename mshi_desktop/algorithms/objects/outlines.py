"""Among all the shapes that thresholds cut from a relief, choose those with the best outlines.

Each object thus gets a threshold of its own, whatever its size and the background under it.
"""

from dataclasses import dataclass

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.objects.components import (
    ComponentTree,
    add_upwards,
    best_nodes,
    component_tree,
    looked_up,
)
from mshi_desktop.algorithms.objects.relief import Relief
from mshi_desktop.arrays import Array, Labels
from mshi_desktop.hooks import Tick, no_tick

NOISE_SLOPE = 2.0
"""Long outlines around noise stay under this slope, in levels a pixel."""
ROUGH_SLOPE = 3.0
"""Those around texture and shading stay under this many times the relief's roughness."""
NOISE_LUCK = 10.0
"""Short ones can be steeper by this much, over the root of their length."""
MOST_FRAME = 0.4
"""A shape that holds more of the image's edge than this share is the background."""
SLOPE_POWER = 1.4
"""Above 1, a crisp outline beats a longer and softer one around it."""
LIGHT_POWER = 0.4
"""A step counts for more where there is less light, as it does to the eye."""
DARKNESS = 0.05
"""The light left at the image's darkest level, as a share of its range."""

AREA, LENGTH, DROP, FRAME = range(4)


@dataclass(frozen=True, eq=False)
class Outlines:
    """The nodes of a tree that are steeper than noise. Each array has an entry for each."""

    tree: ComponentTree
    nodes: Array
    areas: Array
    lengths: Array
    """Along pixel edges, without the part that lies on the image's edge."""
    slopes: Array
    """The mean drop across the outline, beyond what noise and shading explain."""

    def owners(self, weights: Array | float = 1.0) -> Array:
        """Choose the shapes, none inside another, that have the most outline that is steep.

        Returns, for each node of the tree, the chosen node that it is or lies in, or 0.
        """
        scores = np.zeros(len(self.tree.parents))
        scores[self.nodes] = self.lengths * (self.slopes * weights) ** SLOPE_POWER
        return best_nodes(self.tree.parents, scores)


def steep_outlines(relief: Relief, tick: Tick = no_tick) -> Outlines:
    """Measure every shape that a threshold cuts out, and keep those that may be objects."""
    tree = component_tree(relief.terraces(), tick)
    sums = _own_sums(relief.levels, tree.nodes, len(tree.parents))
    tick(1.0)
    most_frame = MOST_FRAME * sums[:, FRAME].sum()
    add_upwards(tree.parents, sums)
    usual = max(NOISE_SLOPE, ROUGH_SLOPE * relief.roughness)
    steep = sums[:, DROP] > usual * sums[:, LENGTH] + NOISE_LUCK * np.sqrt(sums[:, LENGTH])
    nodes = np.flatnonzero(steep & (sums[:, FRAME] <= most_frame))
    areas, lengths, drops, _ = sums[nodes].T
    return Outlines(tree, nodes, areas, lengths, drops / lengths - usual)


def best_shapes(relief: Relief, tick: Tick = no_tick) -> Labels:
    """Label the shapes with the best outlines from 1, in the relief's frame."""
    outlines = steep_outlines(relief, tick)
    tree = outlines.tree
    heights = tree.levels[outlines.nodes] / tree.levels.max()
    weights = (DARKNESS + (heights if relief.bright else 1 - heights)) ** -LIGHT_POWER
    owners = outlines.owners(weights)
    numbers = np.cumsum(owners == np.arange(len(owners)), dtype=np.int32) - 1
    return looked_up(numbers[owners], tree.nodes)


def radii(areas: Array, lengths: Array) -> Array:
    """Return the radii of discs as thick as these shapes. Along pixel edges, a circle is 8 long."""
    return 8 / np.pi * areas / np.maximum(lengths, 1)


def roundness(areas: Array, lengths: Array) -> Array:
    """Return 1 for a disc and less for longer outlines."""
    return np.minimum(1, 8 * radii(areas, lengths) / np.maximum(lengths, 1))


def typical(values: Array, weights: Array) -> float:
    """Return the weighted median."""
    order = np.argsort(values)
    totals = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(totals, totals[-1] / 2)]])


@kernel
def _own_sums(levels: Array, nodes: Labels, count: int) -> Array:
    """Sum what the pixels of each node, without its children's, add to a shape.

    A side between two pixels of a shape adds as much for one as it takes for the other, so only
    the outline is left in the shape's length and drop. Each row is worked out first, in loops
    that compile to vector code, and then added up in runs of one node.
    """
    sums = np.zeros((count, 4))
    columns = levels.shape[1] - 2
    scratch = np.empty((3, columns), np.int32)
    lengths, drops, frames = scratch[0], scratch[1], scratch[2]
    for row in range(1, len(levels) - 1):
        scratch[:] = 0
        own_nodes, own_levels = nodes[row, 1:], levels[row, 1:]
        for y, x in ((row - 1, 1), (row, 0), (row, 2), (row + 1, 1)):
            other_nodes, other_levels = nodes[y, x:], levels[y, x:]
            for column in range(columns):
                own, other = own_nodes[column], other_nodes[column]
                fall = np.int32(own_levels[column]) - np.int32(other_levels[column])
                lengths[column] += (other > own) - ((other < own) & (other > 0))
                drops[column] += fall if other else 0
                frames[column] += other == 0
        area = length = drop = frame = 0
        for column in range(columns):
            area, length = area + 1, length + lengths[column]
            drop, frame = drop + drops[column], frame + frames[column]
            node = own_nodes[column]
            if node != own_nodes[column + 1]:
                if node:
                    sums[node, AREA] += area
                    sums[node, LENGTH] += length
                    sums[node, DROP] += drop
                    sums[node, FRAME] += frame
                area = length = drop = frame = 0
    return sums
