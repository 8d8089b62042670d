import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

import mshi_desktop as mshi
from mshi_desktop import algorithms

HALVES = np.repeat([[0] * 8 + [255] * 8], 16, axis=0).astype(np.uint8)
CHEQUERBOARD = (np.indices((16, 16)).sum(axis=0) % 2 * 255).astype(np.uint8)
images = arrays(np.uint8, (5, 7))


@pytest.mark.parametrize("dtype", ["u1", "u2", ">u2", "i2", "i8", "f4", "f8"])
@pytest.mark.parametrize(("levels", "bits"), [(1, 0), (4, 2), (256, 8)])
def test_equally_common_levels(dtype, levels, bits):
    assert mshi.entropy(np.tile(np.arange(levels), (3, 2)).astype(dtype)) == pytest.approx(bits)


@given(arrays(np.uint16, (6, 5, 3)), arrays(bool, (6, 5)).filter(np.any))
def test_is_the_mean_over_the_channels_of_the_valid_pixels(pixels, valid):
    each = [stats.entropy(np.unique(c, return_counts=True)[1], base=2) for c in pixels[valid].T]
    assert mshi.entropy(pixels, valid) == pytest.approx(np.mean(each))


def test_floats_have_256_bins_and_no_nan():
    assert 7.9 < mshi.entropy(np.random.default_rng(0).random((64, 64))) <= 8
    assert mshi.entropy([0, 0, 1, 1, np.nan, np.inf]) == 1
    with pytest.raises(mshi.MshiError, match="no valid pixel"):
        mshi.entropy([[np.nan]])


def test_boltzmanns_count_tends_to_it():
    def boltzmann(counts):
        ways = math.factorial(sum(counts)) // math.prod(map(math.factorial, counts))
        return math.log2(ways) / sum(counts)

    shannon = mshi.entropy([0, 0, 1, 2])
    gaps = [shannon - boltzmann([2 * n, n, n]) for n in (1, 30, 1000)]
    assert gaps[0] > gaps[1] > gaps[2] > 0
    assert gaps[2] < 0.005


def test_halves_and_chequerboard_are_only_weakly_equivalent():
    assert mshi.entropy(HALVES) == mshi.entropy(CHEQUERBOARD) == 1
    assert mshi.weakly_equivalent(HALVES, CHEQUERBOARD)
    assert not mshi.strongly_equivalent(HALVES, CHEQUERBOARD)
    assert mshi.natural_entropy_distance(HALVES, CHEQUERBOARD) == 1.5


@given(images, st.integers(0, 255))
def test_a_shift_round_the_ring_is_strongly_equivalent(pixels, shift):
    shifted = mshi.ring_add(pixels, shift)
    np.testing.assert_array_equal(shifted, pixels + np.uint8(shift))
    np.testing.assert_array_equal(mshi.ring_subtract(shifted, shift), pixels)
    assert mshi.strongly_equivalent(shifted, pixels)
    assert mshi.weakly_equivalent(shifted, pixels)
    assert mshi.natural_entropy_distance(shifted, pixels) == 0


@given(images, images)
def test_the_distance_is_symmetric_and_zero_only_for_strong_equivalence(a, b):
    distance = mshi.natural_entropy_distance(a, b)
    assert distance == pytest.approx(mshi.natural_entropy_distance(b, a))
    assert (distance == 0) == mshi.strongly_equivalent(a, b)


def test_the_ring_has_the_size_of_the_type_unless_told():
    a, b = np.array([[0, 255]]), np.array([[1, 0]])
    assert mshi.natural_entropy_distance(a.astype("u1"), b.astype("u1")) == 0
    assert mshi.natural_entropy_distance(a.astype("u2"), b.astype("u2")) == 1
    assert mshi.natural_entropy_distance(a.astype("u2"), b.astype("u2"), levels=256) == 0


@given(images, images)
def test_one_table_of_differences_gives_both_rules(a, b):
    after, before = (image.astype(np.uint16)[..., np.newaxis] for image in (a, b))
    table = algorithms.difference_counts(after, before, np.ones(a.shape, bool), 256)
    for fold, values in (
        (algorithms.fold_ring, a - b),
        (algorithms.fold_absolute, abs(a - b.astype(int))),
    ):
        np.testing.assert_array_equal(fold(table)[0], np.bincount(values.ravel(), minlength=256))


@pytest.mark.parametrize(
    ("b", "cause"), [(np.zeros((2, 2), int), "one shape"), ([[0.5]], "integer"), ([[-1]], "from 0")]
)
def test_bad_operands_are_named(b, cause):
    with pytest.raises(mshi.MshiError, match=cause):
        mshi.natural_entropy_distance([[1]], b)
