import numpy as np
import pytest
from skimage.filters import threshold_otsu
from skimage.measure import label

import mshi_desktop as mshi


@pytest.mark.parametrize(
    ("intervals", "inside"),
    [
        (100, lambda v: v > 100),
        ([(40, 90)], lambda v: (v >= 40) & (v <= 90)),
        ([(0, 20), (200, 255)], lambda v: (v <= 20) | (v >= 200)),
        ("10 to 20, above 150", lambda v: ((v >= 10) & (v <= 20)) | (v > 150)),
    ],
)
def test_a_threshold_puts_the_inside_in_class_2(grey_photograph, intervals, inside):
    result = mshi.segment(grey_photograph, "threshold", intervals=intervals)
    assert (result.classes == 1 + inside(grey_photograph)).all()


@pytest.mark.parametrize("method", ["threshold", "otsu", "kmeans"])
def test_labels_are_the_parts_of_the_classes_with_or_without_the_tree(photograph, method):
    result = mshi.segment(photograph, method)
    assert (result.labels == label(result.classes, connectivity=1)).all()
    assert (result.labels == result.cut(detail=1)).all()


def test_otsu_divides_the_chosen_channel_and_shows_class_means(photograph):
    result = mshi.segment(photograph, "otsu", channel=3)
    bright = photograph[..., 2] > threshold_otsu(photograph[..., 2])
    assert (result.classes == 1 + bright).all()
    assert abs(result.steps[1].pixels[bright] - photograph[bright].mean(axis=0)).max() <= 0.5


def test_a_method_can_start_from_mshis_result(grey_photograph):
    smoothed = mshi.segment(grey_photograph, max_passes=2).steps[-1].pixels
    result = mshi.segment(grey_photograph, "otsu", earlier="mshi", max_passes=2)
    assert (result.classes == 1 + (smoothed > threshold_otsu(smoothed))).all()


@pytest.mark.parametrize("method", ["otsu", "kmeans"])
def test_more_classes_than_values_give_one_for_each_and_say_so(target, method):
    result = mshi.segment(target, method, classes=7)
    assert (result.classes == 1 + np.searchsorted([40, 120, 180, 220], target)).all()
    assert "only 4 distinct values" in result.ending.message
    assert mshi.segment(target * 0, method).labels.max() == 1
