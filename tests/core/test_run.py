import threading

import numba
import numpy as np

import mshi_desktop as mshi
from mshi_desktop.algorithms import parallel
from mshi_desktop.core import history
from mshi_desktop.core.levels.working import Working
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.core.run import run
from mshi_desktop.hooks import Hooks
from mshi_desktop.methods import recipe_for


def stages_of(image, recipe, previous):
    stages = []
    result = run(image, recipe, Hooks(lambda stage, _done: stages.append(stage)), previous)
    return result, list(dict.fromkeys(stages))


def test_another_threshold_computes_only_the_missing_passes(photograph):
    image = mshi.Image.from_array(photograph)
    first = run(image, recipe_for(stop_threshold=0, max_passes=3))
    longer, stages = stages_of(image, first.recipe.changed(max_passes=5), first)
    assert stages == ["Pass 4", "Pass 5", "Merging"]
    np.testing.assert_array_equal(longer.labels, run(image, longer.recipe).labels)

    shorter, stages = stages_of(image, first.recipe.changed(stop_threshold=99), longer)
    assert (len(shorter.steps), stages) == (2, ["Merging"])
    assert stages_of(image, shorter.recipe.changed(detail=0.8), shorter)[1] == []
    assert "Pass 1" in stages_of(image, first.recipe.changed(spatial_radius=3), first)[1]


def test_dropped_steps_leave_a_preview_and_come_back_the_same(photograph, monkeypatch):
    settings = {"stop_threshold": 0, "max_passes": 12}
    whole = mshi.segment(photograph, **settings)
    monkeypatch.setattr(history, "BUDGET_BYTES", 3 * whole.steps[0].levels.nbytes)
    monkeypatch.setattr(history, "PREVIEW_PIXELS", photograph.size // 20)
    tight = mshi.segment(photograph, **settings)

    def strides():
        return [tight.history.at_hand(index)[1] for index in range(13)]

    assert strides().count(1) == 4
    dropped = strides().index(3)
    np.testing.assert_array_equal(
        tight.history.at_hand(dropped)[0], whole.steps[dropped].levels[::3, ::3]
    )
    for index in (7, 2, 11, 1):
        np.testing.assert_array_equal(tight.steps[index].pixels, whole.steps[index].pixels)
    assert strides().count(1) == 4


def test_a_method_can_start_from_an_earlier_ones_last_step(grey_photograph):
    first = recipe_for(spatial_radius=2, range_radius=20, max_passes=1).method
    second = recipe_for(spatial_radius=5, range_radius=6, max_passes=1).method
    result = run(mshi.Image.from_array(grey_photograph), Recipe(earlier=first, method=second))
    expected = mshi.mean_shift_filter(mshi.mean_shift_filter(grey_photograph, 2, 20), 5, 6)
    np.testing.assert_array_equal(result.steps[-1].pixels, expected)
    np.testing.assert_array_equal(result.image.pixels, grey_photograph)


def test_a_run_stopped_while_preparing_returns_at_once_and_is_still_whole(photograph, monkeypatch):
    whole, prepare = mshi.segment(photograph), Working.of
    begun, may_end, ended = threading.Event(), threading.Event(), threading.Event()

    def slowly(*arguments):
        begun.set()
        may_end.wait(10)
        ended.set()
        return prepare(*arguments)

    monkeypatch.setattr(parallel, "BAND_PIXELS", 1000)
    monkeypatch.setattr(Working, "of", slowly)
    stopped = mshi.segment(photograph, cancel=begun.is_set)
    assert (stopped.ending.message, ended.is_set()) == ("Stopped on request after 0 passes", False)
    may_end.set()
    np.testing.assert_array_equal(
        run(stopped.image, whole.recipe, previous=stopped).labels, whole.labels
    )
    assert stopped.used == whole.used
    assert [step.entropy for step in stopped.steps] == [whole.steps[0].entropy]


def test_the_recorded_values_repeat_the_run(photograph):
    result = mshi.segment(photograph)
    assert result.recipe.method.range_radius is None
    np.testing.assert_array_equal(
        mshi.segment(photograph, **result.used.values()).labels, result.labels
    )


def test_the_pass_under_way_can_be_read_while_it_fills_in(photograph, monkeypatch):
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 1)
    image, seen = mshi.Image.from_array(np.tile(photograph, (4, 1, 1))), []
    begun = run(image, recipe_for(max_passes=1))
    course = begun.history

    def tick(_done):
        if course.unfinished:
            seen.append((course.unfinished.index, course.unfinished.levels.copy()))

    course.extend(tick)
    before, after = course.state(1).levels, course.state(2).levels
    assert course.unfinished is None
    assert {index for index, _ in seen} == {2}
    np.testing.assert_array_equal(seen[0][1], before)
    np.testing.assert_array_equal(seen[-1][1], after)
    assert all(((levels == before) | (levels == after)).all() for _, levels in seen)
    assert any((levels != before).any() and (levels != after).any() for _, levels in seen)


def test_a_small_image_gets_its_dropped_steps_back_without_a_pass(photograph, monkeypatch):
    settings = {"stop_threshold": 0, "max_passes": 5}
    whole = mshi.segment(photograph, **settings)
    monkeypatch.setattr(history, "BUDGET_BYTES", 0)
    tight = mshi.segment(photograph, **settings)
    monkeypatch.setattr(type(tight.used.method), "advance", None)
    for ours, expected in zip(tight.steps, whole.steps, strict=True):
        np.testing.assert_array_equal(ours.levels, expected.levels)


def test_a_pass_keeps_its_histogram_up_exactly(photograph):
    valid = np.random.default_rng(0).random(photograph.shape[:2]) < 0.9
    for step in mshi.segment(mshi.Image.from_array(photograph, valid)).steps:
        for counts, levels in zip(step.counts, step.levels[valid].T, strict=True):
            np.testing.assert_array_equal(counts, np.bincount(levels, minlength=len(counts)))
