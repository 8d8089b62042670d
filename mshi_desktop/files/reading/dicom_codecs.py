"""A pydicom plugin that lends it imagecodecs, for the frames that it cannot decode alone."""

from collections.abc import Callable

import imagecodecs
from pydicom import uid
from pydicom.pixels.decoders.base import DecodeRunner

from mshi_desktop.arrays import Array
from mshi_desktop.files.reading.refusals import cut_short

END_OF_IMAGE = b"\xff\xd9"


def _jpeg(data: bytes) -> Array:
    """Ask for no change of colour space, which is pydicom's to make."""
    return imagecodecs.jpeg8_decode(data, colorspace="unknown", outcolorspace="unknown")


CODECS: dict[uid.UID, Callable[[bytes], Array]] = {
    **dict.fromkeys([uid.JPEGExtended12Bit, uid.JPEGLossless, uid.JPEGLosslessSV1], _jpeg),
    **dict.fromkeys([uid.JPEGLSLossless, uid.JPEGLSNearLossless], imagecodecs.jpegls_decode),
    **dict.fromkeys(
        [uid.JPEG2000Lossless, uid.JPEG2000, uid.HTJ2KLossless, uid.HTJ2KLosslessRPCL, uid.HTJ2K],
        imagecodecs.jpeg2k_decode,
    ),
}


def is_available(syntax: str) -> bool:
    return syntax in CODECS


def decode(data: bytes, runner: DecodeRunner) -> bytes:
    if END_OF_IMAGE not in data[-16:]:  # libjpeg would make up the rest. Padding may follow it.
        raise cut_short()
    frame = CODECS[runner.transfer_syntax](data)
    runner.set_option("planar_configuration", 0)
    if runner.photometric_interpretation in ("YBR_ICT", "YBR_RCT"):  # JPEG 2000 undoes these.
        runner.set_option("photometric_interpretation", "RGB")
    return frame.astype(runner.pixel_dtype, copy=False).tobytes()
