"""The user's work, as immutable values. An edit maps a project to a project."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from mshi_desktop.arrays import Labels
from mshi_desktop.core.image import Image, PixelSize
from mshi_desktop.core.objects.patch import NOTHING, Patch
from mshi_desktop.core.reading import Reading
from mshi_desktop.core.recipe import Recipe

NEVER = -1
"""As an object's category: none, whatever the rules say."""


@dataclass(frozen=True)
class Category:
    number: int
    """From 1, and lasting. Numbers up to 9 are also its key."""
    name: str
    colour: str
    """As #rrggbb."""


@dataclass(frozen=True)
class Object:
    """Pixels that the user keeps. No run or Detail has any say in them."""

    number: int
    patch: Patch
    category: int = 0
    """The one given by hand, or `NEVER`; with 0, the recipe's rules decide."""
    name: str = ""
    note: str = ""
    found: bool = False
    """Whether it is still as Find objects left it, so that finding again may replace it."""

    def edited(self, **parts: Any) -> Object:
        changed = replace(self, **parts)
        return self if changed == self else replace(changed, found=False)


@dataclass(frozen=True)
class Plane:
    """An image and its objects, which never overlap and hold only valid pixels."""

    image: Image
    objects: tuple[Object, ...] = ()
    """In the order of their numbers."""
    selection: Patch = NOTHING
    """What is being selected, and is not yet an object."""
    next_number: int = 1

    @property
    def has_work(self) -> bool:
        return bool(self.objects or self.selection)

    def object_at(self, row: int, column: int) -> Object | None:
        return next((each for each in self.objects if each.patch.holds(row, column)), None)


@dataclass(frozen=True)
class Project:
    recipe: Recipe
    planes: tuple[Plane, ...]
    """The shown one, and every other that has work."""
    shown: int = 0
    categories: tuple[Category, ...] = ()
    scale: PixelSize | None = None
    """Set by the user, in place of the file's."""

    @property
    def plane(self) -> Plane:
        return self.planes[self.shown]

    @property
    def pixel_size(self) -> PixelSize | None:
        return self.scale or self.plane.image.pixel_size

    @property
    def reading(self) -> Reading:
        """What reads a file as the shown plane was read, with the user's pixel size."""
        reading, size = self.plane.image.reading, self.scale
        return (
            reading.changed(pixel_size=(size.x, size.y), pixel_unit=size.unit) if size else reading
        )

    def held(self, place: tuple[int, bool]) -> Plane | None:
        """Return the plane at an `Image.place`, if the project has it."""
        return next((each for each in self.planes if each.image.place == place), None)

    def showing(self, image: Image) -> Project:
        """Turn to another plane of the file, and keep the work of every one."""
        if image.place == self.plane.image.place:
            return self
        shown = self.held(image.place) or Plane(image.declared_like(self.plane.image))
        others = (each for each in self.planes if each.has_work and each is not shown)
        planes = sorted([shown, *others], key=lambda each: each.image.place)
        return replace(self, planes=tuple(planes), shown=planes.index(shown))

    def with_plane(self, **parts: Any) -> Project:
        planes = list(self.planes)
        planes[self.shown] = replace(self.plane, **parts)
        return replace(self, planes=tuple(planes))


def handiwork(project: Project) -> tuple[object, ...]:
    """Return what the user made by hand, whichever plane is shown."""
    image, recipe = project.plane.image, project.recipe
    planes = [(p.image.place, p.objects, p.selection) for p in project.planes if p.has_work]
    declared = image.nodata, image.renamed and image.channel_names, project.scale
    return planes, declared, project.categories, recipe.rules, recipe.preparation.area


def same_work(first: Project, second: Project) -> bool:
    """Tell whether two projects differ at most in the plane that is shown."""
    return first.recipe == second.recipe and handiwork(first) == handiwork(second)


@lru_cache(maxsize=1)
def object_map(objects: tuple[Object, ...], shape: tuple[int, int]) -> Labels:
    """Return each pixel's place in `objects`, from 1, and 0 elsewhere. Do not change it."""
    places = np.zeros(shape, np.int32)
    for place, each in enumerate(objects, 1):
        np.copyto(places[each.patch.box], place, where=each.patch.mask)
    return places
