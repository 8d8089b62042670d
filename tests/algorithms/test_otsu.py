import numpy as np
import pytest
from skimage import data, filters

from mshi_desktop.algorithms import sorting
from mshi_desktop.algorithms.sorting import values as values_module
from mshi_desktop.errors import MshiError
from tests.reference import sorting as reference

EVERYWHERE = np.ones((1, 4), bool)


@pytest.mark.parametrize("known", [(102,), (87, 176), (69, 134, 180), (46, 100, 145, 182)])
def test_camera_gives_the_known_thresholds(known):
    camera = data.camera()
    assert sorting.otsu_thresholds(camera, len(known) + 1) == known
    deep = sorting.otsu_thresholds(camera.astype(np.uint16) * 257, len(known) + 1)
    assert deep == tuple(257 * each for each in known)


LEVELS = {
    "bytes": lambda rng, n: rng.choice(256, n, replace=False).astype(np.uint8),
    "even steps, full of ties": lambda rng, n: np.arange(n, dtype=np.int16) * 7 - 20,
    "tenths, tied but for round-off": lambda rng, n: np.arange(n) / 10,
    "floats": lambda rng, n: rng.normal(size=n).astype(np.float32),
    "half floats": lambda rng, n: rng.normal(size=n).astype(np.float16),
    "tiny": lambda rng, n: rng.normal(size=n) * 1e-300,
    "huge": lambda rng, n: rng.uniform(-1, 1, n) * 1.7e308,
    "beyond floats": lambda rng, n: np.uint64(2**64 - 1) - rng.choice(40, n).astype(np.uint64),
    "far groups": lambda rng, n: rng.choice(9, n) + rng.choice([-(2**62), 2**62], n),
    "with no data": lambda rng, n: np.append(rng.normal(size=n), np.finfo(float).min),
}


@pytest.mark.parametrize("kind", LEVELS)
def test_thresholds_equal_an_exact_search(kind):
    rng = np.random.default_rng(0)
    for _ in range(60):
        distinct = np.unique(LEVELS[kind](rng, rng.integers(1, 12)))
        counts = rng.integers(1, rng.choice([2, 3, 500]), len(distinct))
        classes = rng.integers(2, 9)
        found = sorting.otsu_thresholds(rng.permutation(np.repeat(distinct, counts)), classes)
        assert found == reference.otsu(distinct, counts, classes)


@pytest.mark.parametrize("classes", [2, 3, 4])
def test_thresholds_equal_an_exact_search_on_longer_histograms(classes):
    rng = np.random.default_rng(classes)
    distinct, counts = np.sort(rng.choice(65536, 60, replace=False)), rng.integers(1, 10**7, 60)
    found = sorting.best_thresholds(distinct, counts, classes)
    assert tuple(found) == reference.otsu(distinct, counts, classes)


def test_a_long_ramp_is_cut_evenly_with_the_short_classes_first():
    found = sorting.otsu_thresholds(np.arange(1, 800_004, dtype=np.float32), 8)
    assert np.diff([0, *found, 800_003]).tolist() == [100_000] * 5 + [100_001] * 3


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_an_undeclared_no_data_value_takes_one_class_and_leaves_the_rest_alone(dtype):
    values = np.random.default_rng(0).normal(size=5000).astype(dtype)
    lowest = np.finfo(dtype).min
    found = sorting.otsu_thresholds(np.append(values, [lowest] * 900), 4)
    assert found == (lowest, *sorting.otsu_thresholds(values, 3))


def test_few_values_give_the_thresholds_that_exist():
    assert sorting.otsu_thresholds([5, 5, 5]) == ()
    assert sorting.otsu_thresholds([True, False]) == (0,)
    assert sorting.otsu_thresholds([1, np.nan, 4, np.inf, 9, -np.inf], 8) == (1, 4)


@pytest.mark.parametrize(
    ("array", "classes", "words"),
    [
        ([1, 2], 1, "from 2 to 8"),
        ([1, 2], 9, "from 2 to 8"),
        ([1, 2], 2.5, "whole number"),
        ([np.nan], 2, "no valid pixel"),
        ([], 2, "empty"),
    ],
)
def test_bad_input_is_named(array, classes, words):
    with pytest.raises(MshiError, match=words):
        sorting.otsu_thresholds(array, classes)


def test_colour_is_sorted_by_its_brightness():
    pixels = data.astronaut()
    luma = np.rint(pixels @ [299, 587, 114] / 1000).astype(np.uint8)
    np.testing.assert_array_equal(sorting.brightness(pixels, colour=True), luma, strict=True)
    assert sorting.otsu_thresholds(pixels) == (filters.threshold_otsu(luma),)
    mean = sorting.brightness(pixels.astype(np.float32), colour=False)
    np.testing.assert_allclose(mean, pixels.mean(axis=2), rtol=1e-6)


@pytest.mark.parametrize("dtype", [bool, "i1", "u1", "i2", "u2", "u4", "i8", "f2", "f4", "f8"])
def test_value_counts_equal_numpy(dtype, monkeypatch):
    monkeypatch.setattr(values_module, "SORTED_AT_ONCE", 100)
    monkeypatch.setattr(values_module, "COUNTED_AT_ONCE", 100)
    rng = np.random.default_rng(0)
    values = rng.integers(-300, 300, (31, 33)).astype(dtype)
    kept = values.copy()
    for window in (values, values[:, ::2], values[:1, ::2]):
        for valid in (np.ones(window.shape, bool), rng.random(window.shape) < 0.7):
            found = sorting.value_counts(window, valid)
            wanted = np.unique(window[valid], return_counts=True)
            np.testing.assert_array_equal(found[0], wanted[0], strict=True)
            np.testing.assert_array_equal(found[1], wanted[1])
    np.testing.assert_array_equal(values, kept)


@pytest.mark.parametrize("classes", [2, 4])
def test_the_curve_is_the_variance_with_the_nearest_threshold_moved(classes):
    values = np.random.default_rng(0).normal(1000, 30, (1, 3000))
    valid = np.ones(values.shape, bool)
    distinct, counts = sorting.value_counts(values, valid)
    best = sorting.best_thresholds(distinct, counts, classes)
    places, variances = sorting.variance_curve(distinct, counts, best)
    assert 500 < len(places) < 1010
    np.testing.assert_allclose(variances[np.isin(places, best)], [variances.min()] * len(best))
    for place, variance in zip(places[::20], variances[::20], strict=True):
        moved = best.copy()
        moved[np.abs(best - place).argmin()] = place
        sorted_ = sorting.classes_by_thresholds(values, valid, moved)
        _, means = sorting.class_means(values[..., np.newaxis], sorted_, classes)
        assert variance == pytest.approx(np.square(values - means[sorted_ - 1, 0]).mean())


def test_class_means_leave_out_invalid_pixels():
    pixels = np.array([[[1, 10], [np.nan, 0], [3, 30], [7, 70]]])
    sizes, means = sorting.class_means(pixels, np.array([[1, 0, 1, 3]], np.int32), 3)
    assert (sizes.tolist(), means.tolist()) == ([2, 0, 1], [[2, 20], [0, 0], [7, 70]])


@pytest.mark.parametrize(
    ("values", "intervals", "classes"),
    [
        (np.float32([0.09, 0.1, 0.2, 0.21]), [[0.1, 0.2]], [1, 2, 2, 1]),
        (np.float32([-3e38, 0, 1, 3e38]), [[-1e300, 0], [2, np.inf]], [2, 2, 1, 2]),
        (np.uint8([0, 1, 2, 255]), [[0.5, 1.5], [255, 900]], [1, 2, 1, 2]),
        (np.uint8([0, 1, 2, 255]), [[-np.inf, -1], [256, np.inf]], [1, 1, 1, 1]),
        (np.int64([-1, 0, 1, 2]) + 2**60, [[2.0**60, 2.0**60]], [1, 2, 1, 1]),
        (np.array([True, False, True, False]), [[0.5, np.inf]], [2, 1, 2, 1]),
        (np.uint8([0, 1, 2, 255]), [], [1, 1, 1, 1]),
    ],
)
def test_intervals_include_their_ends_exactly(values, intervals, classes):
    found = sorting.classes_by_intervals(values[np.newaxis], EVERYWHERE, intervals)
    np.testing.assert_array_equal(found, np.int32([classes]), strict=True)


def test_a_threshold_belongs_to_the_class_below_and_invalid_pixels_to_none():
    values = np.float32([[0.1, 9, 0.2, 9, np.nan, 9, 0.3, 9]])[:, ::2]
    valid = ~np.isnan(values)
    assert sorting.classes_by_thresholds(values, valid, [0.1, 0.2]).tolist() == [[1, 2, 0, 3]]
    assert sorting.classes_by_thresholds(values, valid, []).tolist() == [[1, 1, 0, 1]]
    assert sorting.classes_by_intervals(values, valid, [[0.2, 1]]).tolist() == [[1, 2, 0, 2]]
