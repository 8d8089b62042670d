"""The same picture reads the same, however it was saved."""

import imagecodecs
import netpbmfile
import numpy as np
import PIL.Image
import PIL.ImageOps
import png
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mshi_desktop.files.reading import read_image

LOSSLESS = {"png": {}, "bmp": {}, "tif": {}, "ppm": {}, "webp": {"lossless": True, "exact": True}}


def saved(picture, path, **options):
    picture = picture if isinstance(picture, PIL.Image.Image) else PIL.Image.fromarray(picture)
    picture.save(path, **LOSSLESS.get(path.suffix[1:], {}), **options)
    return path


@pytest.mark.parametrize("ending", LOSSLESS)
@pytest.mark.parametrize("shape", [(20, 30), (1, 1), (1, 5), (3, 1)])
def test_colour(tmp_path, noise, ending, shape):
    pixels = noise(*shape, 3)
    image = read_image(saved(pixels, tmp_path / f"a.{ending}", dpi=(72, 72)))
    assert_array_equal(image.pixels, pixels, strict=True)
    assert (image.kind, image.planes, image.pixel_size) == ("colour", 1, None)
    assert image.valid.all()
    assert image.pixels.flags.writeable


@pytest.mark.parametrize("ending", ["png", "bmp", "tif", "gif", "pgm"])
def test_grey(tmp_path, noise, ending):
    image = read_image(saved(noise(20, 30), tmp_path / f"a.{ending}"))
    assert_array_equal(image.pixels, noise(20, 30), strict=True)


@pytest.mark.parametrize("ending", ["png", "bmp", "tif", "gif", "pbm"])
def test_one_bit_is_black_and_white(tmp_path, noise, ending):
    white = noise(20, 30) > 127
    image = read_image(saved(white, tmp_path / f"a.{ending}"))
    assert_array_equal(image.pixels, white * np.uint8(255), strict=True)


@pytest.mark.parametrize("ending", ["png", "bmp", "tif", "gif"])
@pytest.mark.parametrize("channels", [1, 3])
def test_palette(tmp_path, noise, ending, channels):
    palette, indices = noise(256, channels), noise(20, 30)
    picture = PIL.Image.fromarray(indices)
    picture.putpalette(np.broadcast_to(palette, (256, 3)).tobytes())
    image = read_image(saved(picture, tmp_path / f"a.{ending}"))
    assert_array_equal(image.pixels, palette[indices].squeeze(), strict=True)


@pytest.mark.parametrize("ending", ["png", "tif", "webp", "jpg", "avif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation(tmp_path, noise, ending, orientation):
    picture = PIL.Image.fromarray(noise(40, 70, 3 if ending == "jpg" else 4) & 0xC0)
    plain = read_image(saved(picture, tmp_path / f"plain.{ending}"))
    exif = PIL.Image.Exif()
    exif[274] = orientation
    image = read_image(saved(picture, tmp_path / f"turned.{ending}", exif=exif))
    for turned, stored in [(image.pixels, plain.pixels), (image.valid, plain.valid)]:
        expected = PIL.Image.fromarray(stored)
        expected.getexif()[274] = orientation
        assert_array_equal(turned, PIL.ImageOps.exif_transpose(expected))


@pytest.mark.parametrize("ending", ["png", "tif", "webp"])
def test_only_alpha_of_zero_is_invalid(tmp_path, noise, ending):
    samples = noise(1, 3, 4)
    samples[..., 3] = [0, 1, 255]
    image = read_image(saved(samples, tmp_path / f"a.{ending}"))
    assert_array_equal(image.pixels, samples[..., :3])
    assert image.valid.tolist() == [[False, True, True]]


@pytest.mark.parametrize(("ending", "mode"), [("png", "L"), ("png", "P"), ("gif", "P")])
def test_transparent_value(tmp_path, ending, mode):
    picture = PIL.Image.fromarray(np.uint8([[7, 8, 9]])).convert(mode)
    image = read_image(saved(picture, tmp_path / f"a.{ending}", transparency=8))
    assert image.valid.tolist() == [[True, False, True]]
    assert image.pixels[image.valid].tolist() == [7, 9]


def test_deep_colour_is_kept(tmp_path, noise):
    pixels = noise(20, 30, 3, dtype="u2")
    png.from_array(pixels.reshape(20, -1), "RGB;16").save(tmp_path / "a.png")
    netpbmfile.imwrite(tmp_path / "a.ppm", pixels)
    for name in ("a.png", "a.ppm"):
        assert_array_equal(read_image(tmp_path / name).pixels, pixels, strict=True)
    (tmp_path / "a.avif").write_bytes(imagecodecs.avif_encode(pixels >> 6, 100, bitspersample=10))
    assert_array_equal(read_image(tmp_path / "a.avif").pixels, pixels >> 6, strict=True)


@pytest.mark.parametrize("ending", ["jpg", "tif"])
def test_cmyk(tmp_path, ending):
    picture = PIL.Image.new("CMYK", (16, 16), (255, 0, 100, 51))
    image = read_image(
        saved(picture, tmp_path / f"a.{ending}", **{"jpg": {"quality": 100}}.get(ending, {}))
    )
    assert_allclose(image.pixels[8, 8], [0, 204, 124], atol=1)
    assert image.valid.all()


@pytest.mark.parametrize("ending", ["gif", "png", "webp", "tif", "avif"])
def test_frames_are_planes(tmp_path, ending):
    first, *rest = [PIL.Image.new("RGB", (16, 16), (red, 90, 30)) for red in (10, 120, 240)]
    path = saved(first, tmp_path / f"a.{ending}", save_all=True, append_images=rest)
    for plane, red in enumerate((10, 120, 240)):
        image = read_image(path, plane)
        assert (image.plane, image.planes) == (plane, 3)
        assert_allclose(image.pixels[0, 0], [red, 90, 30], atol=3 * (ending == "avif"))


def test_every_frame_of_a_grey_gif_is_grey(tmp_path, noise):
    first, second = map(PIL.Image.fromarray, noise(2, 8, 8))
    path = saved(first, tmp_path / "a.gif", save_all=True, append_images=[second])
    assert_array_equal(read_image(path, 1).pixels, second)


def test_a_phones_preview_is_no_plane(tmp_path):
    picture = PIL.Image.new("RGB", (32, 16))
    preview = picture.resize((8, 4))
    path = saved(picture, tmp_path / "a.jpg", format="MPO", save_all=True, append_images=[preview])
    image = read_image(path)
    assert (image.shape, image.planes) == ((16, 32), 1)


def test_heic_starts_at_its_primary_picture(tmp_path):
    heif = pytest.importorskip("pillow_heif").HeifFile()
    for width in (64, 71):
        heif.add_from_pillow(PIL.Image.new("RGB", (width, 64), (200, 90, 30)))
    heif.save(tmp_path / "a.heic", primary_index=1)
    image = read_image(tmp_path / "a.heic")
    assert (image.shape, image.planes) == ((64, 71), 2)
    assert_allclose(image.pixels[0, 0], [200, 90, 30], atol=4)


@pytest.mark.parametrize("name", ["a.JPG", "a.tif", "bare", "細胞 é.PNG", "set.zip/a.png"])
@pytest.mark.parametrize("content", ["PNG", "BMP", "TIFF", "PPM"])
def test_content_decides_not_the_name(tmp_path, noise, name, content):
    path = tmp_path / name
    path.parent.mkdir(exist_ok=True)
    PIL.Image.fromarray(noise(4, 5, 3)).save(path, content)
    image = read_image(str(path))
    assert_array_equal(image.pixels, noise(4, 5, 3))
    assert (image.name, image.path) == (path.name, path)


@pytest.mark.parametrize(
    ("shape", "planes", "kind"),
    [
        ((20, 30), 1, "grey"),
        ((2, 2, 3), 1, "colour"),
        ((20, 30, 4), 1, "channels"),
        ((40, 40, 100), 1, "channels"),
        ((3, 20, 30), 3, "grey"),
        ((100, 40, 40), 100, "grey"),
        ((2, 20, 30, 3), 2, "colour"),
    ],
)
def test_npy(tmp_path, noise, shape, planes, kind):
    array = noise(*shape, dtype=">f4")
    np.save(tmp_path / "a.npy", array)
    image = read_image(tmp_path / "a.npy", planes - 1)
    assert (image.planes, image.kind) == (planes, kind)
    assert_array_equal(image.pixels, array[-1] if planes > 1 else array)
