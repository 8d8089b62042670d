"""What a division into regions loses of an image: the entropy of a level, given its region."""

import numpy as np
from scipy import sparse

from mshi_desktop.algorithms.histograms import entropy_of_counts
from mshi_desktop.algorithms.parallel import spread
from mshi_desktop.arrays import Array, Labels, Levels
from mshi_desktop.hooks import Tick, no_tick

BAND_PIXELS = 1 << 21


class Tally:
    """How many pixels of each level each region has. Label 0 is left out.

    >>> levels = np.array([[[0], [1], [2], [2]]], np.uint16)
    >>> tally = Tally.of(levels, np.array([[1, 1, 2, 2]]), 3)
    >>> tally.region_entropy, tally.layout_entropy
    (0.5, 1.0)
    """

    def __init__(self, tables: list[sparse.csr_array]) -> None:
        self._tables = tables  # (levels, labels) for each channel.

    @classmethod
    def of(cls, levels: Levels, labels: Labels, size: int, tick: Tick = no_tick) -> "Tally":
        """Count an image of `size` levels."""
        count, height = int(labels.max()) + 1, max(1, BAND_PIXELS // labels.shape[1])
        tables = [sparse.csr_array((size, count), dtype=np.int32)] * levels.shape[2]
        for top in range(0, len(labels), height):
            tick(top / len(labels))
            band = labels[top : top + height].ravel()
            owners = _one_hot(band, count, band > 0)

            def add(channel: int, top: int = top, owners: sparse.csr_array = owners) -> Array:
                values = _one_hot(levels[top : top + height, :, channel].ravel(), size)
                return values.T.tocsr() @ owners

            found = spread(add, range(len(tables)))
            tables = [old + new if top else new for old, new in zip(tables, found, strict=True)]
        return cls(tables)

    def merged(self, lookup: Array) -> "Tally":
        """Return the tally after each label has become its entry of `lookup`."""
        groups = _one_hot(lookup, int(lookup.max()) + 1)
        return Tally([table @ groups for table in self._tables])

    @property
    def layout_entropy(self) -> float:
        """The entropy of the regions' shares of the area, in bits."""
        return entropy_of_counts(self._tables[0].sum(axis=0))

    @property
    def region_entropy(self) -> float:
        """The regions' own entropies, weighted by area, in bits; the mean of the channels'."""
        joint = np.mean([entropy_of_counts(table.data) for table in self._tables])
        return max(0.0, round(float(joint) - self.layout_entropy, 12))


def _one_hot(indices: Array, width: int, counted: Array | bool = True) -> sparse.csr_array:
    ones = np.broadcast_to(counted, len(indices)).astype(np.int32)
    return sparse.csr_array((ones, indices, np.arange(len(indices) + 1)), (len(indices), width))
