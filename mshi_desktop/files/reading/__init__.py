"""Image files in: one plane of any format, upright and in the file's own values."""

import logging
import os
import warnings
from numbers import Integral
from pathlib import Path

from mshi_desktop.core.image import Image
from mshi_desktop.errors import MshiError
from mshi_desktop.files.reading.decoded import Decoded
from mshi_desktop.files.reading.formats import ENDINGS, format_of
from mshi_desktop.files.reading.refusals import Refusal

__all__ = ["ENDINGS", "read_image"]

# The libraries remark on oddities that they read past, and no user can act on that. They are
# quietened for good, since `catch_warnings` is not safe on a worker thread.
warnings.filterwarnings("ignore", module=r"(PIL|imageio|pydicom|tifffile)\b")
for _library in ("imagecodecs", "tifffile"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


def read_image(path: str | os.PathLike[str], plane: int = 0) -> Image:
    """Read one plane of an image file, whose format is told from its content.

    Args:
        path: the file.
        plane: which page, slice or frame, from 0. No other is decoded, except the earlier frames
            that an animation's frame is drawn over.

    Raises:
        MshiError: with the file's name, what is wrong and what to do.
    """
    path = Path(path)
    try:
        return _decode(path, plane).image(path, int(plane))
    except Refusal as refusal:
        cause, remedy = refusal.args
        raise MshiError(f"{path.name or path} {cause}; {remedy}.") from refusal.__cause__
    except MemoryError:
        raise MshiError(
            f"{path.name} does not fit in the free memory; close other programs, or crop it."
        ) from None


def _decode(path: Path, plane: int) -> Decoded:
    if not isinstance(plane, Integral):
        raise Refusal(f"has no plane {plane!r}", "give a whole number, from 0")
    file_format = format_of(path)
    read = file_format.reader()
    try:
        return read(path, int(plane))
    except (Refusal, MemoryError):
        raise
    except Exception as error:  # On bad bytes, decoders raise errors of every type.
        raise Refusal(
            f"is cut short, damaged or a rare kind of {file_format.name} file",
            "copy it again, or save it afresh from the program that made it",
        ) from error
