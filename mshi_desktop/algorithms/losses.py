"""What a division into regions loses of an image: the entropy of a level, given its region."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from mshi_desktop.algorithms.histograms import entropy_of_counts
from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.parallel import spread, stoppable
from mshi_desktop.arrays import Array, Labels, Levels
from mshi_desktop.hooks import Tick, no_tick


class _Pairs(NamedTuple):
    """Each (label, level) that one channel has, and how often."""

    labels: Array
    levels: Array
    counts: Array


class Tally:
    """How many pixels of each level each region has. Label 0 is left out.

    >>> levels = np.array([[[0], [1], [2], [2]]], np.uint16)
    >>> tally = Tally.of(levels, np.array([[1, 1, 2, 2]]), 3)
    >>> tally.region_entropy, tally.layout_entropy
    (0.5, 1.0)
    """

    def __init__(self, channels: list[_Pairs], size: int) -> None:
        self._channels, self._size = channels, size

    @classmethod
    def of(cls, levels: Levels, labels: Labels, size: int, tick: Tick = no_tick) -> Tally:
        """Count an image of `size` levels."""
        flat, each_once = np.require(labels, np.int32, ["C", "W"]).ravel(), np.zeros(0, np.int32)

        def count(channel: int) -> _Pairs:
            return _Pairs(*_summed(flat, levels[..., channel].flatten(), each_once, size))

        channels = range(levels.shape[2])
        return cls(stoppable(lambda own: spread(count, channels, own), flat.size, tick), size)

    def merged(self, lookup: Array) -> Tally:
        """Return the tally after each label has become its entry of `lookup`."""

        def join(old: _Pairs) -> _Pairs:
            labels = lookup.astype(np.int32)[old.labels]
            return _Pairs(*_summed(labels, old.levels, old.counts, self._size))

        return Tally(spread(join, self._channels), self._size)

    @cached_property
    def layout_entropy(self) -> float:
        """The entropy of the regions' shares of the area, in bits."""
        return entropy_of_counts(np.bincount(self._channels[0].labels, self._channels[0].counts))

    @property
    def region_entropy(self) -> float:
        """The regions' own entropies, weighted by area, in bits; the mean of the channels'."""
        joint = np.mean([entropy_of_counts(each.counts) for each in self._channels])
        return max(0.0, round(float(joint) - self.layout_entropy, 12))


@kernel
def _summed(labels: Array, levels: Array, counts: Array, size: int) -> tuple[Array, Array, Array]:
    """Add up the counts of equal pairs; with no counts, each is 1. Sorts by label, by counting."""
    ends = np.zeros(labels.max() + 2, np.int32)
    for label in labels:
        ends[label + 1] += 1
    for label in range(1, len(ends)):
        ends[label] += ends[label - 1]
    ordered, weights = np.empty_like(levels), np.empty_like(counts)
    for index, label in enumerate(labels):
        ordered[ends[label]] = levels[index]
        if len(counts):
            weights[ends[label]] = counts[index]
        ends[label] += 1

    # Only the pages that are written take memory.
    owners, sums = np.empty(len(labels), np.int32), np.empty(len(labels), np.int32)
    histogram, found = np.zeros(size, np.int32), 0
    for label in range(1, len(ends) - 1):
        first = found
        for index in range(ends[label - 1], ends[label]):
            level = ordered[index]
            ordered[found] = level
            found += histogram[level] == 0
            histogram[level] += weights[index] if len(counts) else 1
        for index in range(first, found):
            owners[index], sums[index] = label, histogram[ordered[index]]
            histogram[ordered[index]] = 0
    return owners[:found].copy(), ordered[:found].copy(), sums[:found].copy()
