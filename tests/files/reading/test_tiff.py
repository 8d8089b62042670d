"""TIFF in its layouts, colour models and dialects."""

import numpy as np
import PIL.Image
import PIL.ImageOps
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal

from mshi_desktop.core.image import PixelSize
from mshi_desktop.files.reading import read_image

SCALE = (33550, "d", 3, (10.0, 20.0, 0.0))
TIE_POINT = (33922, "d", 6, (1.0, 2.0, 0.0, 500_010.0, 3_999_960.0, 0.0))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.tif"


@pytest.fixture
def through(path):
    """Write an array and read one plane back."""

    def write_and_read(array, plane=0, **options):
        tifffile.imwrite(path, array, **options)
        return read_image(path, plane)

    return write_and_read


def geo_keys(model=1, raster=1, **more):
    codes = {"geographic": 2048, "projected": 3072, "unit": 3076}
    keys = {1024: model, 1025: raster} | {codes[name]: value for name, value in more.items()}
    numbers = [1, 1, 0, len(keys), *(n for key in keys for n in (key, 0, 1, keys[key]))]
    return 34735, "H", len(numbers), numbers


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "u4", "f4", "f8"])
@pytest.mark.parametrize(
    "layout",
    [{}, {"byteorder": ">"}, {"tile": (16, 16)}, {"bigtiff": True}, {"compression": "lzw"}],
)
def test_values_are_the_files_own(through, noise, dtype, layout):
    pixels = noise(20, 30, dtype=dtype)
    assert_array_equal(through(pixels, **layout).pixels, pixels, strict=True)


@pytest.mark.parametrize("order", "<>")
def test_bare_planes_after_the_only_page(through, noise, order):
    pixels = noise(5, 21, 33, dtype="i2")
    assert_array_equal(through(pixels, 3, byteorder=order, truncate=True).pixels, pixels[3])


def test_planar_colour(through, noise):
    image = through(noise(3, 20, 30), photometric="rgb", planarconfig="separate")
    assert_array_equal(image.pixels, np.moveaxis(noise(3, 20, 30), 0, 2))
    assert image.kind == "colour"


@pytest.mark.parametrize("options", [{}, {"metadata": None}, {"truncate": True, "byteorder": ">"}])
def test_three_grey_pages_are_not_rgb(through, noise, options):
    stack = noise(3, 20, 30, dtype="u2")
    image = through(stack, 2, photometric="minisblack", **options)
    assert (image.kind, image.planes) == ("grey", 3)
    assert_array_equal(image.pixels, stack[2])


@pytest.mark.parametrize("metadata", [None, {}])
def test_pages_keep_their_order_and_thumbnails_do_not_count(path, noise, metadata):
    pages = [noise(32, 32), noise(16, 16), ~noise(32, 32)]
    with tifffile.TiffWriter(path) as file:
        for page in pages:
            file.write(page, metadata=metadata)
        file.write(noise(5, 5), subfiletype=1, metadata=metadata)
    for plane, page in enumerate(pages):
        assert_array_equal(read_image(path, plane).pixels, page)
    assert read_image(path).planes == 3


def test_only_the_chosen_plane_is_decoded(through, path, noise):
    through(noise(5, 20, 30), compression="zlib")
    with tifffile.TiffFile(path) as file, path.open("r+b") as raw:
        for page in file.pages[:4]:
            raw.seek(page.dataoffsets[0])
            raw.write(b"spoilt")
    assert_array_equal(read_image(path, 4).pixels, noise(5, 20, 30)[4])


@pytest.mark.parametrize(("dtype", "bits"), [("u1", 8), ("u2", 16), ("?", 1)])
def test_min_is_white(through, dtype, bits):
    image = through(np.array([[0, 2**bits - 1]]).astype(dtype), photometric="miniswhite")
    assert image.pixels.tolist() == [[max(255, 2**bits - 1), 0]]
    assert not image.inverted


def test_min_is_white_floats_keep_their_values(through):
    image = through(np.float32([[0.5, 7]]), photometric="miniswhite")
    assert (image.pixels.tolist(), image.inverted) == ([[0.5, 7]], True)


@pytest.mark.parametrize("compression", ["raw", "tiff_lzw", "jpeg"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_ycbcr(path, noise, compression, orientation):
    picture = PIL.Image.fromarray(noise(2, 3, 3)).resize((48, 32), PIL.Image.NEAREST)
    picture.convert("YCbCr").save(path, compression=compression, tiffinfo={274: orientation})
    picture.getexif()[274] = orientation
    assert_allclose(read_image(path).pixels, PIL.ImageOps.exif_transpose(picture), atol=5)


@pytest.mark.parametrize(("dtype", "top"), [("u1", 255), ("u2", 65535)])
def test_lab(through, dtype, top):
    unit = (top + 1) / 256
    lab = np.array([[[top, 0, 0], [0.5 * top, -30 * unit, 20 * unit]]]).astype(int).astype(dtype)
    image = through(lab, photometric="cielab")
    assert_allclose(image.pixels / top * 255, [[[255, 255, 255], [70, 132, 84]]], atol=3)


def test_nan_and_infinity_are_not_valid(through):
    assert through(np.float32([[1, np.nan, np.inf]])).valid.tolist() == [[True, False, False]]


@pytest.mark.parametrize(
    "dialect", [{"imagej": True}, {"imagej": True, "truncate": True}, {"ome": True}, {}]
)
def test_hyperstack(through, noise, dialect):
    stack = noise(2, 4, 3, 20, 30, dtype="u2")
    image = through(stack, 6, photometric="minisblack", metadata={"axes": "TZCYX"}, **dialect)
    assert (image.kind, image.planes) == ("channels", 8)
    assert_array_equal(image.pixels, np.moveaxis(stack[1, 2], 0, 2))


@pytest.mark.parametrize("channels", [2, 3, 4, 5])
def test_channels_last(through, noise, channels):
    pixels = noise(20, 30, channels)
    image = through(pixels, photometric="minisblack", metadata={"axes": "YXC"})
    assert_array_equal(image.pixels, pixels)
    assert (image.kind, image.planes) == ("channels", 1)


@pytest.mark.parametrize("channels", [2, 5])
def test_channels_last_with_unnamed_axes(through, noise, channels):
    assert_array_equal(through(noise(20, 30, channels)).pixels, noise(20, 30, channels))


def test_imagej_names_and_size(through, noise):
    facts = {"axes": "CYX", "unit": "\\u00B5m", "Labels": ["DAPI\nmore", "GFP"]}
    image = through(noise(2, 20, 30), imagej=True, resolution=(2, 4), metadata=facts)
    assert image.channel_names == ("DAPI", "GFP")
    assert image.pixel_size == PixelSize(0.5, 0.25, "um")


def test_labels_that_only_count_are_not_names(through, noise):
    facts = {"axes": "CYX", "Labels": ["c:1/2 - cells.nd2", "c:2/2 - cells.nd2"]}
    image = through(noise(2, 20, 30), imagej=True, metadata=facts)
    assert image.channel_names == ("channel 1", "channel 2")


def test_imagej_lookup_table_leaves_the_values(through, noise):
    image = through(noise(20, 30), imagej=True, colormap=noise(3, 256, dtype="u2"))
    assert_array_equal(image.pixels, noise(20, 30))


def test_imagej_photograph(through, noise):
    image = through(noise(20, 30, 3), imagej=True, resolution=(72, 72), metadata={"unit": "inch"})
    assert (image.kind, image.pixel_size) == ("colour", None)


def test_pixel_size_turns_with_the_picture(through, noise):
    options = {"resolution": (2, 4), "metadata": {"unit": "mm"}, "extratags": [(274, "H", 1, 6)]}
    assert through(noise(20, 30), imagej=True, **options).pixel_size == PixelSize(0.25, 0.5, "mm")


def test_each_ome_image_has_its_own_names_and_size(path, noise):
    with tifffile.TiffWriter(path, ome=True) as file:
        for names, size in [(["a", "b"], 1.0), (["DAPI", "β-actin"], 0.5)]:
            sizes = {"PhysicalSizeX": size, "PhysicalSizeY": size / 2}
            file.write(
                noise(2, 20, 30), metadata={"axes": "CYX", "Channel": {"Name": names}} | sizes
            )
    image = read_image(path, 1)
    assert (image.planes, image.channel_names) == (2, ("DAPI", "β-actin"))
    assert image.pixel_size == PixelSize(0.5, 0.25, "um")


@pytest.mark.parametrize(
    ("raster", "corner"), [(1, (500_000, 4_000_000)), (2, (499_995, 4_000_010))]
)
def test_georeference_survives_a_copy(through, noise, raster, corner):
    tags = [SCALE, TIE_POINT, geo_keys(raster=raster, projected=32633), (34737, "s", 0, "UTM|")]
    image = through(noise(20, 30), extratags=tags)
    assert image.georeference.transform == (10, 0, corner[0], 0, -20, corner[1])
    assert (image.georeference.epsg, image.pixel_size) == (32633, PixelSize(10, 20, "m"))
    copy = through(image.pixels, extratags=image.georeference.tags)
    assert copy.georeference == image.georeference


def test_rotated_map_in_feet(through, noise):
    matrix = (34264, "d", 16, (3, 8, 0, 100, 4, -6, 0, 200, *[0] * 7, 1))
    image = through(noise(20, 30), extratags=[matrix, geo_keys(projected=32767, unit=9002)])
    assert image.georeference.transform == (3, 8, 100, 4, -6, 200)
    assert (image.georeference.epsg, image.pixel_size) == (None, PixelSize(5, 10, "ft"))


def test_degrees_stay_degrees(through, noise):
    image = through(noise(20, 30), extratags=[SCALE, TIE_POINT, geo_keys(2, geographic=4326)])
    assert (image.georeference.epsg, image.pixel_size.unit) == (4326, "degree")


@pytest.mark.parametrize(
    ("dtype", "nodata", "photometric", "partly_missing_is_valid"),
    [
        ("u1", 0, "rgb", True),
        ("i2", -9999, "rgb", True),
        ("u2", 0, "minisblack", True),
        ("i2", -9999, "minisblack", False),
        ("f4", -3.4e38, "minisblack", False),
    ],
)
def test_nodata(through, dtype, nodata, photometric, partly_missing_is_valid):
    pixels = np.array([[[nodata] * 3, [nodata, 5, 5], [5, 5, 5]]], dtype)
    tags = [(42113, "s", 0, str(nodata))]
    image = through(pixels, photometric=photometric, planarconfig="contig", extratags=tags)
    assert image.valid.tolist() == [[False, partly_missing_is_valid, True]]


def test_nodata_that_the_type_cannot_hold_marks_nothing(through):
    assert through(np.uint8([[0, 241]]), extratags=[(42113, "s", 0, "-9999")]).valid.all()


def test_gdal_names_and_mask(path, noise):
    item = '<Item name="DESCRIPTION" sample="{}" role="description">{}</Item>'
    names = f"<GDALMetadata>{item.format(0, 'B04')}{item.format(1, 'B08')}</GDALMetadata>"
    tags, mask = [SCALE, TIE_POINT, geo_keys(), (42112, "s", 0, names)], noise(20, 30) > 99
    with tifffile.TiffWriter(path) as file:
        file.write(noise(20, 30, 2), planarconfig="contig", extratags=tags, metadata=None)
        file.write(mask, photometric="mask", subfiletype=4, metadata=None)
    image = read_image(path)
    assert (image.channel_names, image.planes) == (("B04", "B08"), 1)
    assert_array_equal(image.valid, mask)
