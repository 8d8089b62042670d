"""Edits of what is known about the image: its nodata value, and its channels' names."""

import re
from collections.abc import Callable
from dataclasses import replace

from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.image import Image
from mshi_desktop.core.objects.patch import Patch
from mshi_desktop.core.objects.project import Plane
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
    work = with_images(work, lambda it: it.with_names(new) if it.channel_names == old else it)
    # A column's name is the channel's and one more word, such as "DAPI mean".
    column = re.compile(
        rf"(^\s*|,\s*| and ){re.escape(old[channel])}(?= \w+(\s*[<>=!≤≥]| (is|above|below) ))", re.I
    )
    recipe = work.project.recipe
    rules = tuple(
        rule._replace(condition=column.sub(lambda found: found[1] + new[channel], rule.condition))
        for rule in recipe.rules
    )
    recipe = recipe.model_copy(update={"rules": rules})
    return replace(work, project=replace(work.project, recipe=recipe))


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
