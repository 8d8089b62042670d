"""An image's correction: a project among the results, which no run writes to."""

from dataclasses import replace

import numpy as np

from mshi_desktop.api.recipes import first_project
from mshi_desktop.batch.folder import Folder, mark_beside, numbered_rules
from mshi_desktop.batch.items import Item
from mshi_desktop.batch.records import Mark
from mshi_desktop.core.editing.declaring import with_channel_names
from mshi_desktop.core.image import Image
from mshi_desktop.core.objects.project import Category, Project
from mshi_desktop.core.recipe import Recipe, Rule
from mshi_desktop.errors import MshiError
from mshi_desktop.files.projects.document import SavedView
from mshi_desktop.files.projects.loading import load_project
from mshi_desktop.files.projects.saving import save_project
from mshi_desktop.files.recipes.plan import by_number
from mshi_desktop.files.writing import make_folder


def save_correction(
    folder: Folder,
    item: Item,
    project: Project,
    finished: bool = False,
    view: SavedView | None = None,
    found_by: Recipe | None = None,
) -> None:
    """Keep an image's project, unless it is unfinished and just what the recipe gives.

    Args:
        found_by: the recipe as it was when the objects last changed, if it has changed since.
    """
    plan, path = folder.plan, folder.project_path(item)
    folder.settle()
    corrected = _is_corrected(folder, item, project, found_by or project.recipe)
    if not (corrected or finished):
        discard_correction(folder, item)
        return
    mark = Mark(
        corrected=corrected,
        finished=finished,
        own_scale=plan.scaled(project.scale).scale != plan.scale,
        own_rules=numbered_rules(project) != numbered_rules(plan),
        own_names=project.plane.image.reading.channel_names != plan.reading.channel_names,
        categories=sorted(categories_in_use(project)),
    )
    make_folder(path.parent)
    save_project(project, path, view)
    mark.write(mark_beside(path))


def discard_correction(folder: Folder, item: Item) -> None:
    path = folder.project_path(item)
    try:
        for each in (path, mark_beside(path)):
            each.unlink(missing_ok=True)
    except OSError as error:
        raise MshiError(f"Cannot remove {path}: {str(error.strerror).lower()}.") from error


def load_correction(folder: Folder, item: Item, mark: Mark) -> tuple[Project, SavedView]:
    """Return the image's project. Its objects and settings are its own for good.

    The categories are the folder's, and so are the rules, the scale and the channels' names
    unless it has its own.
    """
    plan, path = folder.plan, folder.project_path(item)
    try:
        project, view = load_project(path)
    except MshiError as error:
        raise MshiError(f"{error} To start this image afresh, remove {path}.") from error
    project = among_categories(project, plan.categories)
    names = plan.reading.channel_names
    if names and not mark.own_names and len(names) == len(project.plane.image.channel_names):
        project = with_channel_names(project, names)
    rules = project.recipe.rules if mark.own_rules else plan.recipe.rules
    recipe = project.recipe.model_copy(update={"rules": rules})
    project = replace(project, recipe=recipe, scale=project.scale if mark.own_scale else plan.scale)
    image = replace(project.plane.image, path=item.paths[0])
    return project.with_plane(
        image=replace(image, joined=item.paths if item.paths[1:] else ())
    ), view


def among_categories(project: Project, categories: tuple[Category, ...]) -> Project:
    """Give a project the folder's categories. Its objects and rules go by their numbers."""
    shared, rules = {each.number: each for each in categories}, numbered_rules(project)
    used, names = categories_in_use(project), {each.name for each in categories}
    for own in project.categories:
        if own.number in used and own.number not in shared:
            name = f"{own.name} ({own.number})" if own.name in names else own.name
            shared[own.number] = replace(own, name=name)
    renamed = tuple(Rule(shared[n].name, condition) for n, condition in rules if n in shared)
    recipe = project.recipe.model_copy(update={"rules": renamed})
    return replace(project, recipe=recipe, categories=by_number([*shared.values()]))


def categories_in_use(project: Project) -> set[int]:
    return {each.category for each in project.plane.objects if each.category > 0}


def same_pixels(first: Image, second: Image) -> bool:
    return np.array_equal(first.pixels, second.pixels, equal_nan=first.pixels.dtype.kind == "f")


def same_image(first: Image, second: Image) -> bool:
    alike = (first.channel_names, first.pixel_size) == (second.channel_names, second.pixel_size)
    return alike and same_pixels(first, second) and np.array_equal(first.valid, second.valid)


def _is_corrected(folder: Folder, item: Item, project: Project, found_by: Recipe) -> bool:
    """Compare with what the recipe gives, since a deleted object leaves no trace."""
    plan, plane = folder.plan, project.plane
    if (project.recipe, plan.scaled(project.scale).scale) != (plan.recipe, plan.scale):
        return True
    if plane.selection or not all(each.found for each in plane.objects):
        return True
    try:
        given = first_project(replace(plan, recipe=found_by), folder.read(item))[0].plane
    except MshiError:
        return True
    ours, theirs = ({(o.patch, o.category) for o in each.objects} for each in (plane, given))
    return ours != theirs or not same_image(plane.image, given.image)
