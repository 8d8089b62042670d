import numpy as np
import pytest
from scipy import ndimage
from skimage import draw, measure

import mshi_desktop as mshi
from mshi_desktop import algorithms


@pytest.fixture(scope="module")
def labels():
    field = ndimage.gaussian_filter(np.random.default_rng(1).random((70, 90)), 2)
    found = measure.label(np.digitize(field, [0.47, 0.5, 0.53]), connectivity=1)
    return found.astype(np.int32)


def test_shapes_agree_with_regionprops(labels):
    shapes = algorithms.measure_shapes(labels, labels.max())
    for index, region in enumerate(measure.regionprops(labels)):
        top, left, bottom, right = region.bbox
        assert shapes.pixels[index] == region.area
        assert shapes.centres[index, ::-1] - 0.5 == pytest.approx(region.centroid)
        assert shapes.boxes[index].tolist() == [left, top, right - left, bottom - top]
        assert shapes.perimeters[index] == pytest.approx(region.perimeter_crofton)
        axes = (region.axis_major_length, region.axis_minor_length)
        assert shapes.axes[index] == pytest.approx(axes, abs=1e-4)


def test_a_circle_on_oblong_pixels_is_measured_as_a_circle():
    labels = np.zeros((420, 220), np.int32)
    labels[draw.ellipse(210, 110, 200, 100)] = 1
    shapes = algorithms.measure_shapes(labels, 1, width=0.5, height=0.25)
    assert shapes.perimeters[0] == pytest.approx(2 * np.pi * 50, rel=0.01)
    assert shapes.axes[0] == pytest.approx([100, 100], rel=0.01)


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "i4", "f4"])
def test_statistics_agree_with_regionprops(labels, dtype):
    rng = np.random.default_rng(2)
    if dtype == "f4":
        values = rng.normal(size=labels.shape).astype(dtype)
    else:
        values = rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, labels.shape, dtype, True)
    inside = labels > 0
    span = (float(values.min()), float(values.max()))
    found = algorithms.measure_values(labels[inside], labels.max(), values[inside], span)
    for index, region in enumerate(measure.regionprops(labels, values.astype(float))):
        own = values[labels == region.label].astype(float)
        assert found.mean[index] == pytest.approx(region.intensity_mean)
        assert found.deviation[index] == pytest.approx(region.intensity_std)
        assert found.minimum[index] == region.intensity_min
        assert found.maximum[index] == region.intensity_max
        assert found.median[index] == pytest.approx(np.median(own))
        assert found.sum[index] == pytest.approx(own.sum())
        bins = np.digitize(own, np.linspace(*span, 257)[:-1]) if dtype == "f4" else own.astype(int)
        assert found.entropy[index] == pytest.approx(mshi.entropy(bins))


@pytest.mark.parametrize(("top", "share"), [(4095, 0.5), (65535, 0.5), (4000, 0)])
def test_saturation_is_judged_by_the_sensor_not_the_container(top, share):
    values = np.array([top, 7, 9, 9], np.uint16)
    assert algorithms.measure_values(
        np.array([1, 1, 2, 2]), 2, values, (7, top)
    ).saturated.tolist() == [
        share,
        0,
    ]
