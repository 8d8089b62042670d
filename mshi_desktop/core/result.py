"""What a run gives."""

from dataclasses import dataclass, field
from functools import cached_property

from mshi_desktop.arrays import Labels
from mshi_desktop.core.history import History
from mshi_desktop.core.image import Image
from mshi_desktop.core.method import Ending
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.core.step import Step


@dataclass(frozen=True, eq=False)
class Result:
    """The steps of a run, and the regions of its last step."""

    image: Image = field(repr=False)
    recipe: Recipe = field(repr=False)
    """As it was asked for."""
    used: Recipe
    """With each automatic value as it was chosen for this image."""
    history: History = field(repr=False)
    last: int
    """The index of the last step. The history may hold later ones, from another threshold."""
    ending: Ending | None
    """Why the run ended; None while it is still going."""

    @property
    def steps(self) -> tuple[Step, ...]:
        """The input, then each iteration."""
        return tuple(Step(self.history, index) for index in range(self.last + 1))

    @cached_property
    def labels(self) -> Labels:
        """(rows, columns): regions from 1, and 0 where a pixel is not valid."""
        return self.used.method.zones(self.history.working, self.history.state(self.last))

    @cached_property
    def classes(self) -> Labels | None:
        """Each pixel's class from 1, darkest first; None unless the method sorts values."""
        return self.used.method.classes(self.history.working, self.history.state(self.last))
