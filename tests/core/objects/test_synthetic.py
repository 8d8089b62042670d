"""The generated nuclei, and the sample that is made of them."""

import numpy as np
import pytest
from scipy import ndimage

import mshi_desktop as mshi
from mshi_desktop.assets import RESOURCES
from mshi_desktop.core.objects.synthetic import nuclei

SAMPLE = RESOURCES / "samples" / "nuclei.tif"


@pytest.fixture(scope="module")
def field():
    return nuclei()


def test_the_sample_is_the_generators_output(field):
    stored = mshi.read_image(SAMPLE)
    np.testing.assert_array_equal(stored.pixels, field.image.pixels, strict=True)
    for fact in ("kind", "channel_names", "pixel_size"):
        assert getattr(stored, fact) == getattr(field.image, fact)
    assert SAMPLE.stat().st_size < 1_000_000


def test_the_sample_is_counted_right(field):
    assert mshi.find_objects(SAMPLE).max() == field.count == 80


def test_each_nucleus_is_one_piece_and_many_touch(field):
    boxes = ndimage.find_objects(field.labels)
    pieces = [ndimage.label(field.labels[box] == label)[1] for label, box in enumerate(boxes, 1)]
    assert pieces == [1] * field.count
    assert ndimage.label(field.labels)[1] <= 0.8 * field.count


def test_the_marker_tells_the_positive_nuclei(field):
    means = ndimage.mean(field.image.pixels[..., 1], field.labels, range(1, field.count + 1))
    assert field.positive.sum() == 24
    assert means[field.positive].min() > means[~field.positive].max()


def test_the_seed_decides_the_image():
    first, again, other = (nuclei(seed, 5, shape=(120, 150)).image.pixels for seed in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("seed", range(5))
def test_a_blank_field_holds_no_objects(seed):
    blank = nuclei(seed, count=0)
    assert blank.count == blank.labels.max() == mshi.find_objects(blank.image).max() == 0


def test_too_many_nuclei_are_refused():
    with pytest.raises(mshi.MshiError, match="30 nuclei do not fit"):
        nuclei(count=30, shape=(80, 80))
