"""The regions, the classes or the objects in one form, so that each format is written once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mshi_desktop.algorithms import tracing
from mshi_desktop.arrays import Array, Labels
from mshi_desktop.core.image import Image, PixelSize
from mshi_desktop.core.objects.census import take_census
from mshi_desktop.core.objects.project import Category, Project, object_map
from mshi_desktop.core.regions.cut import Cut
from mshi_desktop.core.regions.measurements import Column, measure, measure_labels
from mshi_desktop.drawing.palette import CATEGORIES, UNSORTED


@dataclass(frozen=True)
class Thing:
    number: int
    """As the window shows it. Objects' and classes' numbers may have gaps."""
    category: Category | None = None
    name: str = ""
    note: str = ""
    automatic: bool = True
    """Whether no hand has shaped it."""

    @property
    def colour(self) -> str:
        return self.category.colour if self.category else UNSORTED


@dataclass(frozen=True, eq=False)
class Things:
    word: str
    """What one of them is called: "region", "class" or "object"."""
    image: Image
    places: Labels
    """Each pixel's place in `each`, from 1, and 0 elsewhere. Do not change it."""
    each: Sequence[Thing]
    categories: tuple[Category, ...]
    measure: Callable[[], Sequence[Column]]

    def __len__(self) -> int:
        return len(self.each)

    @cached_property
    def measured(self) -> Sequence[Column]:
        """Every measurement, with a row for each thing."""
        return self.measure()

    def numbered(self) -> Labels:
        """Return a label image of their numbers."""
        if not self.each or self.each[-1].number == len(self):
            return self.places
        return np.array([0, *(thing.number for thing in self.each)], np.int32)[self.places]

    @cached_property
    def rings(self) -> tracing.Rings:
        return tracing.trace_rings(self.places)

    def polygons(self) -> Iterator[list[list[Array]]]:
        """Yield each one's parts, each as its outline and then its holes."""
        return self.rings.polygons(len(self))


def regions_of(image: Image, cut: Cut, classes: Labels | None, size: PixelSize | None) -> Things:
    """Return the regions. If they are the parts of `classes`, those are their categories."""
    places, of_region = cut.labels(), np.zeros(cut.count + 1, np.int32)
    if classes is not None:
        of_region[places] = classes
    categories = _class_categories(int(of_region.max()))
    choices = (None, *categories)
    each = [Thing(number, choices[c]) for number, c in enumerate(of_region[1:].tolist(), 1)]
    return Things(
        "region", image, places, each, categories, lambda: measure(image, cut, size).columns[1:]
    )


def classes_of(image: Image, classes: Labels, size: PixelSize | None) -> Things:
    """Return the classes that have any pixel."""
    used = np.bincount(classes.ravel()) > 0
    used[0] = False
    places, categories = np.cumsum(used, dtype=np.int32)[classes], _class_categories(len(used) - 1)
    each = [Thing(category.number, category) for category in categories if used[category.number]]
    return Things(
        "class",
        image,
        places,
        each,
        categories,
        lambda: measure_labels(image, places, len(each), size),
    )


def objects_of(project: Project) -> Things:
    """Return the shown plane's objects, each with the category that a hand or a rule gave it."""
    image, objects = project.plane.image, project.plane.objects
    census = take_census(project) if project.recipe.rules else None
    by_number = {category.number: category for category in project.categories}
    each = [
        Thing(
            one.number,
            by_number.get(census.categories[one.number] if census else one.category),
            one.name,
            one.note,
            one.found,
        )
        for one in objects
    ]
    return Things(
        "object",
        image,
        object_map(objects, image.shape),
        each,
        project.categories,
        lambda: (census or take_census(project)).measured[1:],
    )


def _class_categories(count: int) -> tuple[Category, ...]:
    return tuple(
        Category(number, f"class {number}", CATEGORIES[(number - 1) % len(CATEGORIES)])
        for number in range(1, count + 1)
    )
