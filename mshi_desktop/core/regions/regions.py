"""The regions of a result: the merge tree, and what all its cuts share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Array
from mshi_desktop.core.levels.working import Working
from mshi_desktop.core.regions.hierarchy import Hierarchy


@dataclass(frozen=True, eq=False)
class Regions:
    """Each figure takes a pass over the image when first asked for, and is then kept."""

    working: Working
    hierarchy: Hierarchy
    connectivity: int

    @cached_property
    def sums(self) -> Array:
        """(base regions + 1, 1 + channels): the area, then the sums of the input's levels."""
        return algorithms.level_sums(self.hierarchy.base, self.hierarchy.count, self.working.levels)

    @cached_property
    def entropies(self) -> Array:
        """The entropy of the image of region means after 0, 1, 2, … merges, in bits."""
        tree = self.hierarchy
        sums = algorithms.subtree_sums(tree.parents, self.sums)
        return algorithms.merge_entropies(tree.parents, sums, tree.count, self.working.grid.size)

    @cached_property
    def edges(self) -> Array:
        """(E, 2): the base regions that are neighbours."""
        if self.connectivity == 4:
            return self.hierarchy.edges
        return algorithms.region_graph(self.hierarchy.base, self.connectivity).edges

    @cached_property
    def outer(self) -> Array:
        """The base regions that touch the border."""
        return algorithms.outer_labels(self.hierarchy.base)

    @cached_property
    def centres(self) -> Array:
        """(base regions + 1, 2): x and y of each centroid."""
        shapes = algorithms.measure_shapes(self.hierarchy.base, self.hierarchy.count)
        return np.concatenate([[(0, 0)], shapes.centres])

    @cached_property
    def inner_points(self) -> Array:
        """(base regions + 1, 2): x and y of a pixel well inside each."""
        return algorithms.inner_points(self.hierarchy.base, self.centres)[:, :2]
