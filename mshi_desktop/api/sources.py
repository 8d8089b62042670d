"""Whatever a caller may give as an image."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeGuard, cast

import numpy as np
from numpy.typing import ArrayLike

from mshi_desktop.arrays import checked_pixels
from mshi_desktop.core.image import Image
from mshi_desktop.core.reading import Reading
from mshi_desktop.errors import MshiError
from mshi_desktop.files.reading import PathLike, read_image

__all__ = ["Source", "as_image", "read_image", "split_reading"]

Source = PathLike | Sequence[PathLike] | Image | ArrayLike

OF_FILES = ("plane", "projection", "read_channels", "crop")


def split_reading(keywords: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the keywords that say how to read the source, and the others."""
    reading = {name: value for name, value in keywords.items() if name in Reading.model_fields}
    return reading, {name: value for name, value in keywords.items() if name not in reading}


def as_image(source: Source, **reading: Any) -> Image:
    """Read files, or wrap a copy of an array, so that the caller may go on using theirs."""
    if _is_files(source):
        return read_image(source, **reading)
    wanted = Reading(**reading)
    if name := next((name for name in OF_FILES if getattr(wanted, name)), None):
        raise MshiError(f"{name} says how to read a file; give a path, or index the array instead.")
    if isinstance(source, Image):
        return source.declared(wanted)
    pixels = checked_pixels(cast(ArrayLike, source)).copy()
    masked = np.atleast_3d(np.ma.getmaskarray(source)) if np.ma.isMaskedArray(source) else None
    valid = None if masked is None else ~masked.any(axis=2)
    return Image.from_array(pixels, valid).declared(wanted)


def _is_files(source: Source) -> TypeGuard[PathLike | Sequence[PathLike]]:
    items = source if isinstance(source, list | tuple) and source else [source]
    return all(isinstance(each, str | os.PathLike) for each in items)
