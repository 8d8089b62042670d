"""The regions that are left after some of the merges."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Array, Labels, Levels
from mshi_desktop.core.regions.regions import Regions

COARSE_PIXELS = 1 << 18


@dataclass(frozen=True, eq=False)
class Cut:
    """One level of the merge tree. Its tables are indexed by label, and entry 0 means nothing.

    Apart from `labels`, they come from the base regions' figures, not from the pixels.
    """

    regions: Regions
    merges: int

    @property
    def count(self) -> int:
        return self.regions.hierarchy.count - self.merges

    @cached_property
    def lookup(self) -> Array:
        """The label of each base region."""
        return self.regions.hierarchy.lookup(self.merges)

    def labels(self, stride: int = 1) -> Labels:
        """Return a new label image, of every pixel or of every `stride`-th."""
        base = self.regions.hierarchy.base
        rows, columns = (np.arange(0, length, stride) for length in base.shape)
        return algorithms.look_up(base, rows, columns, self.lookup)

    @cached_property
    def areas(self) -> Array:
        return self._summed(self.regions.sums[:, 0])

    @cached_property
    def means(self) -> Levels:
        """(labels, channels): the mean of the input's levels, rounded half up."""
        sums = np.column_stack([self._summed(sums) for sums in self.regions.sums.T[1:]])
        areas = np.maximum(self.areas, 1)[:, np.newaxis]
        return ((2 * sums + areas) // (2 * areas)).astype(np.uint16)

    @cached_property
    def counts(self) -> Array:
        """The histogram of the image of region means: (channels, levels)."""
        size = self.regions.working.grid.size
        return np.array([np.bincount(means, self.areas[1:], size) for means in self.means[1:].T])

    @cached_property
    def leaders(self) -> Array:
        """Each region's largest base region, which stays the same over many merges."""
        by_area = np.argsort(self.regions.sums[:, 0], kind="stable")
        leaders = np.zeros(self.count + 1, np.intp)
        leaders[self.lookup[by_area]] = by_area
        return leaders

    @cached_property
    def edges(self) -> Array:
        """(E, 2): the regions that are neighbours, the smaller label first."""
        first, second = self.lookup[self.regions.edges.T].astype(np.int64)
        keys = (np.minimum(first, second) << 32 | np.maximum(first, second))[first != second]
        keys.sort()
        keys = keys[np.diff(keys, prepend=-1) > 0]
        return np.column_stack([keys >> 32, keys & 0xFFFFFFFF])

    @cached_property
    def degrees(self) -> Array:
        return np.bincount(self.edges.ravel(), minlength=self.count + 1)

    @cached_property
    def containers(self) -> Array:
        """The nearest region that surrounds each one, or 0."""
        return algorithms.containers(self.edges, self.count, self.lookup[self.regions.outer])

    def neighbours(self, label: int) -> Array:
        first, second = self.edges.T
        return np.concatenate([first[second == label], second[first == label]])

    @cached_property
    def inner_points(self) -> Array:
        """(labels, 2): x and y of a pixel well inside each region. A centroid may lie outside."""
        regions = self.regions
        stride = math.ceil(math.sqrt(regions.hierarchy.base.size / COARSE_PIXELS))
        moments = regions.centres * regions.sums[:, :1]
        centres = np.column_stack([np.bincount(self.lookup, moment) for moment in moments.T])
        centres = centres / (np.maximum(self.areas, 1)[:, np.newaxis] * stride)
        found = algorithms.inner_points(self.labels(stride), centres)
        points = (found[:, :2] - 0.5) * stride + 0.5
        # A coarse copy is enough for broad regions. Thin ones fall through its gaps.
        thin = found[:, 2] < 2
        if stride > 1 and thin[1:].any():
            points[thin] = regions.inner_points[self.leaders[thin]]
        return points

    @property
    def layout_entropy(self) -> float:
        """The entropy of the regions' shares of the area, in bits: the cost of describing them."""
        return algorithms.entropy_of_counts(self.areas[1:])

    def _summed(self, of_base: Array) -> Array:
        return np.bincount(self.lookup, of_base).astype(np.int64)
