"""The table from format to library."""

import pkgutil
import re
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from mshi_desktop.files.reading.decoded import Decoded
from mshi_desktop.files.reading.parts import Part
from mshi_desktop.files.reading.refusals import SAVE_PLAINLY, Refusal

HEAD_BYTES = 132  # DICOM's signature ends here.


@dataclass(frozen=True)
class Format:
    name: str
    endings: str
    signature: bytes
    """A pattern that the start of the file matches."""
    function: str
    """The reader, by name, so that its libraries load only when a file needs them."""
    in_parts: bool = False
    """Whether the reader takes many planes and a `Part`, and decodes only that."""

    def read(self, path: Path, planes: Iterable[int], part: Part) -> Iterator[Decoded]:
        """Return an iterator that reads the part of each plane in turn, upright."""
        read = pkgutil.resolve_name(f"{__package__}.{self.function}")
        if self.in_parts:
            return read(path, planes, part)
        return (read(path, plane).upright().cut(part) for plane in planes)


# The first match wins: a DICOM file may start as a TIFF does, and AVIF is a kind of HEIF.
FORMATS = (
    # pydicom. Old files lack the signature, and start with an element of group 2 or 8.
    Format(
        "DICOM", ".dcm .dicom .ima", rb".{128}DICM|[\x02\x08]\0[\0-\x16]\0", "dicom.reader:read"
    ),
    # tifffile, since imageio heeds neither palettes, orientation nor the meaning of axes.
    Format("TIFF", ".tif .tiff .btf .tf8", rb"II[*+]\0|MM\0[*+]", "tiff.reader:read", True),
    # imagecodecs and netpbmfile, since imageio cuts deep colour to 8 bits.
    Format("PNG", ".png .apng", rb"\x89PNG", "pictures:read_png"),
    Format("AVIF", ".avif", rb".{4}ftyp(.{4}){0,8}avi[fs]", "pictures:read_avif"),
    Format("PNM", ".pbm .pgm .ppm .pnm .pam", rb"P[1-7]\s+[#\dA-Z]", "matrices:read_pnm"),
    # imageio.
    Format("JPEG", ".jpg .jpeg .jpe .jfif", rb"\xff\xd8\xff", "pictures:read_still"),
    Format("BMP", ".bmp", rb"BM.{13}\0\0\0", "pictures:read_still"),
    Format("GIF", ".gif", rb"GIF8[79]a", "pictures:read_frame"),
    Format("WebP", ".webp", rb"RIFF.{4}WEBP", "pictures:read_frame"),
    # pillow-heif, an extra.
    Format("HEIC", ".heic .heif .hif", rb".{4}ftyp(he[iv][cxms]|m[is]f1)", "pictures:read_heic"),
    # numpy.
    Format("NumPy", ".npy", rb"\x93NUMPY", "matrices:read_npy"),
)

ENDINGS = tuple(ending for each in FORMATS for ending in each.endings.split())
"""In lower case, for choosing files. Reading pays them no heed."""


def format_of(path: Path) -> Format:
    """Tell a file's format from its first bytes."""
    head = _head(path)
    if not head:
        raise Refusal("is empty", "copy or download it again")
    for each in FORMATS:
        if re.match(each.signature, head, re.DOTALL):
            return each
    raise Refusal("is not an image in a known format", f"choose another file, or {SAVE_PLAINLY}")


def _head(path: Path) -> bytes:
    try:
        mode = path.stat().st_mode
        if not stat.S_ISREG(mode):  # Opening a pipe would wait for ever.
            what = "a folder" if stat.S_ISDIR(mode) else "not a file"
            raise Refusal(f"is {what}", "choose an image file")
        with path.open("rb") as file:
            return file.read(HEAD_BYTES)
    except FileNotFoundError, NotADirectoryError, ValueError:
        raise Refusal(f"was not found in {path.absolute().parent}", "check the path") from None
    except PermissionError:
        raise Refusal("may not be read", "ask for permission to read it, or use a copy") from None
    except OSError as error:
        raise Refusal(f"cannot be opened ({error.strerror})", "check the path and drive") from error
