"""Find objects, from an image to its labels."""

import numpy as np
import pytest
from scipy import ndimage

import mshi_desktop as mshi
from mshi_desktop.assets import RESOURCES
from mshi_desktop.core.objects.finding import FindSettings, find
from mshi_desktop.core.objects.synthetic import nuclei
from mshi_desktop.errors import Cancelled

Y, X = np.indices((200, 240))
ALONG, ACROSS = 0.8 * (X - 120) + 0.6 * (Y - 100), 0.8 * (Y - 100) - 0.6 * (X - 120)


def disc(row, column, radius):
    return np.hypot(Y - row, X - column) <= radius


def noise(deviation, seed=0):
    return np.random.default_rng(seed).normal(0, deviation, Y.shape)


def sample(name):
    return mshi.read_image(RESOURCES / "samples" / name).pixels


def areas(labels):
    return np.bincount(labels.ravel())[1:].tolist()


def f1(labels, truth):
    """Score objects that match at an intersection over union of more than a half."""
    shared = np.zeros((labels.max() + 1, truth.max() + 1))
    np.add.at(shared, (labels, truth), 1)
    unions = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
    return 2 * (2 * shared > unions)[1:, 1:].sum() / (labels.max() + shared[:, 1:].any(0).sum())


THREE = disc(50, 50, 10) | disc(50, 150, 20) | disc(190, 100, 30)
SHAPES = {
    "small disc": disc(100, 120, 3),
    "disc": disc(100, 120, 25),
    "huge disc": disc(100, 120, 90),
    "square": (abs(Y - 90) < 30) & (abs(X - 100) < 30),
    "ring": disc(100, 120, 60) & ~disc(100, 120, 40),
    "bar": (abs(ALONG) < 80) & (abs(ACROSS) < 6),
    "ellipse": np.hypot(ALONG / 80, ACROSS / 20) < 1,
    "corner": disc(0, 0, 40),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("values", [(0, 200), (220, 70), (1000, 1010), (-1e300, 1e300)])
def test_a_clean_shape_comes_back_whole_and_exact(shape, values):
    labels = mshi.find_objects(np.where(SHAPES[shape], values[1], values[0]))
    assert labels.dtype == np.int32
    np.testing.assert_array_equal(labels, SHAPES[shape])


@pytest.mark.parametrize("shape", list(SHAPES)[1:])
@pytest.mark.parametrize("contrast", [50, -50])
def test_a_shape_is_found_in_noise_on_a_steep_background(shape, contrast):
    mask = SHAPES[shape]
    labels = mshi.find_objects(contrast * mask + 0.6 * X - 0.004 * (Y - 80) ** 2 + noise(4))
    assert labels.max() == 1
    assert (labels != mask).sum() < 0.05 * mask.sum()


@pytest.mark.parametrize(("radius", "apart"), [(8, 12), (20, 26), (20, 39), (45, 66)])
def test_overlapping_discs_are_split_unless_told(radius, apart):
    pair = disc(100, 80, radius) | disc(100, 80 + apart, radius)
    assert areas(mshi.find_objects(pair)) == pytest.approx([pair.sum() / 2] * 2, rel=0.06)
    assert areas(mshi.find_objects(pair, split_touching=False)) == [pair.sum()]


def test_a_raft_of_touching_discs_is_taken_apart():
    raft = (np.hypot(Y % 32 - 15.5, X % 32 - 15.5) <= 16.5) & (abs(Y - 95.5) < 64)
    assert mshi.find_objects(raft & (abs(X - 111.5) < 80)).max() == 4 * 5


def test_discs_in_the_middle_of_a_close_packing_are_kept():
    centres = [(45 + 26.8 * i, 50 + 31 * j + 15.5 * (i % 2)) for i in range(5) for j in range(5)]
    packed = np.any([disc(*centre, 15) for centre in centres], axis=0)
    assert mshi.find_objects(ndimage.gaussian_filter(100.0 * packed, 1) + noise(4)).max() == 25


def test_objects_of_unlike_size_and_brightness_are_all_found():
    image = 200 * (disc(120, 150, 70) | disc(20, 20, 4)) + 25 * disc(150, 30, 15) + noise(2)
    assert mshi.find_objects(image).max() == 3


def test_a_large_object_is_found_in_noise_as_strong_as_itself():
    assert f1(mshi.find_objects(disc(100, 100, 40) + noise(1)), disc(100, 100, 40) * 1) == 1


def test_a_hot_pixel_neither_counts_nor_hides_a_faint_object():
    image = (1000 + 20 * disc(100, 100, 20) + noise(2)).astype(np.uint16)
    image[5, 200] = 65535
    assert f1(mshi.find_objects(image), disc(100, 100, 20) * 1) == 1


NOISES = {
    "Gaussian": lambda random: random.normal(0, 1, Y.shape).astype(np.float32),
    "16-bit": lambda random: random.normal(30_000, 900, Y.shape).astype(np.uint16),
    "uniform": lambda random: random.integers(0, 256, Y.shape, np.uint8),
    "colour": lambda random: random.integers(0, 256, (*Y.shape, 3), np.uint8),
    "few photons": lambda random: random.poisson(0.3, Y.shape),
    "on a gradient": lambda random: random.normal(X + Y / 2, 2),
    "photons on a gradient": lambda random: random.poisson(1 + 4 * X),
    "photons in a vignette": lambda random: random.poisson(1000 - (X - 120) ** 2 / 20),
}


@pytest.mark.parametrize("kind", NOISES)
def test_noise_holds_no_objects(kind):
    for seed in range(8):
        assert not mshi.find_objects(NOISES[kind](np.random.default_rng(seed))).any()


@pytest.mark.parametrize("shape", [(1, 1), (1, 300), (300, 1), (2, 2), (3, 500), (70, 70, 5)])
def test_flat_and_noisy_images_of_odd_shapes_hold_no_objects(shape):
    for pixels in (np.full(shape, 7, np.uint8), np.random.default_rng(0).random(shape)):
        np.testing.assert_array_equal(mshi.find_objects(pixels), np.zeros(shape[:2]), strict=False)


@pytest.mark.parametrize("change", [lambda coins: coins, np.invert, lambda coins: coins[::2, ::2]])
def test_the_coins_are_counted_whole(change):
    labels = mshi.find_objects(change(sample("coins.png")))
    assert labels.max() == 24
    for label, box in enumerate(ndimage.find_objects(labels), 1):
        assert (labels[box] == label).mean() == pytest.approx(np.pi / 4, abs=0.1)


def test_the_cell_is_found_alone():
    assert mshi.find_objects(sample("cell.png")).max() == 1


@pytest.mark.parametrize("seed", range(3))
def test_generated_nuclei_are_found_in_their_own_channel(seed):
    field = nuclei(seed)
    swapped = mshi.Image.from_array(field.image.pixels[..., ::-1], channel_names=("GFP", "DAPI"))
    found = find(swapped, FindSettings())
    assert (found.channel, found.bright, found.count) == ("DAPI", True, field.count)
    assert f1(found.labels, field.labels) == 1


def test_a_pad_without_values_changes_nothing():
    coins, pad = sample("coins.png").astype(float), ((3, 40), (17, 0))
    padded = mshi.find_objects(np.pad(coins, pad, constant_values=np.nan))
    np.testing.assert_array_equal(padded, np.pad(mshi.find_objects(coins), pad))


def test_scattered_missing_pixels_are_background_and_break_nothing():
    missing = noise(1, seed=1) > 2
    labels = mshi.find_objects(np.where(missing, np.nan, 100 * THREE + noise(3)))
    assert labels.max() == 3
    assert not labels[missing].any()


def test_valid_pixels_in_islands():
    labels = mshi.find_objects(np.where(abs(X - 100) < 8, np.inf, THREE & (Y < 100)))
    assert areas(labels) == [disc(50, 150, 20).sum(), disc(50, 50, 10).sum()]


def test_colours_of_one_brightness_are_told_apart():
    berries = np.where(THREE[..., np.newaxis], (180, 60, 40), (60, 180, 40)).astype(np.uint8)
    np.testing.assert_array_equal(mshi.find_objects(berries) > 0, THREE)


def test_a_dark_object_in_colour_is_reported_as_such():
    pixels = np.where(THREE[..., np.newaxis], (90, 40, 140), (230, 210, 240)).astype(np.uint8)
    found = find(mshi.Image.from_array(pixels), FindSettings())
    assert (found.channel, found.bright, found.count) == ("brightness", False, 3)


def test_channel_and_polarity_can_be_chosen():
    one = disc(120, 200, 15)
    channels = np.dstack([THREE, one])
    np.testing.assert_array_equal(mshi.find_objects(channels, find_channel=2), one)
    np.testing.assert_array_equal(mshi.find_objects(1 * THREE - one, find_polarity="dark"), one)


def test_area_limits_include_their_ends():
    middle = disc(50, 150, 20).sum()
    assert areas(mshi.find_objects(THREE, least_area=middle, most_area=middle)) == [middle]


def test_specks_are_left_out_unless_asked_for():
    image = THREE | disc(120, 200, 2)
    assert (mshi.find_objects(image).max(), mshi.find_objects(image, least_area=1).max()) == (3, 4)


def test_the_border_is_the_edge_of_the_image_or_of_its_valid_part():
    assert mshi.find_objects(THREE, skip_border=True).max() == 2
    assert (
        mshi.find_objects(np.where(disc(50, 185, 20), np.nan, THREE), skip_border=True).max() == 1
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"find_channel": 2}, "find_channel must be at most 1"),
        ({"least_area": -1}, "least_area must be at least 0"),
        ({"least_area": 50, "most_area": 10}, "most_area must be at least least_area"),
        ({"skip_borders": True}, "did you mean 'skip_border'"),
    ],
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises(mshi.MshiError, match=message):
        mshi.find_objects(THREE, **settings)


def test_progress_rises_to_one_and_can_cancel():
    image, shares = mshi.Image.from_array(np.dstack([THREE, ~THREE])), []
    find(image, FindSettings(), shares.append)
    assert shares == pytest.approx(sorted(shares))
    assert shares[-1] == 1

    def cancel_halfway(done):
        if done > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        find(image, FindSettings(), cancel_halfway)


def test_labelled_nuclei_reach_the_documented_score(shared_data):
    labelled = shared_data / "nuclei"
    scores = [
        f1(mshi.find_objects(path), mshi.read_image(labelled / "labels" / path.name).pixels)
        for path in sorted((labelled / "images").iterdir())
    ]
    print(f"F1 {np.mean(scores):.3f} on {len(scores)} images")
    assert np.mean(scores) >= 0.82
