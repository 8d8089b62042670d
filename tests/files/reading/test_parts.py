"""A rectangle, some channels, a projection or several files, against slices of the whole."""

from pathlib import Path

import numpy as np
import PIL.Image
import pytest
import tifffile
from numpy.testing import assert_array_equal

import mshi_desktop as mshi
from mshi_desktop.cli.main import main
from mshi_desktop.core.image import PixelSize
from mshi_desktop.files.reading import marks_of, pair_files, read_image, read_overview, refusals

CROP, WINDOW = (7, 18, 45, 37), np.s_[18:37, 7:45]
BANDS = {"photometric": "minisblack"}
PLACE = [
    (33550, "d", 3, (10.0, 20.0, 0.0)),
    (33922, "d", 6, (0.0, 0.0, 0.0, 500_000.0, 4_000_000.0, 0.0)),
    (34735, "H", 12, (1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32633)),
]
TURNED = [(34264, "d", 16, (3, 4, 0, 100, 4, -3, 0, 200, 0, 0, 0, 0, 0, 0, 0, 1)), PLACE[2]]


@pytest.fixture
def write(tmp_path):
    def write(array, name="a.tif", **options):
        tifffile.imwrite(tmp_path / name, array, **options)
        return tmp_path / name

    return write


@pytest.mark.parametrize("planar", ["contig", "separate"])
@pytest.mark.parametrize(
    "layout",
    [{}, {"byteorder": ">"}, {"tile": (16, 16)}, {"compression": "zlib", "rowsperstrip": 5}],
)
def test_a_part_is_that_slice_of_the_whole(write, noise, planar, layout):
    pixels = noise(40, 50, 5, dtype="u2")
    stored = pixels if planar == "contig" else np.moveaxis(pixels, 2, 0)
    path = write(stored, planarconfig=planar, **BANDS, **layout)
    image = read_image(path, crop=CROP, read_channels=[4, 2])
    assert_array_equal(image.pixels, pixels[WINDOW][..., [3, 1]])
    assert (image.channel_names, image.stem) == (("channel 4", "channel 2"), "a_crop7-18-45-37")


@pytest.mark.parametrize("name", ["a.tif", "a.png"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_rectangle_is_of_the_upright_picture(tmp_path, noise, name, orientation):
    exif = PIL.Image.Exif()
    exif[274] = orientation
    PIL.Image.fromarray(noise(48, 50, 3)).save(path := tmp_path / name, exif=exif)
    assert_array_equal(read_image(path, crop=CROP).pixels, read_image(path).pixels[WINDOW])


@pytest.mark.parametrize(("tags", "corner"), [(PLACE, (500_070, 3_999_640)), (TURNED, (193, 174))])
def test_a_rectangle_keeps_its_place_on_the_map(write, noise, tags, corner):
    image = read_image(write(noise(40, 50), extratags=tags), crop=CROP)
    assert image.georeference.transform[2::3] == corner
    copy = read_image(write(image.pixels, extratags=image.georeference.tags))
    assert copy.georeference == image.georeference


def test_the_limit_counts_only_what_is_chosen(write, noise, monkeypatch):
    pixels = noise(4, 64, 64)
    path = write(pixels, planarconfig="separate", tile=(16, 16), **BANDS)
    monkeypatch.setattr(refusals, "MOST_SAMPLES", 64 * 64)
    monkeypatch.setattr("mshi_desktop.files.reading.parts.OVERVIEW_SIDE", 16)
    with pytest.raises(refusals.ChoosePartError, match="--crop"):
        read_image(path)
    assert_array_equal(read_image(path, read_channels=3).pixels, pixels[2])
    assert read_image(path, crop=(0, 0, 32, 32)).pixels.shape == (32, 32, 4)
    overview = read_overview([path])
    assert overview.shape == (64, 64)
    assert_array_equal(overview.image.pixels, np.moveaxis(pixels[:, ::4, ::4], 0, 2))


@pytest.mark.parametrize("axes", ["TZCYX", "ZTCYX"])
def test_a_projection_runs_through_the_slices_of_one_time(write, noise, axes):
    pixels = noise(3, 3, 2, 40, 50, dtype="u2")
    path = write(pixels, ome=True, metadata={"axes": axes}, **BANDS)
    image = read_image(path, 5, projection=True, crop=CROP)
    expected, time = (pixels[1], 2) if axes[0] == "T" else (pixels[:, 2], 3)
    assert_array_equal(image.pixels, np.moveaxis(expected.max(axis=0), 0, 2)[WINDOW])
    assert f"time {time} of 3" in image.place_in_words
    images = [read_image(path, p, projection=top) for p in range(9) for top in (False, True)]
    assert len({each.stem for each in images}) == 9 + 3


def test_a_projection_passes_over_what_is_not_valid(tmp_path):
    stack = np.ones((3, 20, 20), np.float32) * np.float32([5, 1, 3])[:, None, None]
    stack[0, 0, 0], stack[0, 0, 1], stack[:, 0, 2], stack[:, 0, 3] = np.nan, 99, np.nan, 99
    np.save(tmp_path / "a.npy", stack)
    image = read_image(tmp_path / "a.npy", projection=True, nodata=99)
    assert image.valid[0, :5].tolist() == [True, True, False, False, True]
    assert image.pixels[0, [0, 1, 4]].tolist() == [3, 3, 5]


def test_files_join_as_channels_without_losing_a_value(write, noise, tmp_path):
    deep, shallow = noise(40, 50, dtype="i2"), noise(40, 50)
    PIL.Image.fromarray(shallow).save(tmp_path / "s_B08.png")
    paths = [write(deep, "s_B04.tif", extratags=PLACE), tmp_path / "s_B08.png"]
    image = read_image(paths, crop=CROP)
    assert_array_equal(image.pixels, np.dstack([deep, shallow])[WINDOW])
    assert (image.name, image.channel_names) == ("s_B04+B08.tif", ("B04", "B08"))
    assert (image.georeference.transform[2], image.paths) == (500_070, tuple(paths))


def test_files_that_do_not_cover_each_other_do_not_join(write, noise):
    first = write(noise(40, 50), extratags=PLACE)
    for other, cause in (
        (write(noise(40, 51), "b.tif"), "b.tif has 51 × 40 pixels and a.tif has 50 × 40"),
        (write(noise(5, 40, 50), "c.tif"), "5 and 1 planes"),
        (write(noise(40, 50), "d.tif", extratags=TURNED), "elsewhere on the map"),
    ):
        with pytest.raises(mshi.MshiError, match=cause):
            read_image([first, other])


def test_a_folders_files_pair_by_their_marks():
    names = ["b_w2.tif", "a_w1.tif", "a_W2.TIF", "b_w1.tif", "c_w1.tif", "a_w10.tif", "notes.png"]
    sets, unpaired = pair_files(map(Path, names), marks_of([Path("x_w1.tif"), Path("x_w2.tif")]))
    assert [[path.stem for path in each] for each in sets] == [["a_w1", "a_W2"], ["b_w1", "b_w2"]]
    assert [path.stem for path in unpaired] == ["a_w10", "c_w1", "notes"]


@pytest.mark.parametrize(
    ("reading", "cause"),
    [
        ({"crop": (0, 0, 51, 10)}, "has only 50 × 40 pixels"),
        ({"crop": (9, 0, 9, 10)}, "crop must be left, top"),
        ({"read_channels": [2]}, "has no channel 2"),
        ({"pixel_size": 0}, "above 0"),
        ({"nodata": 7}, "holds only 7"),
        ({"channel_names": ["a", "b"]}, "1 in all"),
        ({"plain": 1}, "did you mean 'plane'"),
    ],
)
def test_a_bad_reading_gets_one_sentence(write, reading, cause):
    with pytest.raises(mshi.MshiError, match=cause):
        read_image(write(np.full((40, 50), 7, np.uint8)), **reading)


def test_the_api_and_the_command_read_alike(write, target, tmp_path):
    stacks = [np.stack([target * 0 + 1, each]) for each in (target, target[::-1], target[:, ::-1])]
    paths = [write(stack, f"a_w{n}.tif") for n, stack in enumerate(stacks, 1)]
    result = mshi.segment(paths, plane=1, read_channels=[1, 3], nodata=180, pixel_size=(0.5, 0.25))
    assert result.image.pixel_size == PixelSize(0.5, 0.25, "um")
    assert_array_equal(result.image.pixels, np.dstack([target, target[:, ::-1]]))
    assert_array_equal(result.labels == 0, (result.image.pixels == 180).any(axis=2))

    flags = ["--plane=1", "--read-channels=1,3", "--nodata=180", "--pixel-size=0.5,0.25"]
    main(["segment", *map(str, paths), *flags, f"--out={tmp_path}", "--export=labels"])
    labels = read_image(tmp_path / "a_w1+w2+w3_plane1.labels.tif")
    assert_array_equal(labels.pixels, result.labels)
    with pytest.raises(mshi.MshiError, match="plane says how to read a file"):
        mshi.segment(target, plane=1)
