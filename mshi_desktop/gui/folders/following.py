"""How a folder's recipe follows what is done in the window."""

from contextlib import suppress
from dataclasses import replace

from mshi_desktop.core.objects.project import Project
from mshi_desktop.errors import MshiError
from mshi_desktop.files.reading import marks_of
from mshi_desktop.files.recipes.categories import rules_from
from mshi_desktop.files.recipes.plan import Handling, Plan


def plan_of(project: Project, base: Plan) -> Plan:
    """Return the plan that treats other files as this project's was. `base` gives the rest."""
    image = project.plane.image
    marks = marks_of(image.joined) if image.joined else None
    if marks and not (all(marks) and len({mark.casefold() for mark in marks}) == len(marks)):
        marks = None  # They differ in their folders, or in nothing that could pair others.
    plan = base.renamed(project.categories)
    handling = plan.handling.changed(pair=plan.handling.pair or marks if image.joined else None)
    if any(each.found for each in project.plane.objects):
        handling = _finding(handling, project)
    # A file of one plane is its own projection, so it cannot tell.
    projection = image.projected if image.planes > 1 else base.reading.projection
    reading = image.reading.changed(projection=projection, plane=0)
    reading = reading if base.every_plane else reading.changed(plane=image.plane)
    plan = replace(plan, recipe=project.recipe, reading=reading, handling=handling)
    return plan.scaled(project.scale)


def tuned(plan: Plan, first: Project, old: Project, new: Project, at_first: Handling) -> Plan:
    """Return the plan after an edit from `old` to `new`. An area of interest is the image's own.

    Args:
        first: the project as it was opened, when the plan's handling was `at_first`.
    """
    if (recipe := new.recipe.changed(area=None)) != old.recipe.changed(area=None):
        with suppress(MshiError):  # A rule may be half typed.
            rules_from(dict(recipe.rules))
            plan = replace(plan, recipe=recipe.changed(area=plan.recipe.preparation.area))
    if new.scale != old.scale:
        plan = plan.scaled(new.scale)
    if (reading := new.plane.image.reading) != old.plane.image.reading:
        declared = {name: getattr(reading, name) for name in ("nodata", "channel_names")}
        plan = replace(plan, reading=plan.reading.changed(**declared))
    objects, before = new.plane.objects, old.plane
    if objects == first.plane.objects != before.objects:  # Find Objects was undone.
        plan = replace(plan, handling=plan.handling.changed(find_objects=at_first.find_objects))
    elif any(each.found and each.number >= before.next_number for each in objects):
        plan = replace(plan, handling=_finding(plan.handling, new))
    return plan


def _finding(handling: Handling, project: Project) -> Handling:
    number = [each.category for each in project.plane.objects if each.found][-1]
    name = next((each.name for each in project.categories if each.number == number), None)
    return handling.changed(find_objects=True, find_category=name)
