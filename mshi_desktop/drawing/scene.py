"""Everything that decides what the image panel shows, as one value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.gradual import Unfinished
from mshi_desktop.core.image import Image
from mshi_desktop.core.objects.patch import NOTHING, Patch
from mshi_desktop.core.regions.cut import Cut
from mshi_desktop.core.result import Result
from mshi_desktop.core.sorting.palette import Palette
from mshi_desktop.core.timeline import Position
from mshi_desktop.core.views import Edges
from mshi_desktop.drawing.tones import Tones


class Overlays(NamedTuple):
    """The opacity of each overlay, from 0 (hidden) to 1."""

    outlines: float = 0.9
    means: float = 0.0
    distinct: float = 0.0
    numbers: float = 0.0
    graph: float = 0.0
    objects: float = 1.0


@dataclass(frozen=True)
class Scene:
    image: Image
    tones: Tones
    result: Result | None = None
    position: Position = field(default_factory=Position)
    cut: Cut | None = None
    """The regions at `position`, if that lies among the merges."""
    browsing: bool = False
    """Whether the timeline led here. Merges then show the image whose entropy the curve plots."""
    changes: bool = False
    """Show what the latest step changed, instead of its picture."""
    overlays: Overlays = field(default_factory=Overlays)
    hovered: int = 0
    """A label of `cut`."""
    chosen: tuple[Cut, tuple[int, ...]] | None = None
    """Labels that are marked in the table, and the cut that they belong to."""
    work: Work | None = None
    ruled: Mapping[int, int] = field(default_factory=dict)
    """From an object's number to the category that a rule gave it."""
    preview: tuple[Patch, Patch] = (NOTHING, NOTHING)
    """The pixels that a click would gain, and those that it would lose."""
    edges: Edges | None = None
    """The boundaries that the method has drawn at this step."""
    draft: Palette | None = None
    """The outcome of settings that have not been run yet. It is shown instead of the result."""
    filling: Unfinished | None = None
    """The step under way, which is shown instead of the one before."""

    @property
    def sorted(self) -> bool:
        """Whether the regions in view are the parts of classes, which the last step shows best."""
        return bool(self.cut and self.result and not shows_merges(self.cut, self.result))


def shows_merges(cut: Cut, result: Result) -> bool:
    """Tell whether a cut differs from the classes of the last step, if that has any."""
    settings = result.used.regions
    return bool(cut.merges or settings.min_size != 1 or not result.used.method.sorts)
