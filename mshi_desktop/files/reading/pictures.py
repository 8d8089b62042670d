"""The formats of cameras and the web: grey or RGB, perhaps with alpha and an orientation."""

import struct
from io import BytesIO
from pathlib import Path
from typing import Any

import imagecodecs
import imageio.v3 as iio
import numpy as np
import PIL.Image
from PIL.ExifTags import Base as Exif

from mshi_desktop.files.reading import colours
from mshi_desktop.files.reading.decoded import Decoded
from mshi_desktop.files.reading.refusals import Refusal, check_plane, check_size, cut_short

PIL.Image.MAX_IMAGE_PIXELS = None  # Pillow's limit would refuse what ours allows.


def read_still(path: Path, plane: int) -> Decoded:
    """Read the main picture. A phone's JPEG may add a preview or a gain map, which is no plane."""
    return read_frame(path, plane, animated=False)


def read_frame(path: Path, plane: int, animated: bool = True) -> Decoded:
    """Read a frame of up to 8 bits, as it is shown."""
    file: Any  # imageio's types leave out the plugin's options.
    # Given a name, imageio would take some for a member of a zip file or for a camera.
    with path.open("rb") as stream, iio.imopen(stream, "r", plugin="pillow") as file:
        check_size(*file.properties(index=0).shape, itemsize=2)  # Pillow keeps a copy of its own.
        planes = (animated and file.properties(index=...).n_images) or 1
        check_plane(plane, planes)
        facts = file.metadata(index=plane, exclude_applied=False)
        stored = facts["mode"]
        mode = "RGBA" if "transparency" in facts else {"1": "L", "P": "RGB"}.get(stored)
        samples = file.read(index=plane, mode=mode, writeable_output=False)
    if stored == "CMYK":
        samples = colours.from_cmyk(samples, facts.get("icc_profile"))
    pixels, valid = colours.without_alpha(samples)
    if stored in ("P", "L") or "version" in facts:  # Later frames of a GIF come as RGB.
        pixels = colours.grey_if_neutral(pixels)
    return Decoded(pixels, valid, planes, facts.get("Orientation", 1))


def read_png(path: Path, plane: int) -> Decoded:
    data = path.read_bytes()
    header = _header(data, "PNG", plane)
    if _frames(header) > 1:
        return read_frame(path, plane)
    pixels, valid = colours.without_alpha(imagecodecs.png_decode(data))
    if header.mode == "P":
        pixels = colours.grey_if_neutral(pixels)
    # To look for EXIF after the pixels, Pillow's PNG class decodes them all again.
    exif = header.getexif() if b"eXIf" in data else PIL.Image.Image.getexif(header)
    return Decoded(pixels, valid, orientation=exif.get(Exif.Orientation, 1))


def read_avif(path: Path, plane: int) -> Decoded:
    data = path.read_bytes()
    header = _header(data, "AVIF", plane)
    if _frames(header) > 1:  # Asked for one frame, imagecodecs 2026.3 corrupts memory.
        return read_frame(path, plane)
    pixels, valid = colours.without_alpha(imagecodecs.avif_decode(data))
    return Decoded(pixels, valid, orientation=header.getexif().get(Exif.Orientation, 1))


def read_heic(path: Path, plane: int) -> Decoded:
    try:
        import pillow_heif
    except ImportError:
        raise Refusal(
            "is a HEIC image, whose codec is an extra",
            "install it with pip install pillow-heif",
        ) from None
    data = path.read_bytes()
    _check_boxes(data)
    file = pillow_heif.open_heif(data, convert_hdr_to_8bit=False)
    check_plane(plane, len(file))
    picture = sorted(file, key=lambda each: not each.info["primary"])[plane]
    check_size(*picture.size[::-1], len(picture.mode.partition(";")[0]))
    pixels, valid = colours.without_alpha(np.asarray(picture))  # The codec turns it upright.
    return Decoded(pixels, valid, len(file))


def _check_boxes(data: bytes) -> None:
    """Refuse a HEIC file whose pixel data runs past its end: libheif leaves missing tiles blank."""
    start = 0
    while start + 16 <= len(data):
        length, name, long_length = struct.unpack_from(">I4sQ", data, start)
        length = long_length if length == 1 else length
        start += length or len(data)  # A length of 0 stands for the rest of the file.
        if start > len(data) and name == b"mdat":
            raise cut_short()


def _header(data: bytes, name: str, plane: int) -> PIL.Image.Image:
    """Return what Pillow knows without decoding, if the plane exists and is within the limit."""
    header = PIL.Image.open(BytesIO(data), formats=[name])
    check_size(header.height, header.width, 3 if header.mode == "P" else len(header.getbands()))
    check_plane(plane, _frames(header))
    return header


def _frames(header: PIL.Image.Image) -> int:
    return getattr(header, "n_frames", 1)
