"""Corrections by hand: brush, polygon, merge, split, fill, smooth and delete."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Labels
from mshi_desktop.core.editing.clicking import Mode
from mshi_desktop.core.editing.work import SELECTION, Work
from mshi_desktop.core.objects import shapes
from mshi_desktop.core.objects.patch import NOTHING, Patch
from mshi_desktop.core.objects.project import Object
from mshi_desktop.errors import MshiError


def paint(work: Work, patch: Patch, start: Patch, mode: Mode, taking: bool = False) -> Work:
    """Add or erase drawn pixels.

    They go to the selection if there is one, and else to the object that `start` touches, the
    picked one first; with "add", to the picked one wherever they are. Failing all, they start a
    selection. Erasing applies to what is in hand, or else to every object.
    """
    if mode == "subtract":
        touched = {n: old for n, old in work.in_hand.items() if old.overlaps(patch)}
        if not (touched or work.plane.selection):
            touched = {o.number: o.patch for o in work.plane.objects if o.patch.overlaps(patch)}
        return work.reshaped({number: old - patch for number, old in touched.items()})
    target = SELECTION
    if mode == "add" and len(work.picked) == 1:
        target = work.picked[0]
    elif not work.plane.selection:
        candidates = [*work.picked_objects, *work.plane.objects]
        target = next((each.number for each in candidates if each.patch.overlaps(start)), SELECTION)
    return work.picking([target] if target else []).reshaped(
        {target: work.patch_of(target) | patch}, taking
    )


def snapped(patch: Patch, base: Labels) -> Patch:
    """Return the whole of every base region that `patch` touches."""
    touched = np.zeros(base.max() + 1, bool)
    touched[base[patch.box][patch.mask]] = True
    touched[0] = False
    return Patch.of(touched[base])


def keep(work: Work, category: int = 0, separately: bool = False, taking: bool = False) -> Work:
    """Make the selection an object, or each of its parts one."""
    selection = work.permit(taking)(work.plane.selection)
    if not selection:
        raise MshiError("Nothing is selected; click an object in the image first.")
    others = (each.edited(patch=each.patch - selection) for each in work.plane.objects)
    work = work.with_objects(others if taking else work.plane.objects, selection=NOTHING)
    parts = shapes.parts_of(selection) if separately else [selection]
    return work.adding(Object(0, part, category) for part in parts)


def let_go(work: Work) -> Work:
    """Drop the selection, and pick nothing."""
    return Work(work.project.with_plane(selection=NOTHING))


def delete(work: Work) -> Work:
    return work.reshaped(dict.fromkeys(work.in_hand, NOTHING))


def merge(work: Work) -> Work:
    """Join the picked objects into the oldest, which keeps what the others were called too."""
    if len(objects := work.picked_objects) < 2:
        raise MshiError("Pick two or more objects to merge, by clicking them with Shift held.")

    def joined(texts: Sequence[str], between: str) -> str:
        return between.join(dict.fromkeys(filter(None, texts)))

    merged = Object(
        objects[0].number,
        Patch.union(each.patch for each in objects),
        next((each.category for each in objects if each.category > 0), objects[0].category),
        joined([each.name for each in objects], ", "),
        joined([each.note for each in objects], "\n"),
    )
    picked = set(work.picked)
    return work.with_objects([merged, *(o for o in work.plane.objects if o.number not in picked)])


def split(work: Work, points: Sequence[shapes.Point]) -> Work:
    """Cut each object that a line crosses. Its largest piece keeps its number, name and note."""
    if work.plane.selection:
        raise MshiError("Only objects can be split; keep the selection with Enter first.")
    line = shapes.stroke(points, 0, work.plane.image.shape)
    objects, pieces = [], []
    for each in work.plane.objects:
        patch = each.patch
        if patch.overlaps(line):
            masks = algorithms.cut_apart(patch.mask, line.within(patch.box))
            cut_off = [Patch.of(mask, patch.top, patch.left) for mask in masks]
            pieces += [Object(0, piece, each.category) for piece in cut_off]
            each = each.edited(patch=patch - Patch.union(cut_off))
        objects.append(each)
    if not pieces:
        raise MshiError("Nothing was split; draw the line right across an object.")
    return work.with_objects(objects).adding(pieces)


def fill_holes(work: Work, taking: bool = False) -> Work:
    return _reshape_in_hand(
        work, lambda old: replace(old, mask=algorithms.without_holes(old.mask)), taking
    )


def smooth(work: Work, taking: bool = False) -> Work:
    valid = work.plane.image.valid

    def smoothed(old: Patch) -> Patch:
        reach = algorithms.smoothing_reach(old.area)
        rows, columns = (
            slice(max(0, span.start - reach), min(length, span.stop + reach))
            for span, length in zip(old.box, valid.shape, strict=True)
        )
        mask = algorithms.smoothed(old.within((rows, columns)), valid[rows, columns])
        return Patch.of(mask, rows.start, columns.start) or old  # A speck would vanish.

    return _reshape_in_hand(work, smoothed, taking)


def describe(work: Work, /, **parts: str | int) -> Work:
    """Give the picked objects a `name`, a `note` or a `category`."""
    picked = set(work.picked)
    objects = (o.edited(**parts) if o.number in picked else o for o in work.plane.objects)
    return work.with_objects(objects)


def _reshape_in_hand(work: Work, change: Callable[[Patch], Patch], taking: bool) -> Work:
    if not (in_hand := work.in_hand):
        raise MshiError("Select something, or pick an object, first.")
    return work.reshaped({number: change(old) for number, old in in_hand.items()}, taking)
