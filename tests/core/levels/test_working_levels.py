import numpy as np
import pytest

import mshi_desktop as mshi

RNG = np.random.default_rng(3)


def halves(left, right, dtype, noise=0.0):
    pixels = np.where(np.arange(64) < 32, left, right) + RNG.normal(0, noise, (64, 64))
    return (pixels if np.dtype(dtype).kind == "f" else np.rint(pixels)).astype(dtype)


def is_split_in_the_middle(labels):
    return (
        labels[32, 8] != labels[32, 56]
        and min((labels[:, :32] == labels[32, 8]).mean(), (labels[:, 32:] == labels[32, 56]).mean())
        > 0.97
    )


@pytest.mark.parametrize(
    "convert", [lambda p: p.astype("u2") * 257, lambda p: p / 255, lambda p: p.astype("f4")]
)
def test_the_container_does_not_change_the_steps(grey_photograph, photograph, convert):
    for pixels in (grey_photograph, photograph):
        plain, other = mshi.segment(pixels), mshi.segment(convert(pixels))
        assert [s.entropy for s in other.steps] == pytest.approx(
            [s.entropy for s in plain.steps], abs=0.01
        )


@pytest.mark.parametrize(
    "pixels",
    [
        halves(1000, 1010, "u2"),
        halves(1000, 1030, "u2", 3),
        halves(-1000, -940, "i2", 6),
        halves(1e-6, 2e-6, "f4", 1e-7),
        halves(1e6, 1e6 + 1, "f8", 0.1),
    ],
)
def test_small_differences_in_deep_data_are_kept(pixels):
    result = mshi.segment(pixels)
    last = result.steps[-1].pixels
    step = pixels[:, 32:].mean() - pixels[:, :32].mean()
    assert last[:, 32:].mean() - last[:, :32].mean() == pytest.approx(step, rel=0.1)
    assert is_split_in_the_middle(result.labels)


@pytest.mark.parametrize(("dtype", "hot"), [("u2", 65535), ("f4", 3e38), ("f4", -3e38)])
def test_a_hot_pixel_costs_no_detail(dtype, hot):
    pixels = halves(100, 130, dtype, 3)
    clean = mshi.segment(pixels)
    pixels[5, 5] = hot
    result = mshi.segment(pixels)
    assert result.used.method.range_radius == pytest.approx(
        clean.used.method.range_radius, rel=0.05
    )
    assert is_split_in_the_middle(result.labels)


def test_deep_data_has_about_eight_levels_a_radius_but_none_finer_than_its_own():
    pixels = RNG.integers(0, 4096, (40, 40), np.uint16)
    assert mshi.segment(pixels, range_radius=400).history.working.grid.step == 50
    assert mshi.segment(pixels, range_radius=3).history.working.grid.step == 1
    assert (
        mshi.segment(pixels / 7.3 + RNG.random((40, 40)), range_radius=4).history.working.grid.step
        == 0.5
    )


def test_the_natural_radius_follows_the_noise_and_the_channels():
    def radius(noise, channels):
        pixels = np.dstack([halves(0, 200, "f4", noise) for _ in range(channels)])
        return mshi.segment(pixels, max_passes=1).used.method.range_radius

    assert radius(20, 1) == pytest.approx(2 * radius(10, 1), rel=0.1)
    assert radius(10, 6) == pytest.approx(6**0.5 * radius(10, 1), rel=0.1)


def test_only_photographs_go_to_lab(photograph):
    def names(source, **settings):
        return mshi.segment(source, max_passes=1, **settings).history.working.space.channel_names

    assert names(photograph) == ("L", "a", "b")
    assert names(photograph, colour_space="stored") == ("red", "green", "blue")
    assert names(mshi.Image.from_array(photograph, kind="channels"))[0] == "channel 1"


def test_a_step_in_lab_is_given_in_the_files_units(photograph):
    untouched = mshi.segment(photograph, range_radius=0.1).steps[-1].pixels
    assert untouched.dtype == np.uint8
    assert abs(untouched.astype(int) - photograph).mean() < 0.7


def test_a_difference_in_the_fifth_channel_alone_gives_two_regions():
    pixels = np.full((64, 64, 5), 500, np.uint16)
    pixels[..., 4] = halves(500, 900, "u2")
    labels = mshi.segment(pixels).labels
    assert labels.max() == 2
    assert is_split_in_the_middle(labels)


def test_unchosen_channels_decide_nothing_and_stay_as_they_are():
    pixels = np.dstack([halves(50, 150, "u1", 4).T, halves(50, 150, "u1", 4)])
    result = mshi.segment(pixels, channels=2)
    assert is_split_in_the_middle(result.labels)
    np.testing.assert_array_equal(result.steps[-1].pixels[..., 0], pixels[..., 0])
    with pytest.raises(mshi.MshiError, match="channel 3"):
        mshi.segment(pixels, channels=[3])


def test_balancing_lets_a_channel_in_small_units_count():
    pixels = np.dstack([RNG.normal(0, 1000, (64, 64)), halves(0.1, 0.2, "f8", 0.005)])
    last = mshi.segment(pixels, balance_channels=True, range_radius=2000).steps[-1].pixels[..., 1]
    assert (last[:, 31].mean(), last[:, 32].mean()) == pytest.approx((0.1, 0.2), abs=0.01)


def test_a_hot_pixel_costs_a_colour_image_no_detail():
    pixels = np.dstack([halves(0.2, 0.6, "f4", 0.01)] * 3)
    pixels[5, 5] = 1e6
    assert is_split_in_the_middle(mshi.segment(pixels).labels)
