"""One step of a run."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mshi_desktop.arrays import Array, Labels, Levels
from mshi_desktop.core.history import History
from mshi_desktop.core.levels.working import WHOLE
from mshi_desktop.core.method import ENTROPY, Method
from mshi_desktop.core.views import Views
from mshi_desktop.hooks import Tick, no_tick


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
        if palette := self.history.records[self.index].palette:
            return palette.pixels()
        working = self.history.working
        return working.pixels(self.levels) if self.index else working.image.pixels.copy()

    @property
    def classes(self) -> Labels | None:
        """Each pixel's class from 1, darkest first; None unless this step sorted the values."""
        palette = self.history.records[self.index].palette
        return palette.sort(WHOLE, no_tick) if palette else None

    def views(self, tick: Tick = no_tick) -> Views:
        """Return what the method shows of this step besides its picture."""
        history = self.history
        if type(history.method).views is Method.views:  # A dropped step is then not needed.
            return Views()
        return history.method.views(history.working, history.state(self.index, tick))
