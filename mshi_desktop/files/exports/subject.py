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
from mshi_desktop.drawing.scene import Scene, shows_merges
from mshi_desktop.drawing.tones import Tones
from mshi_desktop.errors import MshiError
from mshi_desktop.files.exports.things import Things, classes_of, objects_of, regions_of
from mshi_desktop.hooks import Tick, no_tick

Content = Literal["regions", "classes", "objects"]
CONTENTS: tuple[Content, ...] = ("regions", "classes", "objects")


class Looks(NamedTuple):
    """What the annotated picture shows."""

    outlines: bool = True
    colours: bool | None = None
    """Unless told, objects and classes are tinted, and regions are filled as in the scene."""
    numbers: bool = False
    names: bool = True
    notes: bool = True
    graph: bool = False
    legend: bool = True
    scale_bar: bool = True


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
    _kept: dict[Content, "Subject"] = field(default_factory=dict, init=False)

    @classmethod
    def of(
        cls, result: Result, content: Content = "regions", project: Project | None = None
    ) -> "Subject":
        """Return a result as it stands when its run ends.

        Its objects are those of the project's shown plane, or else those that Find Objects gives.
        """
        image, work = result.image, project and Work(project)
        scene = Scene(image, Tones.of(image), result, Position(result.last), work=work)
        return cls(result, None, scene, content)

    def about(self, content: Content) -> "Subject":
        """Return this subject with another content. Several exports share what that measures."""
        if content == self.content:
            return self
        return self._kept.setdefault(content, replace(self, content=content))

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
        work = use_recipe(Work(Project(recipe, (Plane(self.image),))), recipe, CATEGORIES)
        found = find(recipe.preparation.limit(self.image), recipe.finding)
        return take_found(work, found.labels).project

    @cached_property
    def things(self) -> Things:
        result = self.result
        if self.content == "objects":
            return objects_of(self.project)
        if self.content == "regions":
            classes = None if shows_merges(self.regions, result) else result.classes
            return regions_of(self.image, self.regions, classes, self.pixel_size)
        if result.classes is None:
            raise MshiError(
                f"{result.used.method.title} gave no classes; export the regions, or use a method "
                "that sorts values, such as Otsu."
            )
        return classes_of(self.image, result.classes, self.pixel_size)
