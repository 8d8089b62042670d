"""Whatever a caller may give as an image."""

import os

import numpy as np
from numpy.typing import ArrayLike

from mshi_desktop.arrays import checked_pixels
from mshi_desktop.core.image import Image
from mshi_desktop.files.reading import read_image

__all__ = ["Source", "as_image", "read_image"]

Source = str | os.PathLike[str] | Image | ArrayLike


def as_image(source: Source) -> Image:
    """Read a path, or wrap a copy of an array, so that the caller may go on using theirs."""
    if isinstance(source, Image):
        return source
    if isinstance(source, str | os.PathLike):
        return read_image(source)
    pixels = checked_pixels(source).copy()
    masked = np.atleast_3d(np.ma.getmaskarray(source)) if np.ma.isMaskedArray(source) else None
    return Image.from_array(pixels, None if masked is None else ~masked.any(axis=2))
