import imageio.v3 as iio
import numpy as np
import PIL.Image
import pytest
from scipy import ndimage

import mshi_desktop as mshi
from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.objects.project import Plane, Project
from mshi_desktop.files.importing import read_labels, take_labels
from mshi_desktop.methods import recipe_for

LABELS = np.zeros((48, 64), np.int32)
LABELS[8:24, 8:24], LABELS[8:24, 24:40], LABELS[32:40, 48:56] = 1, 2, 3
MASK = LABELS > 0
COLOURS = np.array([(0, 0, 0), (200, 0, 0), (0, 90, 0), (9, 9, 250)], np.uint8)


def read(tmp_path, pixels, name="labels.png"):
    iio.imwrite(tmp_path / name, pixels)
    return read_labels(tmp_path / name, LABELS.shape)


@pytest.fixture
def work():
    return Work(Project(recipe_for(), (Plane(mshi.Image.from_array(LABELS)),)))


@pytest.mark.parametrize(
    ("pixels", "name", "expected"),
    [
        (LABELS.astype("u1"), "a.png", LABELS),
        ((LABELS * 1000).astype("u2"), "a.png", LABELS * 1000),
        ((LABELS * 70_000).astype("u4"), "a.tif", LABELS * 70_000),
        (LABELS.astype("f4"), "a.tif", LABELS),
        (np.where(MASK, LABELS, -1).astype("i2"), "a.tif", LABELS),
        (COLOURS[LABELS], "a.png", LABELS),
        (np.where(MASK[..., None], COLOURS[LABELS], 255).astype("u1"), "a.png", LABELS),
        (MASK, "a.png", MASK),
        (MASK * np.uint8(255), "a.png", MASK),
        (MASK * np.uint8(255), "a.jpg", MASK),
        (np.where(MASK, 0.9, 0.2).astype("f4"), "a.tif", MASK),
        (np.dstack([0 * MASK] * 3 + [255 * MASK]).astype("u1"), "a.png", MASK),
    ],
)
def test_labels_read_the_same_however_they_were_saved(tmp_path, pixels, name, expected):
    np.testing.assert_array_equal(read(tmp_path, pixels, name), expected)


def test_a_palettes_indices_are_the_labels(tmp_path):
    picture = PIL.Image.fromarray((LABELS * 2 % 5).astype("u1"))
    picture.putpalette([*COLOURS.ravel().tolist(), 7, 7, 0])
    picture.save(tmp_path / "a.png")
    np.testing.assert_array_equal(read_labels(tmp_path / "a.png", LABELS.shape), LABELS * 2 % 5)


def test_a_photograph_and_another_size_are_refused(tmp_path, photograph):
    with pytest.raises(mshi.MshiError, match="looks like a picture"):
        read(tmp_path, photograph[:48, :64])
    with pytest.raises(mshi.MshiError, match="is 64 × 40 pixels, but the image is 64 × 48"):
        read(tmp_path, MASK[:40])


@pytest.mark.parametrize(
    ("labels", "expected"),
    [(LABELS * 5, LABELS * 5), (LABELS * 10**8, LABELS * 10**8), (MASK, ndimage.label(MASK)[0])],
)
def test_objects_keep_their_numbers_and_a_mask_falls_into_parts(work, labels, expected):
    objects = take_labels(work, labels.astype(np.int32)).plane.objects
    np.testing.assert_array_equal(
        sum(o.number * o.patch.whole(MASK.shape) for o in objects), expected
    )


def test_earlier_objects_stay_whole(work):
    work = take_labels(work, LABELS)
    after = take_labels(work, np.roll(LABELS, 4, axis=0))
    assert after.plane.objects[:3] == work.plane.objects
    assert [(o.number, o.patch.area) for o in after.plane.objects[3:]] == [
        (4, 64),
        (5, 64),
        (6, 32),
    ]
    for labels, cause in ((LABELS, "there already"), (0 * LABELS, "only background")):
        with pytest.raises(mshi.MshiError, match=cause):
            take_labels(work, labels)
