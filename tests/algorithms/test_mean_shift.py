import os
import subprocess
import sys
from unittest import mock

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mshi_desktop as mshi
from mshi_desktop.algorithms import Trail, filter_levels, mean_shift_path, parallel
from mshi_desktop.algorithms.mean_shift import filtering, layout, paths, vectors, window
from mshi_desktop.errors import Cancelled
from mshi_desktop.hooks import no_tick
from tests.reference.mean_shift import mean_shift_filter as slow_filter


@st.composite
def cases(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows, columns = draw(st.integers(1, 14)), draw(st.integers(1, 40))
    channels = draw(st.sampled_from([(), (3,), (6,)]))
    dtype = draw(st.sampled_from([np.uint8, np.uint16]))
    top = np.iinfo(dtype).max
    # Clusters at both ends of the type's range, where a sum or a difference might wrap.
    spread = draw(st.sampled_from([2, 20, top // 8, top]))
    centres = rng.choice([0, top, top // 2], (rows, columns, *[1] * len(channels)))
    pixels = centres + rng.integers(-spread, spread + 1, (rows, columns, *channels))
    valid = rng.random((rows, columns)) < draw(st.sampled_from([1.1, 0.8, 0.2]))
    spatial = draw(st.sampled_from([1, 2, 3, 4, 6, 7, 8, 12, 16, 33, 1000]))
    reach = draw(st.sampled_from([0.3, 0.5, 1, 1.5, 3])) * spread
    return pixels.clip(0, top).astype(dtype), spatial, reach, valid


@settings(max_examples=250)
@given(cases(), st.sampled_from([1, 2, 5]), st.sampled_from([3, 16, 48]))
def test_equals_the_definition(case, threads, tile):
    with (
        mock.patch.object(numba.config, "NUMBA_NUM_THREADS", threads),
        mock.patch.object(filtering, "TILE", tile),
    ):
        fast = mshi.mean_shift_filter(*case)
    assert fast.dtype == case[0].dtype
    np.testing.assert_array_equal(fast, slow_filter(*case))


def assert_passes_afresh(preamble, **environment):
    test = f"{__file__}::{test_equals_the_definition.__name__}"
    command = [sys.executable, "-c", f"{preamble}\nimport pytest\npytest.main()"]
    command += ["-q", "-p", "no:pytest-qt", test]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert "1 passed" in done.stdout, done.stdout + done.stderr


def test_equals_the_definition_on_the_plainest_processor():
    assert_passes_afresh("", NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="")


@pytest.mark.parametrize("feature", ["+avx2", "+avx512bw"])
def test_equals_the_definition_with_the_vectors_of_another_processor(feature, tmp_path):
    """LLVM splits vectors that are too wide, so those of AVX-512 run anywhere."""
    host = numba.core.codegen.get_host_cpu_features()
    if feature == "+avx2" and "+avx512bw" not in host:
        pytest.skip("the other tests run this code, or this processor cannot")
    preamble = f"import {vectors.__name__} as v; v._features = lambda: ['{feature}']"
    assert_passes_afresh(preamble, NUMBA_CACHE_DIR=str(tmp_path))


@pytest.mark.parametrize(("channels", "radii"), [(3, (8, 16)), (3, (12, 15)), (14, (4, 40))])
def test_equals_the_definition_on_a_photograph(photograph, channels, radii):
    pixels = np.dstack([np.roll(photograph, shift, 0) for shift in range(5)])[
        30:70, 40:95, :channels
    ]
    np.testing.assert_array_equal(
        mshi.mean_shift_filter(pixels, *radii), slow_filter(pixels, *radii)
    )


@settings(max_examples=150)
@given(st.integers(0, 2**32), st.sampled_from([1, 3, 14]), st.integers(1, 260), st.integers(1, 13))
def test_equals_the_definition_where_a_pixel_fits_a_byte(seed, channels, squared, spatial):
    """Differences lie about the range radius, on levels that span a byte from any origin."""
    rng = np.random.default_rng(seed)
    shape, reach = (*rng.integers(1, 30, 2), channels), (squared + 0.5) ** 0.5
    centres = rng.choice([0, 128, 255], (*shape[:2], 1))
    pixels = (centres + rng.normal(0, reach / channels**0.5, shape)).clip(0, rng.choice([255, 256]))
    pixels = (pixels + rng.choice([0, 100, 60_000], channels)).astype(np.uint16)
    case = pixels, spatial, reach, rng.random(shape[:2]) < rng.choice([1.1, 0.8])
    np.testing.assert_array_equal(mshi.mean_shift_filter(*case), slow_filter(*case))


@pytest.mark.parametrize("squared", [1, 2, 127, 143, 144, 224, 225, 254, 255, 256, 257])
def test_every_colour_difference_is_in_range_or_not_as_defined(squared):
    """Each pixel has one neighbour, and moves if and only if that one is in range."""
    differences = np.mgrid[-18:19:2, 0:19, -18:1].reshape(3, -1).T
    pixels = np.full((2 * len(differences), 2, 3), 100, np.uint8)
    pixels[::2, 1] = 100 + differences
    valid = np.indices(pixels.shape[:2])[0] % 2 == 0
    out = mshi.mean_shift_filter(pixels, 1, (squared + 0.5) ** 0.5, valid)
    blended = (out[::2, 0] == out[::2, 1]).all(axis=1)
    np.testing.assert_array_equal(blended, (differences**2).sum(axis=1) <= squared)


@pytest.mark.parametrize("radius", [21, 22, 23, 30])
def test_the_largest_sums_do_not_overflow(radius):
    """One pixel at the foot of a plateau, a full range radius below a whole window of others."""
    pixels = np.full((2 * radius + 1,) * 2, 16, np.uint8)
    pixels[radius, radius] = pixels[0, 0] = 0
    assert (mshi.mean_shift_filter(pixels, radius, 16) == 16).all()


@settings(max_examples=60)
@given(cases(), st.sampled_from([3, 16, 64]))
def test_a_trail_changes_no_pass(case, tile):
    pixels, spatial, reach, valid = case
    levels, trail = np.atleast_3d(pixels).astype(np.uint16), Trail()
    with mock.patch.object(filtering, "TILE", tile):
        for _ in range(8):
            before, levels = levels, filter_levels(levels, valid, spatial, reach, trail=trail)
            np.testing.assert_array_equal(levels, filter_levels(before, valid, spatial, reach))
            np.testing.assert_array_equal(trail.changed, (levels != before).any(axis=2))


@pytest.mark.parametrize("radius", [1, 2, 5])
def test_a_trail_spares_steps_and_changes_no_pass_of_a_long_run(photograph, radius, monkeypatch):
    monkeypatch.setattr(parallel, "BAND_PIXELS", 1)
    monkeypatch.setattr(parallel, "SMALLEST_BAND_PIXELS", 1000)
    levels, valid = photograph.astype(np.uint16), np.ones(photograph.shape[:2], bool)
    trail = Trail()
    for _ in range(40):
        before, levels = levels, filter_levels(levels, valid, radius, 12, trail=trail)
        np.testing.assert_array_equal(levels, filter_levels(before, valid, radius, 12))
    trail.begin(levels, valid, (radius, 12), no_tick)
    assert np.mean(trail.steps > 0) > 0.1


@pytest.mark.parametrize("difference", ["levels", "valid", "radius", "cancelled"])
def test_a_trail_from_another_pass_misleads_nobody(photograph, difference):
    levels, valid = photograph.astype(np.uint16), np.ones(photograph.shape[:2], bool)
    trail = Trail()
    for _ in range(30):
        levels = filter_levels(levels, valid, 2, 12, trail=trail)

    def cancel_midway(done):
        if done:
            raise Cancelled

    if difference == "cancelled":
        with pytest.raises(Cancelled):
            filter_levels(levels[::-1].copy(), valid, 2, 12, cancel_midway, trail=trail)
    case = (
        levels[::-1].copy() if difference == "levels" else levels,
        photograph[..., 0] % 3 > 0 if difference == "valid" else valid,
        2,
        30 if difference == "radius" else 12,
    )
    np.testing.assert_array_equal(filter_levels(*case, trail=trail), filter_levels(*case))


def test_the_lane_is_as_narrow_as_the_sums_allow():
    def lane(top, *radii):
        levels = np.full((64, 64, 3), top, np.uint16)
        return layout.lay_out(levels, np.ones((64, 64), bool), *radii).planes.dtype

    assert [lane(255, 8, 16), lane(65535, 8, 4000), lane(65535, 8, 60000)] == ["i2", "i4", "i8"]


def test_a_tile_that_outgrows_its_table_is_done_again(photograph):
    expected = mshi.mean_shift_filter(photograph, 8, 30)
    with mock.patch.object(filtering, "STATES_A_PIXEL", 1):
        np.testing.assert_array_equal(mshi.mean_shift_filter(photograph, 8, 30), expected)


@pytest.mark.parametrize("length", [2, 3, 4, 7])
def test_a_cycle_ends_at_its_smallest_value(length):
    """No image is known to make a cycle, so this one is made of bare nodes, with a tail into it."""
    successors = np.array([*np.roll(np.arange(length), -1), 0, length + 1], np.uint32)
    states = np.zeros(length + 2, window.state_type(3))
    states["levels"][:, 0], states["levels"][:, 1] = 9, np.arange(length + 2)[::-1] + 5
    states["levels"][length, 0] = 0  # The smallest value of all, but on the tail.
    ends = paths.path_ends(successors, states, len(states))
    assert ends.tolist() == [length - 1] * (length + 1) + [length + 1]


def test_levels_further_apart_than_the_range_radius_are_a_fixed_point():
    pixels = np.tile(np.array([100, 116], np.uint8), (9, 5))
    np.testing.assert_array_equal(mshi.mean_shift_filter(pixels, 3, 15), pixels)
    assert np.ptp(mshi.mean_shift_filter(pixels, 3, 16)) < 16


def test_takes_any_memory_layout_and_leaves_it_alone(photograph):
    expected = mshi.mean_shift_filter(photograph.astype(np.uint16), 3, 9)
    awkward = np.asfortranarray(photograph.astype(">u2"))
    awkward.flags.writeable = False
    np.testing.assert_array_equal(mshi.mean_shift_filter(awkward, 3, 9), expected)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((np.zeros((4, 4), np.uint8), 0, 5), "spatial_radius"),
        ((np.zeros((4, 4), np.uint8), 1.5, 5), "spatial_radius"),
        ((np.zeros((4, 4), np.uint8), 2, 0), "range_radius"),
        ((np.zeros((4, 4), np.uint8), 2, float("nan")), "range_radius"),
        ((np.zeros((0, 4), np.uint8), 2, 5), "empty"),
        ((np.zeros((4, 4)), 2, 5), "uint8 or uint16"),
        ((np.zeros((2, 2, 2, 2), np.uint8), 2, 5), "rows, columns"),
        ((np.zeros((4, 4), np.uint8), 2, 5, np.ones((3, 3))), "valid"),
    ],
)
def test_bad_input_is_named(arguments, cause):
    with pytest.raises(mshi.MshiError, match=cause):
        mshi.mean_shift_filter(*arguments)


@settings(max_examples=30)
@given(cases())
def test_a_path_leads_from_its_pixel_to_the_output(case):
    pixels, spatial, reach, valid = case
    levels = np.atleast_3d(pixels).astype(np.uint16)
    filtered = filter_levels(levels, valid, spatial, reach)
    for row, column in list(np.ndindex(valid.shape))[::7]:
        path = mean_shift_path(levels, valid, row, column, spatial, reach)
        assert path[0].tolist() == [row, column, *levels[row, column]]
        assert path[-1, 2:].tolist() == filtered[row, column].tolist()


def test_a_path_that_can_be_worked_out():
    levels = np.array([[[10], [12], [14], [200]]], np.uint16)
    path = mean_shift_path(levels, np.ones((1, 4), bool), 0, 0, 2, 5)
    assert path.tolist() == [[0, 0, 10], [0, 1, 12]]


def test_a_watched_output_fills_from_the_top(photograph):
    levels = np.tile(photograph, (4, 1, 1)).astype(np.uint16)
    valid, out, seen = np.ones(levels.shape[:2], bool), levels.copy(), []
    expected = filter_levels(levels, valid, 4, 12)

    def tick(_done):
        seen.append(np.append((out == expected).all(axis=(1, 2)), False).argmin())

    with mock.patch.object(numba.config, "NUMBA_NUM_THREADS", 1):
        assert filter_levels(levels, valid, 4, 12, tick, out) is out
    assert seen == sorted(seen)
    assert 0 < seen[len(seen) // 2] < seen[-1] == len(levels)
