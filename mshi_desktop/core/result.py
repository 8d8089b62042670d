"""What a run gives."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral
from typing import NamedTuple

from mshi_desktop import algorithms
from mshi_desktop.arrays import Labels, Mask
from mshi_desktop.core.deferred import Deferred
from mshi_desktop.core.history import History
from mshi_desktop.core.image import Image
from mshi_desktop.core.method import Ending
from mshi_desktop.core.objects.selection import Click, Selector, checked_clicks
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.core.regions.cut import Cut
from mshi_desktop.core.regions.hierarchy import build_hierarchy
from mshi_desktop.core.regions.measurements import Measurements, measure
from mshi_desktop.core.regions.regions import Regions
from mshi_desktop.core.step import Step
from mshi_desktop.errors import MshiError
from mshi_desktop.hooks import Tick, no_tick


class Start(NamedTuple):
    """What preparing an image gives. `Result` describes each part."""

    used: Recipe
    history: History
    earlier: Result | None


@dataclass(frozen=True, eq=False)
class Result:
    """The steps of a run, and the regions of its last step."""

    image: Image = field(repr=False)
    recipe: Recipe
    """As it was asked for."""
    start: Deferred[Start] = field(repr=False)
    """A run that was stopped while preparing returns at once, and prepares on first use."""
    last: int = 0
    """The index of the last step. The history may hold later ones, from another threshold."""
    ending: Ending | None = None
    """Why the run ended; None while it is still going."""
    regions: Regions | None = field(default=None, repr=False)
    """None if the run did not build them. `cut` then builds its own."""

    @property
    def used(self) -> Recipe:
        """The recipe, with each automatic value as it was chosen for this image."""
        return self.start.get().used

    @property
    def history(self) -> History:
        return self.start.get().history

    @property
    def earlier(self) -> Result | None:
        """The run whose last step this one started from, if the recipe has an earlier method."""
        return self.start.get().earlier

    @property
    def steps(self) -> tuple[Step, ...]:
        """The input, then each iteration."""
        return tuple(Step(self.history, index) for index in range(self.last + 1))

    @property
    def cancelled(self) -> bool:
        """Whether the run was stopped before its method ended it."""
        return self.ending is not None and self.ending.reason == "cancelled"

    @cached_property
    def labels(self) -> Labels:
        """(rows, columns): the regions at the recipe's Detail from 1, and 0 where not valid."""
        if self.regions is None and self.used.regions.keep_zones:
            return self.used.method.zones(self.history.working, self.history.state(self.last))
        return self.cut()

    @cached_property
    def classes(self) -> Labels | None:
        """Each pixel's class from 1, darkest first; None unless the method sorts values."""
        return Step(self.history, self.last).classes

    def cut(self, detail: float | None = None, regions: int | None = None) -> Labels:
        """Return the labels at a Detail from 0 to 1, or with a count of regions.

        Cuts are nested. A count is held to those that exist.
        """
        return self.cut_at(detail, regions).labels()

    def measure(self, detail: float | None = None, regions: int | None = None) -> Measurements:
        """Return the table of the regions that `cut` gives for the same arguments."""
        return measure(self.image, self.cut_at(detail, regions))

    def cut_at(self, detail: float | None = None, regions: int | None = None) -> Cut:
        """Return that level of the merge tree itself, with its graph."""
        tree = self._regions.hierarchy
        if regions is None:
            settings = self.used.regions
            detail = (settings if detail is None else settings.changed(detail=detail)).detail
            return Cut(self._regions, tree.merges_at(detail))
        if detail is not None:
            raise MshiError("Give either detail or regions, not both.")
        if not isinstance(regions, Integral):
            raise MshiError(f"regions must be a whole number, not {regions!r}.")
        return Cut(self._regions, min(max(tree.count - int(regions), 0), tree.merges))

    def select(self, clicks: Iterable[Click]) -> Mask:
        """Return the mask of the object that (row, column, on_object) clicks point at.

        Each click corrects the answer to those before it, so their order counts.
        """
        shape = self.image.shape
        hints = checked_clicks(clicks, shape)
        return self.selector.select(hints).whole(shape)

    @cached_property
    def selector(self) -> Selector:
        """Selects with strokes and frames too, and gives only the box around the object."""
        return Selector(self._regions)

    def with_regions(self, tick: Tick = no_tick) -> Result:
        """Return this result with its regions built."""
        return self if self.regions else replace(self, regions=self._build_regions(tick))

    @cached_property
    def _regions(self) -> Regions:
        return self.regions or self._build_regions(no_tick)

    def _build_regions(self, tick: Tick) -> Regions:
        return algorithms.stoppable(self._merge_zones, self.image.valid.size, tick)

    def _merge_zones(self, tick: Tick) -> Regions:
        working, settings = self.history.working, self.used.regions
        zones = self.used.method.zones(working, self.history.state(self.last, tick))
        hierarchy = build_hierarchy(working, zones, settings.min_size, settings.keep_spots, tick)
        return Regions(working, hierarchy, settings.connectivity)
