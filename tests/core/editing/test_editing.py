import numpy as np
import pytest
from skimage import draw

import mshi_desktop as mshi
from mshi_desktop.core.editing import categories, clicking, correcting, gathering
from mshi_desktop.core.editing.undo import Undo
from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.image import PixelSize
from mshi_desktop.core.objects import shapes
from mshi_desktop.core.objects.census import take_census
from mshi_desktop.core.objects.patch import NOTHING, Patch
from mshi_desktop.core.objects.project import Plane, Project
from mshi_desktop.core.objects.selection import Resize
from mshi_desktop.drawing.scale_bar import scale_bar
from mshi_desktop.methods import recipe_for
from mshi_desktop.methods.presets import guess_preset

LABELS = np.zeros((60, 120), np.int32)
for number, column in enumerate((20, 60, 100), 1):
    LABELS[draw.disk((30, column), 12)] = number
DISCS = np.array([20, 200, 205, 110], np.uint8)[LABELS]


def work_on(pixels, **facts):
    return Work(Project(recipe_for(), (Plane(mshi.Image.from_array(pixels, **facts)),)))


def areas(work):
    return {each.number: each.patch.area for each in work.plane.objects}


@pytest.fixture
def found():
    return gathering.take_found(work_on(DISCS), LABELS)


def test_splitting_keeps_every_pixel_and_the_larger_piece_keeps_the_name(found):
    work = correcting.describe(found.picking([2]), name="cell")
    work = correcting.split(work, [(64.5, 0), (64.5, 60)])
    kept, new = work.plane.objects[1], work.plane.objects[3]
    assert (kept.number, kept.name, new.number, new.name) == (2, "cell", 4, "")
    assert kept.patch | new.patch == Patch.of(LABELS == 2)
    assert kept.patch.area > new.patch.area
    with pytest.raises(mshi.MshiError, match="right across"):
        correcting.split(found, [(60, 0), (60, 30)])


def test_finding_again_replaces_only_what_nobody_touched(found):
    work = correcting.paint(found, Patch(30, 15, np.ones((2, 2), bool)), NOTHING, "subtract")
    again = gathering.take_found(work, np.where(LABELS == 3, 0, LABELS))
    assert areas(again) == {1: areas(found)[1] - 4, 2: areas(found)[2]}
    assert list(areas(gathering.take_found(again, LABELS))) == [1, 2, 4]


def test_a_brush_extends_the_object_that_it_starts_on_and_spares_others(found):
    line = [(20.5, 30.5), (100.5, 30.5)]
    stroke, start = shapes.stroke(line, 2, LABELS.shape), shapes.stroke(line[:1], 0, LABELS.shape)
    before, after = areas(found), areas(correcting.paint(found, stroke, start, "plain"))
    assert (after[1] > before[1], after[2], after[3]) == (True, before[2], before[3])
    assert areas(correcting.paint(found, stroke, start, "plain", taking=True))[2] < before[2]


def test_snapping_takes_whole_base_regions():
    base = mshi.segment(DISCS).regions.hierarchy.base
    assert correcting.snapped(Patch(30, 60, np.ones((1, 1), bool)), base) == Patch.of(LABELS == 2)


def test_clicks_correct_a_kept_object(found):
    selector = mshi.segment(DISCS).selector
    both = correcting.merge(found.picking([1, 3]))
    cut = clicking.click(both, selector, (30, 103, False), "subtract")
    assert cut.patch_of(1) == Patch.of(LABELS == 1)
    assert clicking.click(cut, selector, (30, 103, True), "add").patch_of(1) == both.patch_of(1)


def test_painted_pixels_outlast_later_clicks():
    dab = Patch(2, 2, np.ones((3, 3), bool))
    work = correcting.paint(work_on(DISCS), dab, NOTHING, "plain")
    work = clicking.click(work, mshi.segment(DISCS).selector, (30, 60, True), "plain")
    assert work.plane.selection == dab | Patch.of(LABELS == 2)


def test_a_kept_object_grows_and_shrinks_back(target):
    selector = mshi.segment(target).selector
    work = correcting.keep(clicking.click(work_on(target), selector, (30, 30, True), "plain"))
    grown = clicking.click(work, selector, Resize(1), "plain")
    assert areas(grown)[1] > areas(work)[1]
    assert areas(clicking.click(grown, selector, Resize(-1), "plain")) == areas(work)


def test_select_similar_finds_regions_or_else_objects(found):
    regions = mshi.segment(DISCS).regions
    example = work_on(DISCS).reshaped({0: Patch.of(LABELS == 1)})
    assert gathering.select_similar(example, regions).plane.selection == Patch.of(DISCS >= 200)
    assert gathering.select_similar(found.picking([1]), regions).picked == (1, 2)
    with pytest.raises(mshi.MshiError, match="Nothing else"):
        gathering.select_similar(found.picking([3]), regions)


def test_rules_assign_in_order_and_never_overrule_the_hand():
    pixels = np.dstack([DISCS, np.array([0, 900, 100, 1000])[LABELS]]).astype(np.uint16)
    work = gathering.take_found(work_on(pixels, channel_names=("DAPI", "GFP")), LABELS)
    for name, rule in (("Positive", "channel 2 mean above 800"), ("Any", "dapi mean > 0")):
        work = categories.add(work, ["#ff0000"], name)
        work = categories.set_rule(work, work.project.categories[-1].number, rule)
    census = take_census(work.project)
    assert (census.categories, census.matches) == ({1: 1, 2: 2, 3: 1}, {"Positive": 2, "Any": 3})
    assert census.totals[1] == (2, ((LABELS == 1) | (LABELS == 3)).sum())

    work = categories.rename(correcting.describe(work.picking([3]), category=2), 1, "GFP+")
    assert take_census(work.project, census).categories == {1: 1, 2: 2, 3: 2}
    assert work.project.recipe.rules[0].category == "GFP+"
    assert (
        "did you mean"
        in take_census(categories.set_rule(work, 1, "gfp maen > 1").project).matches["GFP+"]
    )


def test_a_run_of_edits_is_one_step_of_undo(found):
    undo = Undo(found.picking([1]))
    for text in ("c", "ce", "cell"):
        undo.record(correcting.describe(undo.work, name=text), "Name", run="name")
    undo.record(undo.work.picking([2]), "")
    undo.record(correcting.describe(undo.work, name="other"), "Name", run="name")
    names = []
    while undo.undo_title:
        undo.step(-1)
        names.append([each.name for each in undo.work.plane.objects])
    assert names == [["cell", "", ""], ["", "", ""]]


def test_an_area_of_interest_is_like_the_image_cut_to_it(photograph):
    limited = mshi.segment(photograph, area=[20, 10, 100, 90])
    assert (limited.labels > 0).sum() == limited.measure()["area"].sum() == 80 * 80
    np.testing.assert_array_equal(
        limited.labels[10:90, 20:100], mshi.segment(photograph[10:90, 20:100]).labels
    )
    with pytest.raises(mshi.MshiError, match="holds no valid pixel"):
        mshi.segment(photograph, area=[500, 500, 600, 600])


def test_content_in_an_excluded_white_frame_is_split():
    pixels = np.pad(
        np.repeat([[100] * 20 + [140] * 20], 40, axis=0), 30, constant_values=255
    ).astype("u1")
    assert mshi.segment(pixels, area=[30, 30, 70, 70]).measure()["mean"].tolist() == [100, 140]


@pytest.mark.parametrize(
    ("size", "bar"),
    [
        (PixelSize(0.25, 1, "um"), (80, "20 µm")),
        (PixelSize(30, 30, "m"), (pytest.approx(2000 / 30), "2 km")),
        (PixelSize(2, 2, "in"), (100, "200 in")),
        (PixelSize(0.1, 0.1, "degree"), None),
        (None, None),
    ],
)
def test_a_scale_bar_has_a_round_length(size, bar):
    assert scale_bar(size, 140) == bar


def test_the_first_guess_goes_by_the_files_facts_and_not_its_depth(photograph):
    def guess(pixels, **facts):
        return guess_preset(mshi.Image.from_array(pixels, **facts))

    assert guess(photograph) == guess(photograph[..., 0].astype("u2") * 257) == "photograph"
    assert guess(photograph, pixel_size=PixelSize(1, 1, "um")) == "histology"
    assert guess(photograph, kind="channels") == "fluorescence"
