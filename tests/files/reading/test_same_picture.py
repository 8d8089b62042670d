"""How a picture is stored has no say in its labels."""

import imagecodecs
import numpy as np
import PIL.Image
import pytest
import tifffile
from skimage.metrics import adapted_rand_error

import mshi_desktop as mshi


@pytest.fixture(scope="module", params=["grey", "colour"])
def palette_picture(request, photograph, grey_photograph):
    """A photograph of at most 256 colours, so that a palette holds it exactly."""
    if request.param == "grey":
        return PIL.Image.fromarray(grey_photograph).convert("P"), grey_photograph
    picture = PIL.Image.fromarray(photograph).quantize(256)
    return picture, np.asarray(picture.convert("RGB"))


def test_every_container_gives_the_same_labels(palette_picture, tmp_path):
    picture, pixels = palette_picture
    exif = PIL.Image.Exif()
    exif[274] = 6
    PIL.Image.fromarray(pixels).save(tmp_path / "plain.png")
    for ending in ("png", "tif"):
        picture.save(tmp_path / f"palette.{ending}")
        PIL.Image.fromarray(np.rot90(pixels)).save(tmp_path / f"turned.{ending}", exif=exif)
    for name, order in (("little", "<"), ("big", ">")):
        tifffile.imwrite(tmp_path / f"{name} strips.tif", pixels, byteorder=order, rowsperstrip=7)
        tifffile.imwrite(tmp_path / f"{name} tiles.tif", pixels, byteorder=order, tile=(32, 48))
    expected = mshi.segment(pixels).labels
    assert expected.max() > 5
    for path in tmp_path.iterdir():
        np.testing.assert_array_equal(mshi.segment(path).labels, expected, path.name)


def test_scaled_values_give_nearly_the_same_labels(palette_picture, tmp_path):
    _, pixels = palette_picture
    (tmp_path / "16 bits.png").write_bytes(imagecodecs.png_encode(pixels.astype(np.uint16) * 257))
    tifffile.imwrite(tmp_path / "12 bits.tif", pixels.astype(np.uint16) * 16, byteorder=">")
    for name, scale in (("shares", 1 / 255), ("floats", 1), ("large", 37.3)):
        values = (pixels * float(scale)).astype(np.float32)
        tifffile.imwrite(
            tmp_path / f"{name}.tif", values, photometric="rgb" * (pixels.ndim == 3) or None
        )
    expected = mshi.segment(pixels).labels
    errors = {
        p.name: adapted_rand_error(expected, mshi.segment(p).labels)[0] for p in tmp_path.iterdir()
    }
    assert max(errors.values()) < 0.05, errors
