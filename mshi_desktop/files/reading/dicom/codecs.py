"""A pydicom plugin that lends it imagecodecs, for the frames that it cannot decode alone."""

import imagecodecs
from pydicom import uid
from pydicom.pixels.decoders.base import DecodeRunner

from mshi_desktop.arrays import Array
from mshi_desktop.files.reading.refusals import cut_short

END_OF_IMAGE = b"\xff\xd9"
JPEG = (uid.JPEGExtended12Bit, uid.JPEGLossless, uid.JPEGLosslessSV1)
JPEG_2000 = (
    uid.JPEG2000Lossless,
    uid.JPEG2000,
    uid.HTJ2KLossless,
    uid.HTJ2KLosslessRPCL,
    uid.HTJ2K,
)
SYNTAXES = (*JPEG, *uid.JPEGLSTransferSyntaxes, *JPEG_2000)


def is_available(syntax: str) -> bool:
    return syntax in SYNTAXES


def decode(data: bytes, runner: DecodeRunner) -> bytes:
    if END_OF_IMAGE not in data[-16:]:  # libjpeg would make up the rest. Padding may follow it.
        raise cut_short()
    frame = _frame(data, runner)
    runner.set_option("planar_configuration", 0)
    if runner.photometric_interpretation in ("YBR_ICT", "YBR_RCT"):  # JPEG 2000 undoes these.
        runner.set_option("photometric_interpretation", "RGB")
    return frame.astype(runner.pixel_dtype, copy=False).tobytes()


def _frame(data: bytes, runner: DecodeRunner) -> Array:
    if runner.transfer_syntax in JPEG_2000:
        return imagecodecs.jpeg2k_decode(data)
    if runner.transfer_syntax not in JPEG:
        return imagecodecs.jpegls_decode(data)
    space = "RGB" if runner.samples_per_pixel == 3 else None  # Any change is pydicom's to make.
    return imagecodecs.jpeg8_decode(data, colorspace=space, outcolorspace=space)
