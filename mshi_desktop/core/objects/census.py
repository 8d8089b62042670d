"""The table of a project's objects, and the category that each has by hand or by rule."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mshi_desktop.core.objects.project import NEVER, Project, object_map
from mshi_desktop.core.regions.conditions import matching
from mshi_desktop.core.regions.measurements import Column, measure_labels
from mshi_desktop.errors import MshiError
from mshi_desktop.hooks import Tick, no_tick

TEXT_GROUPS = ("category", "name", "note")


@dataclass(frozen=True, eq=False)
class Census:
    project: Project
    measured: tuple[Column, ...]
    """Every measurement, with a row for each object."""
    categories: Mapping[int, int]
    """From an object's number to its category's, or to 0."""
    matches: Mapping[str, int | str]
    """For each category with a rule, how many objects meet it, or what is wrong with it."""
    totals: Mapping[int, tuple[int, int]]
    """For each category in use, how many objects it has and how many pixels."""

    @property
    def columns(self) -> tuple[Column, ...]:
        objects = self.project.plane.objects
        names = {category.number: category.name for category in self.project.categories}
        texts = {
            "category": [names.get(self.categories[each.number], "") for each in objects],
            "name": [each.name for each in objects],
            "note": [each.note for each in objects],
        }
        return (
            *self.measured[:1],
            *(Column(name, np.array(values, object), group=name) for name, values in texts.items()),
            *self.measured[1:],
        )

    @property
    def ruled(self) -> dict[int, int]:
        """`categories`, for only the objects that a rule gave one."""
        objects = (each for each in self.project.plane.objects if not each.category)
        return {o.number: self.categories[o.number] for o in objects if self.categories[o.number]}


def take_census(project: Project, previous: Census | None = None, tick: Tick = no_tick) -> Census:
    """Measure the objects, unless `previous` has done so, and apply the rules in their order."""
    objects, image = project.plane.objects, project.plane.image
    if previous and _measurable(previous.project) == _measurable(project):
        measured = previous.measured
    else:
        places = object_map(objects, image.shape)
        numbers = Column("object", np.array([each.number for each in objects], int), group="number")
        measured = (numbers, *measure_labels(image, places, len(objects), project.pixel_size, tick))

    assigned = np.array([each.category for each in objects], int)
    by_name = {category.name: category.number for category in project.categories}
    matches: dict[str, int | str] = {}
    for rule in project.recipe.rules:
        try:
            met = matching(measured, rule.condition)
        except MshiError as error:  # It may be written for another image's channels.
            matches[rule.category] = str(error)
            continue
        matches[rule.category] = int(met.sum())
        assigned[met & (assigned == 0)] = by_name[rule.category]
    assigned[assigned == NEVER] = 0
    categories = dict(zip(measured[0].values.tolist(), assigned.tolist(), strict=True))
    areas = np.array([each.patch.area for each in objects], int)
    totals = {
        n: (int((assigned == n).sum()), int(areas[assigned == n].sum()))
        for n in set(categories.values())
    }
    return Census(project, measured, categories, matches, totals)


def _measurable(project: Project) -> tuple[object, ...]:
    plane = project.plane
    return plane.image, project.pixel_size, [(each.number, each.patch) for each in plane.objects]
