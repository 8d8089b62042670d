"""Inputs on which users of similar tools report wrong results.

That one image's result never appears on the next is tested in gui/test_running.py.
"""

import csv

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_array_equal

import mshi_desktop as mshi
from mshi_desktop.cli.main import main
from mshi_desktop.methods import METHODS

every_method = pytest.mark.parametrize("method", METHODS)


def halves(left, right, dtype):
    return np.repeat([[left] * 16 + [right] * 16], 24, axis=0).astype(dtype)


def assert_split_in_the_middle(labels):
    assert_array_equal(labels, halves(labels[0, 0], labels[0, -1], labels.dtype))
    assert labels[0, 0] != labels[0, -1]


def exported(folder, pixels, name, *flags):
    tifffile.imwrite(folder / "a.tif", pixels)
    main(["segment", str(folder / "a.tif"), f"--out={folder / 'out'}", f"--export={name}", *flags])
    (path,) = (folder / "out").iterdir()
    return path


def test_otsu_leaves_nan_in_neither_class():
    result = mshi.segment(np.array([[0, 0, 1, 1, np.nan]]), "otsu")
    assert result.classes.tolist() == [[1, 1, 2, 2, 0]]


@every_method
@pytest.mark.parametrize("shape", [(1, 1), (1, 6), (6, 1), (5, 7, 3)])
def test_a_flat_image_is_one_region_of_no_bits(method, shape):
    result = mshi.segment(np.full(shape, 9, np.uint8), method)
    assert (result.labels == 1).all()
    assert result.steps[-1].entropy == 0


@every_method
@pytest.mark.parametrize("shape", [(1, 40), (40, 1), (9, 40)])
def test_a_row_a_column_and_islands_are_labelled_wherever_valid(method, shape):
    pixels = np.random.default_rng(0).random(shape)
    assert mshi.segment(pixels, method).labels.min() == 1
    pixels[np.indices(shape).sum(axis=0) % 4 == 0] = np.nan
    assert_array_equal(mshi.segment(pixels, method).labels > 0, np.isfinite(pixels))


@pytest.mark.parametrize("kind", ["normal", "poisson", "uniform"])
def test_noise_alone_holds_no_objects(kind):
    rng = np.random.default_rng(0)
    spread = {"normal": (500, 30), "poisson": (20,), "uniform": (0, 4000)}[kind]
    assert not mshi.find_objects(getattr(rng, kind)(*spread, (200, 200)).astype(np.uint16)).any()


@pytest.mark.parametrize(("dtype", "pad"), [("f4", np.nan), ("i2", -9999)])
def test_a_pad_of_nan_or_nodata_changes_nothing_inside(tmp_path, grey_photograph, dtype, pad):
    pixels = grey_photograph.astype(dtype)
    padded = np.pad(pixels, ((3, 8), (5, 2)), constant_values=pad)
    tifffile.imwrite(tmp_path / "a.tif", padded, extratags=[(42113, "s", 0, str(pad))])
    plain, result = mshi.segment(pixels), mshi.segment(tmp_path / "a.tif")
    assert_array_equal(result.labels, np.pad(plain.labels, ((3, 8), (5, 2))))
    assert [step.entropy for step in result.steps] == [step.entropy for step in plain.steps]


@pytest.mark.parametrize("method", ["mshi", "otsu", "kmeans"])
def test_deep_values_of_1000_and_1010_are_separated(method):
    assert_split_in_the_middle(mshi.segment(halves(1000, 1010, np.uint16), method).labels)


def test_five_deep_modes_get_a_threshold_in_each_gap():
    modes = np.array([1_000, 9_000, 25_000, 44_000, 60_000])
    pixels = np.random.default_rng(0).normal(modes[:, None], 150, (5, 4000)).astype(np.uint16)
    thresholds = mshi.otsu_thresholds(pixels, classes=5)
    assert (pixels.max(axis=1)[:-1] <= thresholds).all()
    assert (thresholds < pixels.min(axis=1)[1:]).all()


def test_halves_that_differ_only_in_the_fifth_channel_are_two_regions():
    pixels = np.dstack([halves(80, 80, np.uint8)] * 4 + [halves(40, 200, np.uint8)])
    assert_split_in_the_middle(mshi.segment(pixels).labels)


def test_float_noise_has_at_most_8_bits():
    pixels = np.random.default_rng(0).random((64, 64), np.float32)
    assert 4 < mshi.entropy(pixels) <= 8
    assert 4 < mshi.segment(pixels).steps[0].entropy <= 8


@pytest.mark.parametrize("excluded", [{"nodata": 255}, {"area": (20, 20, 52, 44)}])
def test_an_excluded_frame_has_no_say_in_the_threshold(excluded):
    framed = np.pad(halves(100, 140, np.uint8), 20, constant_values=255)
    assert_array_equal(
        mshi.segment(framed, "otsu", **excluded).classes, np.pad(halves(1, 2, int), 20)
    )


def test_a_label_for_each_pixel_gives_every_edge():
    assert len(mshi.region_graph(np.arange(1, 256 * 256 + 1).reshape(256, 256)).edges) == 130_560


@pytest.mark.parametrize("shape", [(15, 20), (250, 280)])
def test_300_and_70_000_labels_are_exported_exactly(tmp_path, shape):
    chequers = (np.indices(shape).sum(axis=0) % 2 * 255).astype(np.uint8)
    labels = mshi.read_image(exported(tmp_path, chequers, "labels", "--method=otsu")).pixels
    assert_array_equal(labels, mshi.segment(chequers, "otsu").labels)
    assert len(np.unique(labels)) == chequers.size


def test_an_area_heeds_both_sides_of_a_pixel(tmp_path):
    square = np.pad(np.full((10, 10), 200, np.uint8), 10)
    with exported(tmp_path, square, "csv", "--pixel-size=0.5,0.25").open(
        encoding="utf-8-sig"
    ) as file:
        assert sorted(float(row["area_um2"]) for row in csv.DictReader(file)) == [12.5, 100]
