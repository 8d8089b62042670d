"""DICOM: rescaling, frames and the compressions that need imagecodecs."""

from functools import partial

import imagecodecs
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pydicom import Dataset, uid
from pydicom.encaps import encapsulate

from mshi_desktop.core.image import PixelSize
from mshi_desktop.errors import MshiError
from mshi_desktop.files.reading import read_image

ENCODERS = {
    uid.JPEGLosslessSV1: partial(imagecodecs.jpeg8_encode, lossless=True),
    uid.JPEGLSLossless: imagecodecs.jpegls_encode,
    uid.JPEG2000Lossless: partial(imagecodecs.jpeg2k_encode, codecformat="j2k", mct=False),
}


def elements(**values):
    dataset = Dataset()
    dataset.update(values)
    return dataset


@pytest.fixture
def through(tmp_path):
    """Write an array, or its encoded frames, and read one plane back."""

    def write_and_read(pixels, plane=0, meaning="MONOCHROME2", syntax=None, frames=None, **values):
        dataset = elements(SOPClassUID=uid.CTImageStorage, **values)
        dataset.set_pixel_data(pixels, meaning, 8 * pixels.itemsize)
        dataset.file_meta.TransferSyntaxUID = syntax or uid.ExplicitVRLittleEndian
        if frames:
            dataset.PixelData = encapsulate(frames)
        dataset.save_as(tmp_path / "slice", enforce_file_format=True)
        return read_image(tmp_path / "slice", plane)

    return write_and_read


@pytest.mark.parametrize(
    ("stored", "slope", "intercept", "value", "dtype"),
    [(100, 2, -1024, -824, "i2"), (60000, 2, 0, 120000, "i4"), (3, 0.5, 0, 1.5, "f8")],
)
def test_slope_and_intercept(through, stored, slope, intercept, value, dtype):
    image = through(np.uint16([[stored]]), RescaleSlope=slope, RescaleIntercept=intercept)
    assert_array_equal(image.pixels, np.array([[value]], dtype), strict=True)


def test_monochrome1_keeps_its_values(through):
    image = through(np.uint16([[1, 900]]), meaning="MONOCHROME1")
    assert (image.pixels.tolist(), image.inverted) == ([[1, 900]], True)


def test_spacing_gives_rows_first(through, noise):
    assert through(noise(4, 6), PixelSpacing=[0.25, 0.5]).pixel_size == PixelSize(0.5, 0.25, "mm")


def test_enhanced_frames_have_their_own_facts(through):
    rescales = [elements(RescaleSlope=slope, RescaleIntercept=0) for slope in (2, 3)]
    image = through(
        np.full((2, 4, 6), 10, np.uint16),
        plane=1,
        PerFrameFunctionalGroupsSequence=[
            elements(PixelValueTransformationSequence=[each]) for each in rescales
        ],
        SharedFunctionalGroupsSequence=[
            elements(PixelMeasuresSequence=[elements(PixelSpacing=[1, 2])])
        ],
    )
    assert (image.pixels[0, 0], image.pixel_size) == (30, PixelSize(2, 1, "mm"))


@pytest.mark.parametrize(
    "syntax", [*ENCODERS, uid.ImplicitVRLittleEndian, uid.DeflatedExplicitVRLittleEndian]
)
@pytest.mark.parametrize(
    ("meaning", "shape", "dtype"), [("MONOCHROME2", (), "u2"), ("RGB", (3,), "u1")]
)
def test_frames(through, noise, syntax, meaning, shape, dtype):
    stack = noise(3, 20, 30, *shape, dtype=dtype) >> 2
    frames = list(map(ENCODERS[syntax], stack)) if syntax in ENCODERS else None
    image = through(stack, 2, meaning, syntax, frames)
    assert_array_equal(image.pixels, stack[2], strict=True)
    assert image.planes == 3


def test_colour_jpeg_is_converted_once(through):
    pixels = np.full((16, 16, 3), (200, 90, 30), np.uint8)
    frames = [imagecodecs.jpeg8_encode(pixels, 100)]
    image = through(pixels, 0, "YBR_FULL", uid.JPEGExtended12Bit, frames)
    assert_allclose(image.pixels, pixels, atol=2)


def test_half_a_frame_is_refused(through, noise):
    pixels = noise(20, 30)
    frames = [ENCODERS[uid.JPEGLosslessSV1](pixels)[:400]]
    with pytest.raises(MshiError, match="cut short"):
        through(pixels, syntax=uid.JPEGLosslessSV1, frames=frames)


def test_old_file_without_a_preamble(tmp_path, noise):
    dataset = elements(SOPClassUID=uid.CTImageStorage)
    dataset.set_pixel_data(noise(4, 6), "MONOCHROME2", 8)
    del dataset.file_meta
    dataset.save_as(tmp_path / "old", implicit_vr=True)
    assert_array_equal(read_image(tmp_path / "old").pixels, noise(4, 6))
