"""Edits of what is known about the image: its nodata value, and its channels' names."""

import re
from collections.abc import Callable
from dataclasses import replace

from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.image import Image
from mshi_desktop.core.objects.patch import Patch
from mshi_desktop.core.objects.project import Plane, Project
from mshi_desktop.core.reading import Reading
from mshi_desktop.errors import MshiError


def with_images(work: Work, change: Callable[[Image], Image]) -> Work:
    """Change the image of every plane. Objects lose the pixels that are then not valid."""
    planes = tuple(_on(plane, change(plane.image)) for plane in work.project.planes)
    changed = Work(replace(work.project, planes=planes))
    return changed.picking({each.number for each in changed.plane.objects} & {*work.picked})


def rename_channel(work: Work, channel: int, name: str) -> Work:
    """Rename a channel, counted from 0, in the images and in the rules that measure it."""
    old = work.plane.image.channel_names
    try:
        new = Reading(channel_names=(*old[:channel], name, *old[channel + 1 :])).channel_names
    except MshiError:
        raise MshiError("Each channel needs a name of its own.") from None
    assert new
    return replace(work, project=with_channel_names(work.project, new))


def with_channel_names(project: Project, new: tuple[str, ...]) -> Project:
    """Give the channels other names, in the images and in the rules that measure them."""
    old = project.plane.image.channel_names
    planes = tuple(
        replace(each, image=each.image.with_names(new)) if each.image.channel_names == old else each
        for each in project.planes
    )
    # A column's name is the channel's and one more word, such as "DAPI mean".
    names = "|".join(f"({re.escape(name)})" for name in old)
    column = re.compile(
        rf"(^\s*|,\s*| and )(?:{names})(?= \w+(?:\s*[<>=!≤≥]| (?:is|above|below) ))", re.I
    )

    def renamed(found: re.Match[str]) -> str:
        assert found.lastindex
        return found[1] + new[found.lastindex - 2]

    rules = tuple(
        rule._replace(condition=column.sub(renamed, rule.condition))
        for rule in project.recipe.rules
    )
    recipe = project.recipe.model_copy(update={"rules": rules})
    return replace(project, planes=planes, recipe=recipe)


def _on(plane: Plane, image: Image) -> Plane:
    def valid(patch: Patch) -> Patch:
        kept = patch.mask & image.valid[patch.box]
        return patch if kept.sum() == patch.area else Patch.of(kept, patch.top, patch.left)

    objects = (replace(each, patch=valid(each.patch)) for each in plane.objects)
    return replace(
        plane,
        image=image,
        objects=tuple(each for each in objects if each.patch),
        selection=valid(plane.selection),
    )
