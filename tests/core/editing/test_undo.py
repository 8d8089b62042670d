import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

import mshi_desktop as mshi
from mshi_desktop.core.editing import categories, declaring, undo
from mshi_desktop.core.editing.undo import Undo
from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.objects.patch import Patch
from mshi_desktop.core.objects.project import Object, Plane, Project
from mshi_desktop.methods import recipe_for


def plane(number, shape=(4, 4)):
    return mshi.Image.from_array(np.full(shape, number), plane=number, planes=9)


def begin(image):
    return Undo(Work(Project(recipe_for(), (Plane(image),))))


def add_object(steps, row=0):
    steps.record(steps.work.adding([Object(0, Patch(row, 0, np.ones((1, 1), bool)))]), "Keep")


def change_setting(steps, detail):
    project = steps.work.project
    steps.record(Work(replace(project, recipe=project.recipe.changed(detail=detail))), "Detail")


def depth(steps):
    count = 0
    while steps.undo_title:
        steps.step(-1)
        count += 1
    return count


def notched(column):
    mask = np.ones((999, 1001), bool)
    mask[0, column] = False
    return mask


def test_a_thousand_edits_of_a_large_object_all_come_back_from_little_memory():
    steps = begin(plane(0, (999, 1001)))
    tracemalloc.start()
    for edit in range(1000):
        steps.record(steps.work.with_objects([Object(1, Patch(0, 0, notched(edit)))]), "Brush")
    steps.amend(lambda work: work)
    for edit in reversed(range(1000)):
        assert np.array_equal(steps.work.patch_of(1).mask, notched(edit))
        steps.step(-1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 16 << 20


def test_edits_that_cannot_be_packed_stay_within_the_budget(monkeypatch):
    monkeypatch.setattr(undo, "MOST_BYTES", 1 << 20)
    steps, chance = begin(plane(0, (400, 400))), np.random.default_rng(0)
    for _ in range(100):
        speckles = Patch(0, 0, chance.random((400, 400)) < 0.5)
        steps.record(steps.work.with_objects([Object(1, speckles)]), "Brush")
    assert depth(steps) == pytest.approx((1 << 20) / (400 * 400 / 8), rel=0.1)


def test_small_edits_are_all_kept_and_the_latest_always_is(monkeypatch):
    steps = begin(plane(0, (1000, 4)))
    for row in range(1000):
        add_object(steps, row)
    assert depth(steps) == 1000
    monkeypatch.setattr(undo, "MOST_BYTES", 0)
    for row in range(3):
        add_object(steps, row)
    assert (depth(steps), len(steps.work.plane.objects)) == (1, 2)


def test_undo_goes_to_the_plane_that_it_changes_and_stays_for_a_setting():
    steps = begin(plane(0))
    add_object(steps)
    steps.turn(plane(1))
    change_setting(steps, 0.9)
    steps.turn(plane(2))
    assert [each.image.plane for each in steps.work.project.planes] == [0, 2]
    seen = []
    for direction in (-1, -1, 1, 1):
        steps.step(direction)
        shown, detail = steps.work.plane, steps.work.project.recipe.regions.detail
        seen.append((shown.image.plane, len(shown.objects), detail))
    assert seen == [(2, 0, 0.5), (0, 0, 0.5), (0, 1, 0.5), (0, 1, 0.9)]


def test_renaming_a_channel_renames_it_in_the_rules():
    image = mshi.Image.from_array(np.ones((4, 4, 2)), channel_names=("w1", "area"))
    work = categories.add(begin(image).work, ["#000000"])
    work = categories.set_rule(work, 1, "area > 5, Area mean above 2 and w1 max<9")
    work = declaring.rename_channel(work, 1, "GFP")
    assert work.project.recipe.rules[0].condition == "area > 5, GFP mean above 2 and w1 max<9"
    with pytest.raises(mshi.MshiError, match="name of its own"):
        declaring.rename_channel(work, 0, "gfp")
