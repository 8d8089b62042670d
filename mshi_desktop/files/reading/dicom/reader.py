"""DICOM frames, in the units that the scanner meant."""

from pathlib import Path

import numpy as np
from pydicom import Dataset, dcmread, uid
from pydicom.pixels import apply_color_lut, apply_modality_lut, get_decoder, pixel_array

from mshi_desktop.arrays import Array
from mshi_desktop.core.image import PixelSize
from mshi_desktop.files.reading import colours
from mshi_desktop.files.reading.decoded import Decoded, calibration
from mshi_desktop.files.reading.dicom import codecs
from mshi_desktop.files.reading.refusals import SAVE_PLAINLY, Refusal, check_plane, check_size

PLUGIN = "imagecodecs"
for _syntax in codecs.SYNTAXES:
    get_decoder(_syntax).add_plugin(PLUGIN, (codecs.__name__, "decode"))


def read(path: Path, plane: int) -> Decoded:
    header = dcmread(path, stop_before_pixels=True, force=True)
    if "Rows" not in header:
        raise Refusal("is a DICOM file with no image, or is cut short", "choose one of its slices")
    planes = int(header.get("NumberOfFrames") or 1)
    check_size(header.Rows, header.Columns, header.SamplesPerPixel, itemsize=2)
    check_plane(plane, planes)
    pixels, meaning = _frame(path, header, plane, planes), header.PhotometricInterpretation
    if meaning == "PALETTE COLOR":
        pixels = colours.grey_if_neutral(apply_color_lut(pixels, header)[..., :3])
    elif pixels.ndim == 2:
        pixels = _rescaled(pixels, _group(header, plane, "PixelValueTransformationSequence"))
    size = _pixel_size(_group(header, plane, "PixelMeasuresSequence"))
    return Decoded(pixels, planes=planes, pixel_size=size, inverted=meaning == "MONOCHROME1")


def _frame(path: Path, header: Dataset, plane: int, planes: int) -> Array:
    syntax = header.file_meta.get("TransferSyntaxUID")
    if syntax in uid.MPEGTransferSyntaxes:
        raise Refusal("holds a video", f"take a frame from it and {SAVE_PLAINLY}")
    plugin = PLUGIN if syntax in codecs.SYNTAXES else ""
    if planes > 1 and syntax not in (None, uid.DeflatedExplicitVRLittleEndian):
        return pixel_array(path, index=plane, decoding_plugin=plugin)  # It seeks to the frame.
    # Reading the whole file copes with more: deflation, and a syntax that is missing or untrue.
    whole = dcmread(path, force=True)
    whole.file_meta.TransferSyntaxUID = syntax or uid.ImplicitVRLittleEndian
    return pixel_array(whole, index=plane, decoding_plugin=plugin)


def _group(header: Dataset, plane: int, name: str) -> Dataset:
    """Return where some facts are kept: with the frame, with all frames, or in the header."""
    own = header.get("PerFrameFunctionalGroupsSequence", [])[plane : plane + 1]
    shared = header.get("SharedFunctionalGroupsSequence", [])
    return next((each[name][0] for each in (*own, *shared) if each.get(name)), header)


def _rescaled(stored: Array, facts: Dataset) -> Array:
    if facts.get("ModalityLUTSequence"):
        return apply_modality_lut(stored, facts)
    slope = float(facts.get("RescaleSlope") or 1)
    intercept = float(facts.get("RescaleIntercept") or 0)
    if (slope, intercept) == (1, 0):
        return stored
    values = stored * slope + intercept
    if stored.dtype.kind == "f" or not (slope.is_integer() and intercept.is_integer()):
        return values
    # Hounsfield units stay whole numbers, in a quarter of the memory.
    return values.astype(np.result_type(np.int16, np.min_scalar_type(-int(abs(values).max()) - 1)))


def _pixel_size(facts: Dataset) -> PixelSize | None:
    spacing = np.ravel(facts.get("PixelSpacing") or [])  # Between rows first, so y comes before x.
    return calibration(spacing[1], spacing[0], "mm") if len(spacing) == 2 else None
