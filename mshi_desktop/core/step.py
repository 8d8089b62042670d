"""One step of a run."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mshi_desktop.arrays import Array, Levels
from mshi_desktop.core.history import History
from mshi_desktop.core.method import ENTROPY


@dataclass(frozen=True)
class Step:
    """The input (index 0), or the image after `index` iterations."""

    history: History = field(repr=False)
    index: int

    @property
    def quantities(self) -> Mapping[str, float]:
        """The numbers recorded at this step. The method's `quantities` give titles and units."""
        return self.history.records[self.index].quantities

    @property
    def entropy(self) -> float:
        """Bits a pixel, counted on the working levels."""
        return self.quantities[ENTROPY.key]

    @property
    def counts(self) -> Array:
        """The histogram of the working levels: (channels, levels)."""
        return self.history.records[self.index].counts

    @property
    def levels(self) -> Levels:
        """The picture on the working levels. Do not change it."""
        return self.history.state(self.index).levels

    @property
    def pixels(self) -> Array:
        """A new array of the picture, with the image's shape, type and units."""
        working = self.history.working
        return working.pixels(self.levels) if self.index else working.image.pixels.copy()
