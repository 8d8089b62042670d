"""Files that other programs wrote, against their known facts and against other readers."""

import json
from pathlib import Path

import imagecodecs
import numpy as np
import PIL.Image
import PIL.ImageOps
import png
import pydicom
import pytest
import tifffile

from mshi_desktop.files.reading import ENDINGS, read_image

FOLDER = Path(__file__).parents[4] / "shared" / "data" / "formats"
if not FOLDER.is_dir():
    pytest.skip("The collection of files is not beside the checkout.", allow_module_level=True)
EXPECTED = json.loads((FOLDER / "expected.json").read_text())

# Nothing else here decodes JPEG-LS, but the collection has the same slice uncompressed.
TWINS = {"dicom/MR_small_jpeg_ls_lossless.dcm": "dicom/MR_small.dcm"}


@pytest.mark.parametrize("name", EXPECTED)
def test_facts(name):
    image, facts = read_image(FOLDER / name), EXPECTED[name]
    assert Path(name).suffix.lower() in ENDINGS
    assert image.shape == (facts["height"], facts["width"])
    assert len(image.channel_names) == (3 if facts["photometric"] == "cmyk" else facts["channels"])
    assert image.planes == facts["planes"]
    assert 8 * image.pixels.itemsize >= facts["bits"]
    if facts["photometric"] == "multiband":
        assert image.kind == "channels"
    if not facts["alpha"]:
        assert (~image.valid).sum() == facts.get("nodata_pixels", 0)
    if size := facts["pixel_size"]:
        assert vars(image.pixel_size) == pytest.approx(
            {key: size[key] for key in ("x", "y", "unit")}
        )
    else:
        assert image.pixel_size is None


@pytest.mark.parametrize("name", EXPECTED)
def test_pixels_of_the_last_plane(name):
    facts = EXPECTED[name]
    plane = facts["planes"] - 1
    image = read_image(FOLDER / name, plane)
    other = np.atleast_3d(other_reading(FOLDER / TWINS.get(name, name), plane, facts))
    if facts["alpha"]:
        assert np.array_equal(image.valid, other[..., -1] != 0)
        other = other[..., :-1]
    ours, other = np.atleast_3d(image.pixels)[image.valid], other[image.valid]
    if name.startswith("avif") or facts["photometric"] == "lab":  # Conversions round differently.
        assert np.abs(ours / (2 ** facts["bits"] - 1) * 255 - other).mean() < 1.5
    else:
        assert np.array_equal(*np.broadcast_arrays(ours, other))


def other_reading(path, plane, facts):
    """Read a plane by another route than the product's, with another library where there is one."""
    group, deep = path.parent.name, facts["bits"] > 8
    if group == "png":
        width, height, rows, info = png.Reader(bytes=path.read_bytes()).asDirect()
        pixels = np.array(list(rows), float).reshape(height, width, -1)
        if info["bitdepth"] == facts["bits"] or facts["photometric"] != "palette":
            return np.rint(pixels * (65535 if deep else 255) / (2 ** info["bitdepth"] - 1))
    if group == "dicom":
        return dicom_reading(path, plane)
    if group == "heic":
        return np.asarray(pytest.importorskip("pillow_heif").open_heif(path, False))
    if group == "pnm" and deep:
        shape = facts["height"], facts["width"], facts["channels"]
        return np.frombuffer(path.read_bytes()[-2 * np.prod(shape) :], ">u2").reshape(shape)
    scientific = group in ("imagej", "ome", "geotiff") and path.name != "lc.tif"
    if scientific or (group == "tiff" and (deep or facts["alpha"])):
        whole, axes = tifffile.imread(path), facts["axes"]
        whole = whole.transpose([axes.index(axis) for axis in "ZYXCS" if axis in axes])
        return whole[plane] if "Z" in axes else whole
    with PIL.Image.open(path) as picture:
        picture.seek(plane)
        return PIL.ImageOps.exif_transpose(picture).convert("RGBA" if facts["alpha"] else "RGB")


def dicom_reading(path, plane):
    data = pydicom.dcmread(path)
    syntax = data.file_meta.TransferSyntaxUID
    if syntax == pydicom.uid.JPEGLosslessSV1:
        frame = pydicom.encaps.get_frame(data.PixelData, 0, number_of_frames=1)
        return imagecodecs.jpegsof3_decode(frame)
    plugin = "pillow" if syntax.is_compressed else ""
    pixels = pydicom.pixels.pixel_array(data, index=plane, decoding_plugin=plugin)
    if data.PhotometricInterpretation == "PALETTE COLOR":
        return pydicom.pixels.apply_color_lut(pixels, data)
    return pydicom.pixels.apply_modality_lut(pixels, data)
