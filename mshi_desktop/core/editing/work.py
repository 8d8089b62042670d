"""What an edit changes, and the one place where objects gain and lose pixels."""

import weakref
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mshi_desktop.core.objects.patch import NOTHING, Patch
from mshi_desktop.core.objects.project import Object, Plane, Project, object_map
from mshi_desktop.core.objects.selection import Hint, Selector

SELECTION = 0
"""Where an object's number is expected: the selection instead."""


@dataclass(frozen=True)
class Clicks:
    """The hints that are shaping the selection or an object. Any other edit forgets them."""

    target: int
    base: Patch
    """What the target was before the first of them."""
    hints: tuple[Hint, ...]
    selector: weakref.ref[Selector]
    """Weak, so that the undo list keeps no old result alive."""


@dataclass(frozen=True)
class Work:
    """A project, and what in it is in hand. This is what undo restores."""

    project: Project
    picked: tuple[int, ...] = ()
    """The numbers of the objects that commands apply to. Empty while there is a selection."""
    clicks: Clicks | None = None

    @property
    def plane(self) -> Plane:
        return self.project.plane

    @property
    def picked_objects(self) -> list[Object]:
        picked = set(self.picked)
        return [each for each in self.plane.objects if each.number in picked]

    @property
    def in_hand(self) -> dict[int, Patch]:
        """The selection, or else the picked objects."""
        if self.plane.selection:
            return {SELECTION: self.plane.selection}
        return {each.number: each.patch for each in self.picked_objects}

    def patch_of(self, target: int) -> Patch:
        if target == SELECTION:
            return self.plane.selection
        return next((each.patch for each in self.plane.objects if each.number == target), NOTHING)

    def picking(self, numbers: Iterable[int]) -> Work:
        return Work(self.project, tuple(sorted(set(numbers))))

    def with_objects(self, objects: Iterable[Object], **parts: Any) -> Work:
        """Replace the objects. Those left without a pixel go."""
        kept = tuple(sorted((each for each in objects if each.patch), key=lambda each: each.number))
        numbers = {each.number for each in kept}
        picked = tuple(number for number in self.picked if number in numbers)
        return Work(self.project.with_plane(objects=kept, **parts), picked)

    def reshaped(self, patches: Mapping[int, Patch], taking: bool = False) -> Work:
        """Give targets new pixels: valid ones, and another object's only if `taking`."""
        plane, allowed = self.plane, self.permit(taking)
        if SELECTION in patches:
            new, old = patches[SELECTION], plane.selection
            selection = new if allowed(new) is new else allowed(new - old) | (new & old)
            picked = () if selection else self.picked
            return Work(self.project.with_plane(selection=selection), picked)
        objects = {each.number: each for each in plane.objects}
        owners = object_map(plane.objects, plane.image.shape)
        gained = np.zeros(plane.image.shape, bool)  # Two may grow into one gap.
        for number, patch in patches.items():
            old = objects[number].patch
            gain = allowed(patch - old)
            gain = Patch.of(gain.mask & ~gained[gain.box], gain.top, gain.left)
            gained[gain.box] |= gain.mask
            objects[number] = objects[number].edited(patch=(patch & old) | gain)
            for place in np.setdiff1d(owners[gain.box][gain.mask], [0]) if taking else ():
                other = objects[plane.objects[place - 1].number]
                objects[other.number] = other.edited(patch=other.patch - gain)
        return self.with_objects(objects.values())

    def permit(self, taking: bool) -> Callable[[Patch], Patch]:
        """Return a function that keeps the pixels that are valid and, unless `taking`, free."""
        plane = self.plane
        owners = (
            object_map(plane.objects, plane.image.shape) if plane.objects and not taking else None
        )

        def allowed(patch: Patch) -> Patch:
            free = plane.image.valid[patch.box]
            free = free if owners is None else free & (owners[patch.box] == 0)
            return patch if free.all() else Patch.of(patch.mask & free, patch.top, patch.left)

        return allowed

    def adding(self, newcomers: Iterable[Object]) -> Work:
        """Add objects that overlap none, give them the next numbers, and pick them."""
        first = self.plane.next_number
        added = [replace(each, number=number) for number, each in enumerate(newcomers, first)]
        work = self.with_objects([*self.plane.objects, *added], next_number=first + len(added))
        return work.picking(each.number for each in added)
