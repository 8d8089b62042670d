"""What is exported."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from mshi_desktop.core.editing.categories import use_recipe
from mshi_desktop.core.editing.correcting import keep
from mshi_desktop.core.editing.gathering import take_found
from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.image import Image, PixelSize
from mshi_desktop.core.objects.finding import find
from mshi_desktop.core.objects.project import Plane, Project
from mshi_desktop.core.regions.cut import Cut
from mshi_desktop.core.result import Result
from mshi_desktop.core.timeline import Position
from mshi_desktop.drawing.palette import CATEGORIES
from mshi_desktop.drawing.scene import Overlays, Scene, shows_merges
from mshi_desktop.drawing.tones import Tones
from mshi_desktop.errors import MshiError
from mshi_desktop.files.exports.things import Things, classes_of, objects_of, regions_of
from mshi_desktop.files.projects.document import SavedView
from mshi_desktop.files.projects.views import saved_tones
from mshi_desktop.hooks import Tick, no_tick

Content = Literal["regions", "classes", "objects"]
CONTENTS: tuple[Content, ...] = ("regions", "classes", "objects")
LACKING = {
    "classes": "There are no classes to export; use a method that sorts values, such as Otsu.",
    "objects": "There are no objects to export; select one, or use Find Objects.",
}


def has_classes(result: Result) -> bool:
    return result.history.records[result.last].palette is not None


class Looks(NamedTuple):
    """What the annotated picture shows."""

    outlines: bool | None = None
    colours: bool | None = None
    """Unless told, objects and classes have both, and regions are drawn as in the scene."""
    numbers: bool = False
    names: bool = True
    notes: bool = True
    graph: bool = False
    legend: bool = True
    scale_bar: bool = True

    def following(self, overlays: Overlays) -> Looks:
        """Return these looks with the numbers and the graph as the window shows them."""
        return self._replace(numbers=overlays.numbers > 0, graph=overlays.graph > 0)


@dataclass(frozen=True, eq=False)
class Subject:
    result: Result
    cut: Cut | None
    """The regions at the chosen Detail; None for those of the result's own recipe."""
    scene: Scene
    """How things are drawn, and which step is the current one. Without work, objects are found."""
    content: Content = "regions"
    looks: Looks = field(default_factory=Looks)
    tick: Tick = no_tick
    _kept: dict[Content, Subject] = field(default_factory=dict, init=False)

    @classmethod
    def of(
        cls, result: Result, content: Content = "regions", project: Project | None = None
    ) -> Subject:
        """Return a result as it stands when its run ends.

        Its objects are those of the project's shown plane, or else those that Find Objects gives.
        """
        image, work = result.image, Work(project) if project else None
        scene = Scene(image, Tones.of(image), result, Position(result.last), work=work)
        return cls(result, None, scene, content)

    def seen_as(self, view: SavedView) -> Subject:
        """Return this subject with the contrast and the overlays that a project was saved with."""
        overlays = Overlays(**{k: v for k, v in view.overlays.items() if k in Overlays._fields})
        scene = replace(self.scene, tones=saved_tones(self.scene.tones, view), overlays=overlays)
        return replace(self, scene=scene, looks=Looks().following(overlays))

    def at_step(self, step: int | None) -> Subject:
        """Return this subject with the timeline at a step, where 0 is the input."""
        if step is None:
            return self
        if step not in range(self.result.last + 1):
            raise MshiError(f"step must be from 0 to {self.result.last} in this run, not {step!r}.")
        return replace(self, scene=replace(self.scene, position=Position(int(step)), cut=None))

    def about(self, content: Content) -> Subject:
        """Return this subject with another content. Several exports share what that measures."""
        if content == self.content:
            return self
        return self._kept.setdefault(content, replace(self, content=content))

    def has(self, content: Content) -> bool:
        """Tell, without any work, whether there is such a thing to export."""
        if content == "classes":
            return has_classes(self.result)
        work = self.scene.work
        return content == "regions" or not work or bool(work.plane.objects or work.plane.selection)

    @property
    def outlined(self) -> bool:
        usual = self.content != "regions" or self.scene.overlays.outlines > 0
        return usual if self.looks.outlines is None else self.looks.outlines

    @property
    def coloured(self) -> bool:
        overlays = self.scene.overlays
        usual = self.content != "regions" or overlays.means > 0 or overlays.distinct > 0
        return usual if self.looks.colours is None else self.looks.colours

    @property
    def image(self) -> Image:
        return self.result.image

    @property
    def pixel_size(self) -> PixelSize | None:
        return self.scene.work.project.pixel_size if self.scene.work else self.image.pixel_size

    @cached_property
    def regions(self) -> Cut:
        return self.cut or self.result.cut_at()

    @cached_property
    def project(self) -> Project:
        """With its selection as one more object."""
        if work := self.scene.work:
            free = work.plane.selection and work.permit(taking=False)(work.plane.selection)
            return (keep(work) if free else work).project
        recipe = self.result.recipe
        found = find(recipe.preparation.limit(self.image), recipe.finding, self.tick)
        return take_found(self.blank_work, found.labels).project

    @property
    def blank_work(self) -> Work:
        """A project of the result's image and recipe, with no objects."""
        recipe = self.result.recipe
        return use_recipe(Work(Project(recipe, (Plane(self.image),))), recipe, CATEGORIES)

    @cached_property
    def things(self) -> Things:
        result = self.result
        if self.content == "objects":
            return objects_of(self.project)
        if self.content == "regions":
            classes = None if shows_merges(self.regions, result) else result.classes
            return regions_of(self.image, self.regions, classes, self.pixel_size)
        if result.classes is None:
            raise MshiError(LACKING["classes"])
        return classes_of(self.image, result.classes, self.pixel_size)
