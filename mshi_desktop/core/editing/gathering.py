"""Edits that bring many objects at once: Find objects, Classes to objects and Select similar."""

from collections.abc import Sequence

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Labels
from mshi_desktop.core.editing import categories
from mshi_desktop.core.editing.work import SELECTION, Work
from mshi_desktop.core.objects import shapes
from mshi_desktop.core.objects.patch import NOTHING, Patch
from mshi_desktop.core.objects.project import Object
from mshi_desktop.core.regions.cut import Cut
from mshi_desktop.core.regions.regions import Regions
from mshi_desktop.core.result import Result
from mshi_desktop.errors import MshiError

# A similar region's mean lies within this many of the example's deviations, plus two natural radii;
ALIKE_DEVIATIONS = 1.0
# it is at most this many times as varied inside; and it has at least this share of its area.
ALIKE_SPREAD = 1.75
ALIKE_AREA = 0.1

MOST_PARTS = 20_000


def take_found(work: Work, labels: Labels, category: int = 0) -> Work:
    """Make found labels objects, in place of the category's found ones that nobody has touched.

    Every other object stays whole, and one that is found again keeps its number.
    """
    earlier = {
        each.patch: each for each in work.plane.objects if each.found and each.category == category
    }
    work = work.with_objects(each for each in work.plane.objects if each.patch not in earlier)
    again, new, allowed = [], [], work.permit(taking=False)
    for patch in shapes.patches_of(labels):
        free = allowed(patch) - work.plane.selection
        if free in earlier:
            again.append(earlier[free])
        elif 2 * free.area > patch.area:  # Otherwise the user has this object already.
            new.append(Object(0, free, category, found=True))
    return work.with_objects([*work.plane.objects, *again]).adding(new).picking([])


def select_regions(work: Work, cut: Cut, labels: Sequence[int], taking: bool = False) -> Work:
    """Make some regions of a cut the selection."""
    wanted = np.isin(cut.lookup, labels)[cut.regions.hierarchy.base]
    return work.reshaped({SELECTION: Patch.of(wanted)}, taking)


def take_classes(work: Work, result: Result, colours: Sequence[str]) -> Work:
    """Make each class a category, and each region an object of the class that most of it has.

    Earlier such objects that nobody has touched go, and all others stay whole.
    """
    if (classes := result.classes) is None:
        raise MshiError(
            f"{result.used.method.title} makes no classes; choose Threshold, Otsu or k-means first."
        )
    cut = result.cut_at(work.project.recipe.regions.detail)
    if cut.count > MOST_PARTS:
        raise MshiError(
            f"The classes have {cut.count:,} parts, and at most {MOST_PARTS:,} can become objects; "
            "raise Least area under Regions, or run on MSHi's result."
        )
    for name in (names := [f"Class {number}" for number in range(1, classes.max() + 1)]):
        if all(each.name != name for each in work.project.categories):
            work = categories.add(work, colours, name)
    numbers = {c.name: c.number for c in work.project.categories if c.name.startswith("Class ")}
    work = work.with_objects(
        each
        for each in work.plane.objects
        if not (each.found and each.category in numbers.values())
    )
    new, allowed = [], work.permit(taking=False)
    for patch in shapes.patches_of(cut.labels()):
        most = np.bincount(classes[patch.box][patch.mask]).argmax()
        if free := allowed(patch) - work.plane.selection:
            new.append(Object(0, free, numbers[names[most - 1]], found=True))
    return work.adding(new).picking([])


def select_similar(work: Work, regions: Regions) -> Work:
    """Pick the objects that look like what is in hand or, if there is none, select such regions."""
    example = Patch.union(work.in_hand.values())
    if not example:
        raise MshiError("Select an example first, and then ask for what is similar.")
    alike = similar_pixels(regions, example)
    if work.picked:
        objects = (o for o in work.plane.objects if 2 * (o.patch & alike).area > o.patch.area)
        if more := {each.number for each in objects} - set(work.picked):
            return work.picking([*work.picked, *more])
    # Whatever adjoins the example or an object is its rim, not another thing like it.
    known = Patch.union([example, *(each.patch for each in work.plane.objects)])
    parts = [part for part in shapes.parts_of(alike) if 2 * (part & known).area < part.area]
    if not parts:
        raise MshiError("Nothing else in the image looks like that.")
    return work.reshaped({SELECTION: Patch.union([work.plane.selection, *parts])})


def similar_pixels(regions: Regions, example: Patch) -> Patch:
    """Return every node of the merge tree with about the example's mean and no more variety."""
    tree, working = regions.hierarchy, regions.working
    inside = np.bincount(tree.base[example.box][example.mask], minlength=tree.count + 1)[1:]
    if not inside.any():
        return NOTHING
    areas, sums = regions.sums[:, :1], regions.sums[:, 1:]
    squares = (sums.astype(float) ** 2 / np.maximum(areas, 1)).sum(axis=1, keepdims=True)
    of_base = np.hstack([areas, squares, sums])
    nodes = algorithms.subtree_sums(tree.parents, of_base)
    nodes[0] = (inside / areas[1:, 0]) @ of_base[1:]  # The unused node stands for the example.

    means = nodes[:, 2:] / nodes[:, :1]
    spreads = np.sqrt(np.maximum(0, nodes[:, 1] / nodes[:, 0] - (means**2).sum(axis=1)))
    radius = working.in_levels(working.space.natural_radius)
    least = ALIKE_AREA * max(part.area for part in shapes.parts_of(example))
    alike = np.linalg.norm(means - means[0], axis=1) <= ALIKE_DEVIATIONS * spreads[0] + 2 * radius
    alike &= (spreads <= ALIKE_SPREAD * spreads[0] + radius) & (nodes[:, 0] >= least)
    alike[0] = False
    return Patch.of(algorithms.with_descendants(tree.parents, alike)[tree.base])
