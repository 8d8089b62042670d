"""The regions of an image at every level of detail."""

from dataclasses import dataclass

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Array, Labels
from mshi_desktop.core.levels.grids import LabGrid
from mshi_desktop.core.levels.working import Working
from mshi_desktop.hooks import Tick, no_tick

# The automatic minimum size grows with the image's side and not with its area, so that a large
# field of small objects keeps them.
SMALLEST_A_SIDE = 1 / 20

# How fast the cost changes with Detail, above and below the default. They give a typical
# photograph a few hundred regions at 0.9, and a very few at 0.1.
FINE_SPAN = 2.8
COARSE_SPAN = 1.0

# A smaller zone stays if it is this many natural radii from every neighbour. In a photograph most
# such spots are glints, so they must stand out further.
SPOT_RADII, LAB_SPOT_RADII = 3.5, 10.0


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Base regions, and the order in which they merge until each island is one region."""

    base: Labels
    """(rows, columns): 4-connected regions from 1 to `count`, and 0 where not valid."""
    count: int
    edges: Array
    """(E, 2): the base regions that share a pixel's side, the smaller label first."""
    lengths: Array
    """(E,): how many sides they share."""
    parents: Array
    """Node 0 is "not valid", 1 to `count` are the base regions, and merge k makes node
    `count` + 1 + k. A root is its own parent, and so is 0."""
    heights: Array
    """(merges,) between 0 and 1, never falling. A merge is made once 1 − detail reaches it."""

    @property
    def merges(self) -> int:
        return len(self.heights)

    def merges_at(self, detail: float) -> int:
        """Return how many merges a Detail makes: all of them at 0, and none at 1."""
        return int(np.searchsorted(self.heights, 1 - detail, side="right"))

    def lookup(self, merges: int) -> Array:
        """Return int32 (count + 1,): each base region's label, from 1, after so many merges."""
        return algorithms.cut_tree(self.parents, self.count, min(max(int(merges), 0), self.merges))


def automatic_min_size(working: Working) -> int:
    """Return the size, in pixels, below which a zone is no region of its own."""
    return max(1, round(np.count_nonzero(working.image.valid) ** 0.5 * SMALLEST_A_SIDE))


def build_hierarchy(
    working: Working,
    zones: Labels,
    min_size: int | None,
    keep_spots: bool = True,
    tick: Tick = no_tick,
) -> Hierarchy:
    """Merge the `zones` of an image. A `min_size` of None is automatic, and 1 keeps every zone."""
    size = automatic_min_size(working) if min_size is None else min_size
    radii = LAB_SPOT_RADII if lab_step(working) else SPOT_RADII
    gap = radii * working.in_levels(working.space.natural_radius)
    base, graph, parents, costs = algorithms.merge_tree(
        zones, working.levels, size, gap if keep_spots else np.inf, lab_step(working), tick
    )
    count = len(parents) - 1 - len(costs)
    return Hierarchy(base, count, graph.edges, graph.lengths, parents, _heights(costs))


def lab_step(working: Working) -> float | None:
    """Return the distance in Lab of one level, or None for levels of any other kind."""
    return working.grid.step if isinstance(working.grid, LabGrid) else None


def _heights(costs: Array) -> Array:
    """Squeeze costs into (0, 1), with 0 at the middle. Each counts as the highest so far."""
    peaks = np.maximum.accumulate(costs)
    scaled = peaks / np.where(peaks < 0, FINE_SPAN, COARSE_SPAN)
    return (1 + scaled / np.hypot(1, scaled)) / 2
